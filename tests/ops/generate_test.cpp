#include "widegrid/generate.hpp"

#include <gmock/gmock.h>

#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "ops/cells.hpp"
#include "ops/sites.hpp"
#include "widegrid/error.hpp"

namespace widegrid::test {
namespace {

using Words = std::array<uint32_t, 4>;
__extension__ using Wide = unsigned __int128;

Words philox(Words state, uint64_t seed) {
    auto low = static_cast<uint32_t>(seed);
    auto high = static_cast<uint32_t>(seed >> 32);
    for (int round = 0; round < 10; ++round, low += 0x9e3779b9, high += 0xbb67ae85) {
        const uint64_t a = uint64_t{0xd2511f53} * state[0];
        const uint64_t b = uint64_t{0xcd9e8d57} * state[2];
        state = {static_cast<uint32_t>(b >> 32) ^ state[1] ^ low, static_cast<uint32_t>(b),
                 static_cast<uint32_t>(a >> 32) ^ state[3] ^ high, static_cast<uint32_t>(a)};
    }
    return state;
}

// A cell's draw of 32 or 64 bits.
uint64_t draw(uint64_t seed, uint64_t cell, int bits, uint32_t attempt = 0) {
    const uint64_t counter = cell * bits / 128;
    const Words words =
        philox({static_cast<uint32_t>(counter), static_cast<uint32_t>(counter >> 32), attempt, 0}, seed);
    return bits == 32 ? words[cell % 4] : words[cell % 2 * 2] | (uint64_t{words[(cell % 2 * 2) + 1]} << 32);
}

std::vector<std::byte> bytes_of(const Array& array) {
    std::vector<std::byte> bytes(array.size() * array.type().size());
    array.read_bytes(array.box(), bytes);
    return bytes;
}

std::vector<double> floats_of(const Array& array) {
    if (array.type() == Scalar::f64) return array.read<double>();
    if (array.type() == Scalar::f32) {
        const std::vector<float> cells = array.read<float>();
        return {cells.begin(), cells.end()};
    }
    std::vector<double> cells;
    const std::vector<std::byte> bytes = bytes_of(array);
    for (size_t i = 0; i < bytes.size(); i += 2) {
        const int bits = static_cast<int>(bytes[i]) | (static_cast<int>(bytes[i + 1]) << 8);
        const int exponent = (bits >> 10) & 31;
        const double size = std::ldexp((bits & 1023) + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
        cells.push_back(bits >= 0x8000 ? -size : size);
    }
    return cells;
}

double epsilon_of(Scalar type) {
    return type == Scalar::f16 ? 0x1p-10 : type == Scalar::f32 ? 0x1p-23 : 0x1p-52;
}

// The known answers that Philox's authors publish with Random123.
TEST(Generate, PhiloxGivesThePublishedWords) {
    const Words zeros{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8};
    EXPECT_EQ(philox({}, 0), zeros);
    EXPECT_EQ(philox({~0U, ~0U, ~0U, ~0U}, ~uint64_t{0}),
              (Words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
    EXPECT_EQ(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0a4093822),
              (Words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
    EXPECT_THAT(random(shared_device(), {4}, Scalar::u32, Integers{}).read<uint32_t>(),
                testing::ElementsAreArray(zeros));
}

TEST(Generate, IntegersFollowLemiresMethod) {
    struct Case {
        Scalar type;
        Integers range;
        int64_t first;
        Wide count;
    };
    const uint64_t seed = 0x123456789abcdef;
    for (const auto& [type, range, first, count] :
         std::vector<Case>{{Scalar::boolean, {}, 0, 2},
                           {Scalar::u8, {3, 256}, 3, 253},
                           {Scalar::i8, {}, -128, 256},
                           {Scalar::i16, {-300, -7}, -300, 293},
                           {Scalar::u16, {9, 10}, 9, 1},
                           {Scalar::i32, {-5}, -5, (Wide{1} << 31) + 5},
                           {Scalar::u32, {0, 3e9}, 0, 3000000000},
                           {Scalar::i64, {-1, uint64_t{1} << 63}, -1, (Wide{1} << 63) + 1},
                           {Scalar::i64, {-3, 4}, -3, 7},
                           {Scalar::u64, {0, 0x1p64}, 0, Wide{1} << 64}}) {
        const int bits = size_of(type) == 8 ? 64 : 32;
        Cells expected{{1001}, type, {}};
        for (uint64_t cell = 0; cell < 1001; ++cell) {
            const Wide whole = Wide{1} << bits;
            uint32_t attempt = 0;
            while (draw(seed, cell, bits, attempt) * count % whole < whole % count) ++attempt;
            const auto value =
                static_cast<uint64_t>(first + (draw(seed, cell, bits, attempt) * count / whole));
            for (uint32_t i = 0; i < size_of(type); ++i)
                expected.bytes.push_back(static_cast<std::byte>(value >> (8 * i)));
        }
        EXPECT_TRUE(holds(random(shared_device(), {1001}, type, range, seed), expected));
    }
}

TEST(Generate, UniformFloatsAreRoundedDownIntoTheirRange) {
    for (const Scalar type : {Scalar::f16, Scalar::f32, Scalar::f64}) {
        const int bits = type == Scalar::f64 ? 64 : 32;
        const double least = type == Scalar::f16 ? 0x1p-24 : type == Scalar::f32 ? 0x1p-149 : 0x1p-1074;
        for (const Uniform range : {Uniform{}, {-3, 5}, {-1000, -999}, {0, 7 * least}, {least, 60000}}) {
            const std::vector<double> cells = floats_of(random(shared_device(), {5000}, type, range, 7));
            for (uint64_t i = 0; i < cells.size(); ++i) {
                const long double width = range.high - range.low;
                const long double exact =
                    range.low + (width * std::ldexp(static_cast<long double>(draw(7, i, bits)), -bits));
                const long double slack = width * 0x1p-59L;
                ASSERT_TRUE(cells[i] >= range.low && cells[i] < range.high) << cells[i];
                ASSERT_LE(cells[i], exact + slack);
                ASSERT_LE(exact - cells[i], std::max(std::abs(cells[i]) * epsilon_of(type), least) + slack);
            }
        }
    }
}

TEST(Generate, NormalFloatsFollowBoxAndMuller) {
    for (const Scalar type : {Scalar::f16, Scalar::f32, Scalar::f64}) {
        const int bits = type == Scalar::f64 ? 64 : 32;
        for (const Normal normal : {Normal{}, {-100, 0.3}, {2.5, 0}}) {
            const std::vector<double> cells = floats_of(random(shared_device(), {50000}, type, normal, 9));
            for (uint64_t i = 0; i < cells.size(); ++i) {
                const uint64_t first = draw(9, i & ~uint64_t{1}, bits);
                const long double u = std::ldexp(bits == 32 ? first + 0.5L : first | 1, -bits);
                const long double angle = 2 * std::numbers::pi_v<long double> *
                                          std::ldexp(static_cast<long double>(draw(9, i | 1, bits)), -bits);
                const long double radius = std::sqrt(-2 * std::log(u));
                const long double exact = normal.mean + (normal.deviation * radius *
                                                         (i % 2 == 0 ? std::cos(angle) : std::sin(angle)));
                ASSERT_LE(std::abs(cells[i] - exact), (std::abs(exact) * epsilon_of(type) * 0.51) +
                                                          (normal.deviation * (bits == 32 ? 5e-7 : 5e-15)))
                    << to_string(type) << " " << i;
            }
        }
    }
}

TEST(Generate, BitsDoNotDependOnShapeOrDevice) {
    for_each_seed(20, [](Random& choice) {
        const auto [type, distribution] =
            choice.pick<std::pair<Scalar, Distribution>>({{Scalar::u8, Integers{0, 100}},
                                                          {Scalar::f16, Uniform{}},
                                                          {Scalar::f32, Normal{}},
                                                          {Scalar::f64, Uniform{-1, 1}}});
        const Shape shape = random_shape(choice, choice.between(0U, 4U), 100000);
        const uint64_t seed = choice.word();
        const Array flat = random(shared_device(), {cell_count(shape)}, type, distribution, seed);
        EXPECT_TRUE(holds(random(random_device(choice), shape, type, distribution, seed),
                          Cells{shape, type, bytes_of(flat)}));
        return true;
    });
}

TEST(Generate, TheCounterHasMoreThan32Bits) {
    if (shared_device().adapter().kind == AdapterKind::cpu) GTEST_SKIP() << "this size needs a GPU";
    const uint64_t size = (uint64_t{1} << 34) + 1001;
    const std::vector<uint8_t> cells =
        random(shared_device(), {size}, Scalar::u8, Integers{}, 3).read<uint8_t>({{size - 2000}, {2000}});
    for (uint64_t i = 0; i < cells.size(); ++i) ASSERT_EQ(cells[i], draw(3, size - 2000 + i, 32) >> 24);
}

TEST(Generate, RefusesWhatCannotBeDrawn) {
    const auto refuses = [](Scalar type, const Distribution& distribution, const std::string& text) {
        EXPECT_THAT([&] { random(shared_device(), {4}, type, distribution); },
                    testing::ThrowsMessage<InputError>(testing::HasSubstr(text)));
    };
    refuses(Scalar::u8, Uniform{}, "uniform numbers are f16, f32 or f64, not u8");
    refuses(Scalar::f32, Integers{}, "need an integer type or bool, not f32");
    refuses(Scalar::f16, Uniform{1, 1.0001}, "no f16 is at least 1 and below 1.0001");
    refuses(Scalar::f32, Uniform{0, HUGE_VAL}, "high must be finite");
    refuses(Scalar::f32, Normal{0, -1}, "must not be negative");
    refuses(Scalar::f16, Normal{0, 7000}, "ten deviations");
    refuses(Scalar::i32, Integers{5, 5}, "high must be above low");
    refuses(Scalar::u8, Integers{0, 257}, "high - 1");
    refuses(Scalar::u8, Integers{-1, 5}, "low");
    refuses(Scalar::i32, Integers{0, 2.5}, "high");
}

}  // namespace
}  // namespace widegrid::test
