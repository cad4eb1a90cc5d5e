#include "widegrid/sort.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

#include "ops/sites.hpp"
#include "ops/sort/long_row.hpp"
#include "support/grid.hpp"

namespace widegrid::test {
namespace {

using Bytes = std::vector<std::byte>;
using Bits = std::vector<uint64_t>;

double float_of(Scalar scalar, uint64_t bits) {
    if (scalar == Scalar::f64) return std::bit_cast<double>(bits);
    if (scalar == Scalar::f32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
    const int exponent = static_cast<int>((bits >> 10) & 31);
    const auto fraction = static_cast<double>(bits & 1023);
    const double finite = std::ldexp(fraction + (exponent > 0 ? 1024 : 0), std::max(exponent, 1));
    const double special = fraction > 0 ? NAN : INFINITY;
    return ((bits >> 15) != 0 ? -1 : 1) * (exponent == 31 ? special : finite);
}

bool goes_before(Scalar scalar, uint64_t a, uint64_t b) {
    const uint32_t unused = 64 - (8 * size_of(scalar));
    switch (to_string(scalar).front()) {
        case 'i': return static_cast<int64_t>(a << unused) < static_cast<int64_t>(b << unused);
        case 'f':
            return !std::isnan(float_of(scalar, a)) &&
                   (std::isnan(float_of(scalar, b)) || float_of(scalar, a) < float_of(scalar, b));
        default: return a < b;
    }
}

// Any bits; or many copies of a few; or zeros, NaNs and extremes of both signs; or in order; or mostly one
// key.
Bits random_keys(Random& random, Scalar scalar, uint64_t count) {
    const uint64_t ones = scalar == Scalar::boolean ? 1 : UINT64_MAX >> (64 - (8 * size_of(scalar)));
    const uint64_t sign = (ones / 2) + 1;
    const auto any = [&] {
        const uint64_t high = random.word();
        return (high << 32) | random.word();
    };
    const Bits few{any(), any(), any()};
    const Bits edges{0, sign, 1, sign + 1, ones, ones - 1, sign - 1, sign - 2};
    const int kind = random.between(0, 7);
    Bits keys(count);
    for (uint64_t i = 0; i < count; ++i) {
        const Bits kinds{random.pick(few), random.pick(edges), few[0] + i, few[0] - (i / 3),
                         random.percent(60) ? few[0] : any()};
        keys[i] = (kind < std::ssize(kinds) ? kinds[kind] : any()) & ones;
    }
    return keys;
}

Bytes bytes_of(const Bits& keys, size_t size) {
    Bytes bytes(keys.size() * size);
    for (size_t i = 0; i < keys.size(); ++i) std::memcpy(&bytes[i * size], &keys[i], size);
    return bytes;
}

Array array_of(const Device& device, const Shape& shape, const Type& type, const Bytes& bytes) {
    Array array(device, shape, type);
    array.write_bytes(array.box(), bytes);
    return array;
}

testing::AssertionResult has_bytes(const Array& array, const Shape& shape, const Bytes& expected) {
    if (array.shape() != shape) return testing::AssertionFailure() << describe(array) << " has a wrong shape";
    Bytes bytes(array.size() * array.type().size());
    array.read_bytes(array.box(), bytes);
    if (bytes == expected) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << describe(array) << " is wrong at cell "
           << (std::ranges::mismatch(bytes, expected).in1 - bytes.begin()) / array.type().size();
}

// A stable sort on the host.
struct Reference {
    Reference(Scalar scalar, const Bits& keys, const Shape& input, std::optional<int64_t> axis)
        : shape(axis ? input : Shape{keys.size()}), sources(keys.size()), positions(keys.size()) {
        const uint64_t length = shape[axis.value_or(0)];
        const uint64_t inner = cell_count({shape.begin() + axis.value_or(0) + 1, shape.end()});
        Bits order(length);
        for (uint64_t line = 0; length > 0 && line < keys.size() / length; ++line) {
            const auto cell = [&](uint64_t i) {
                return (((line / inner * length) + i) * inner) + (line % inner);
            };
            std::iota(order.begin(), order.end(), 0);
            std::ranges::stable_sort(order, [&](uint64_t a, uint64_t b) {
                return goes_before(scalar, keys[cell(a)], keys[cell(b)]);
            });
            for (uint64_t i = 0; i < length; ++i) {
                positions[cell(i)] = order[i];
                sources[cell(i)] = cell(order[i]);
            }
        }
    }

    [[nodiscard]] Bytes moved(const Bytes& cells, size_t size) const {
        Bytes result(cells.size());
        for (size_t i = 0; i < sources.size(); ++i)
            std::memcpy(&result[i * size], &cells[sources[i] * size], size);
        return result;
    }

    Shape shape;
    Bits sources;
    Bits positions;
};

enum class Call : uint8_t { sort, argsort, pairs };

void check(Random& random, const Device& device, Call call, Scalar scalar, const Shape& shape,
           std::optional<int64_t> axis, const Type& value = Scalar::u32) {
    const Bits bits = random_keys(random, scalar, cell_count(shape));
    const Bytes bytes = bytes_of(bits, size_of(scalar));
    const Array keys = array_of(device, shape, scalar, bytes);
    SCOPED_TRACE(describe(keys) + ", axis " + (axis ? std::to_string(*axis) : "none"));
    const Reference expected(scalar, bits, shape, axis);
    if (call == Call::sort) {
        EXPECT_TRUE(has_bytes(sort(keys, {axis}), expected.shape, expected.moved(bytes, size_of(scalar))));
    } else if (call == Call::argsort) {
        EXPECT_TRUE(has_bytes(argsort(keys, {axis}), expected.shape, bytes_of(expected.positions, 8)));
    } else {
        const Bytes cells = pack(random_grid(random, shape, value));
        const SortedPairs sorted = sort_pairs(keys, array_of(device, shape, value, cells), {axis});
        EXPECT_TRUE(has_bytes(sorted.keys, expected.shape, expected.moved(bytes, size_of(scalar))));
        EXPECT_TRUE(has_bytes(sorted.values, expected.shape, expected.moved(cells, value.size())));
    }
    EXPECT_TRUE(has_bytes(keys, shape, bytes));
}

// Each key type, call and workgroup size has shaders of its own, which are slow to compile. So they are not
// crossed.
TEST(Sort, OrdersEveryScalar) {
    Random random(1);
    for (const Scalar scalar : all_scalars()) {
        for (int turn = 0; turn < 5; ++turn) check(random, shared_device(), Call::sort, scalar, {151, 31}, 1);
    }
    for (int turn = 0; turn < 5; ++turn) {
        check(random, shared_device(), Call::sort, Scalar::f16, {20011}, 0);
        check(random, shared_device(), Call::sort, Scalar::u8, {5, 1001}, 1);
    }
}

TEST(Sort, RowsOfEveryLengthAroundATile) {
    Random random(2);
    for (const uint64_t length :
         {1, 2, 3, 15, 16, 17, 32, 33, 239, 240, 241, 1920, 1921, 3839, 3840, 3841, 7680, 7681}) {
        check(random, shared_device(), Call::sort, Scalar::f32, {length}, 0);
        check(random, shared_device(), Call::argsort, Scalar::f32, {(9000 / length) + 2, length}, 1);
    }
    check(random, shared_device(), Call::sort, Scalar::f32, {3, 100003}, 1);
}

TEST(Sort, AnyShapeOnAnyDevice) {
    for_each_seed(40, [](Random& random) {
        const Shape shape = random_shape(random, random.between(1U, 4U), 20000);
        const int64_t axis = random.between<int64_t>(0, std::ssize(shape) - 1);
        check(random, random_device(random), Call::sort, Scalar::f32, shape,
              random.percent(40) ? std::nullopt : std::optional(axis));
        return true;
    });
}

TEST(Sort, RowsLongerThanABinding) {
    for_each_seed(30, [](Random& random) {
        const Shape shape{random.between(1U, 2U), random.between(1025U, random.pick({3000U, 30000U}))};
        const auto [call, scalar] = random.pick<std::pair<Call, Scalar>>(
            {{Call::argsort, Scalar::f32}, {Call::sort, Scalar::u8}, {Call::sort, Scalar::f64}});
        check(random, shared_device(paged(4096)), call, scalar, shape, 1);
        return true;
    });
}

TEST(Sort, ManyBuckets) {
    Random random(3);
    for (int turn = 0; turn < 2; ++turn)
        check(random, shared_device(paged(80000)), Call::sort, Scalar::f32, {300007}, 0);
}

TEST(Sort, StreamsFromHostAndDisk) {
    Random random(4);
    for (const Residence residence : {Residence::host, Residence::disk}) {
        for (const Call call : {Call::argsort, Call::pairs})
            check(random, shared_device(budgeted(256, residence)), call, Scalar::f32, {70001}, 0);
    }
}

TEST(Sort, ValuesOfAnyType) {
    for_each_seed(30, [](Random& random) {
        const Shape shape = random.pick<Shape>({{5003}, {40, 77}});
        check(random, shared_device(paged(4096)), Call::pairs, Scalar::f32, shape, std::ssize(shape) - 1,
              random_type(random, all_scalars(), random.percent(60)));
        return true;
    });
}

TEST(Sort, PositionsOfTwoWords) {
    Random random(5);
    const Bits bits = random_keys(random, Scalar::f32, 30011);
    const Array keys = array_of(shared_device(paged(4096)), {bits.size()}, Scalar::f32, bytes_of(bits, 4));
    ops::Operation operation("a test", {keys});
    const Array positions = operation.allocate(keys.shape(), Scalar::i64);
    ops::sorting::sort_long_row(operation, {keys}, {.values = positions}, {0, std::ssize(bits)}, 1000);
    EXPECT_TRUE(
        has_bytes(positions, keys.shape(), bytes_of(Reference(Scalar::f32, bits, {}, {}).positions, 8)));
}

TEST(Sort, EmptyArraysAndSingleNumbers) {
    const Array empty(shared_device(), {3, 0}, Scalar::f32);
    EXPECT_EQ(sort(empty).shape(), (Shape{3, 0}));
    EXPECT_EQ(argsort(empty, {.axis = 0}).shape(), (Shape{3, 0}));
    EXPECT_EQ(sort(empty, {.axis = std::nullopt}).shape(), Shape{0});
    const Array single = Array::from(shared_device(), {}, std::vector{2.5F});
    EXPECT_THROW(sort(single), InputError);
    EXPECT_EQ(sort(single, {.axis = std::nullopt}).read<float>(), std::vector{2.5F});
    EXPECT_TRUE(has_bytes(argsort(single), {1}, Bytes(8)));
}

TEST(Sort, RefusesMistakes) {
    const Array keys(shared_device(), {3, 4}, Scalar::f32);
    EXPECT_THROW(sort(keys, {.axis = 2}), InputError);
    EXPECT_THROW(argsort(keys, {.axis = -3}), InputError);
    EXPECT_THROW(sort(Array(shared_device(), {4}, Type::parse("vec2f"))), InputError);
    EXPECT_THROW(sort_pairs(keys, Array(shared_device(), {4, 3}, Scalar::f32)), InputError);
    EXPECT_THROW(sort_pairs(keys, Array(shared_device(paged(4096)), {3, 4}, Scalar::f32)), InputError);
}

TEST(Sort, ProgressRisesToOne) {
    Random random(6);
    const Array keys = upload(shared_device(paged(4096)), random_grid(random, {300, 100}, Scalar::f32));
    for (const std::optional<int64_t> axis : {std::optional<int64_t>(), {0}, {1}}) {
        std::vector<double> seen;
        sort(keys, {axis, [&](double done) { seen.push_back(done); }});
        ASSERT_GT(seen.size(), 2U);
        EXPECT_TRUE(std::ranges::is_sorted(seen));
        EXPECT_NEAR(seen.back(), 1, 1e-9);
    }
}

}  // namespace
}  // namespace widegrid::test
