#include "support/grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace widegrid::test {
namespace {

constexpr double largest_half = 65504;

/// To eleven significant bits, ties to even.
double round_to_half(double value) {
    int exponent = 0;
    const double fraction = std::frexp(value, &exponent);
    return std::clamp(std::ldexp(std::nearbyint(fraction * 2048), exponent - 11), -largest_half,
                      largest_half);
}

uint64_t half_bits(int64_t whole) {
    if (whole == 0) return 0;
    const auto magnitude = static_cast<uint64_t>(std::abs(whole));
    const auto exponent = static_cast<uint64_t>(std::bit_width(magnitude) - 1);
    return (whole < 0 ? 0x8000 : 0) | (exponent + 15) << 10 | ((magnitude << 10 >> exponent) & 0x3ff);
}

uint64_t bits_of(Scalar scalar, int64_t code) {
    switch (scalar) {
        case Scalar::f16: return half_bits(code);
        case Scalar::f32: return std::bit_cast<uint32_t>(static_cast<float>(code));
        case Scalar::f64: return std::bit_cast<uint64_t>(static_cast<double>(code));
        default: return static_cast<uint64_t>(code);
    }
}

Value scalar_value(Scalar scalar, int64_t code) {
    switch (scalar) {
        case Scalar::boolean: return code != 0;
        case Scalar::unorm8: return static_cast<double>(code) / 255;
        case Scalar::u64: return static_cast<uint64_t>(code);
        default: return code;
    }
}

Type random_composite(Random& random, const std::vector<Scalar>& scalars, uint32_t depth) {
    const auto part = [&] {
        return depth > 0 && random.percent(30) ? random_composite(random, scalars, depth - 1)
                                               : Type(random.pick(scalars));
    };
    const uint32_t kind = random.between(0U, 2U);
    if (kind == 0) {
        const Scalar scalar = random.pick(scalars);
        return Type::vector(scalar, random.between(2U, 4U));
    }
    if (kind == 1) {
        const Type element = part();
        return Type::array(element, element.leaves().size() > 1 ? 2 : random.pick({1, 2, 3, 5}));
    }
    std::vector<Field> fields(random.between(1U, 3U));
    for (size_t i = 0; i < fields.size(); ++i) fields[i] = {fmt::format("m{}", i), part()};
    return Type::record(fmt::format("Cell{}", random.word() % 1000000), fields);
}

}  // namespace

int64_t stored_code(Scalar scalar, double value) {
    const auto saturated = [](double x, double low, double high) {
        return std::llrint(std::clamp(x, low, high));
    };
    switch (scalar) {
        case Scalar::u8: return saturated(value, 0, 255);
        case Scalar::i8: return saturated(value, -128, 127);
        case Scalar::u16: return saturated(value, 0, 65535);
        case Scalar::i16: return saturated(value, -32768, 32767);
        case Scalar::unorm8: return saturated(value * 255, 0, 255);
        case Scalar::f16: return std::llrint(round_to_half(value));
        default: return std::llrint(value);
    }
}

int64_t random_code(Random& random, Scalar scalar) {
    const uint32_t word = random.word();
    switch (scalar) {
        case Scalar::boolean: return word & 1;
        case Scalar::u8:
        case Scalar::unorm8: return static_cast<uint8_t>(word);
        case Scalar::i8: return static_cast<int64_t>(word % 256) - 128;
        case Scalar::u16: return static_cast<uint16_t>(word);
        case Scalar::i16: return static_cast<int16_t>(word);
        case Scalar::u32: return word;
        case Scalar::i32: return static_cast<int32_t>(word);
        case Scalar::f16: return stored_code(scalar, static_cast<int16_t>(word));
        case Scalar::f32: return static_cast<int32_t>(word) / 512;
        case Scalar::f64: return static_cast<int32_t>(word) * int64_t{1000003};
        default: return static_cast<int64_t>(uint64_t{word} << 32 | random.word());
    }
}

Value value_of(const Type& type, std::span<const int64_t> codes) {
    if (type.kind() == Type::Kind::scalar) return scalar_value(type.scalar(), codes.front());
    const auto next = [&](const Type& part) {
        Value value = value_of(part, codes);
        codes = codes.subspan(part.leaves().size());
        return value;
    };
    if (type.kind() == Type::Kind::record) {
        Value::Record fields;
        for (const Field& field : type.fields()) fields.emplace_back(field.name, next(field.type));
        return fields;
    }
    Value::List elements;
    while (elements.size() < type.count()) elements.push_back(next(type.element()));
    return elements;
}

Grid zero_grid(const Shape& shape, const Type& type) {
    return {shape, type, std::vector<Codes>(type.leaves().size(), Codes(cell_count(shape)))};
}

Grid random_grid(Random& random, const Shape& shape, const Type& type) {
    Grid grid = zero_grid(shape, type);
    for (size_t i = 0; i < grid.leaves.size(); ++i) {
        const Scalar scalar = type.leaves()[i].scalar;
        for (int64_t& code : grid.leaves[i]) code = random_code(random, scalar);
    }
    return grid;
}

std::vector<std::byte> pack(const Grid& grid) {
    const uint64_t stride = grid.type.size();
    std::vector<std::byte> bytes(cell_count(grid.shape) * stride);
    for (size_t i = 0; i < grid.leaves.size(); ++i) {
        const Leaf leaf = grid.type.leaves()[i];
        const uint32_t size = size_of(leaf.scalar);
        uint64_t offset = leaf.offset;
        for (const int64_t code : grid.leaves[i]) {
            const uint64_t bits = bits_of(leaf.scalar, code);
            std::memcpy(&bytes[offset], &bits, size);
            offset += stride;
        }
    }
    return bytes;
}

std::string describe(const Array& array) {
    const Plan plan = array.plan();
    return fmt::format("{} {} in {} {} pages of {}", format_shape(plan.shape), to_string(plan.type),
                       plan.pages, plan.format.empty() ? "buffer" : plan.format,
                       format_shape(plan.page_shape));
}

Shape coordinates(const Shape& shape, uint64_t flat) {
    Shape position(shape.size());
    for (size_t axis = shape.size(); axis-- > 0; flat /= shape[axis]) position[axis] = flat % shape[axis];
    return position;
}

void write(Array& array, const Shape& start, const Grid& grid) {
    array.write_bytes({start, grid.shape}, pack(grid));
}

Array upload(const Device& device, const Grid& grid, Storage storage) {
    Array array(device, grid.shape, grid.type, storage);
    write(array, Shape(grid.shape.size()), grid);
    return array;
}

testing::AssertionResult holds(const Array& array, const Shape& start, const Grid& expected) {
    const std::vector<std::byte> right = pack(expected);
    std::vector<std::byte> found(right.size(), std::byte{0xcd});
    array.read_bytes({start, expected.shape}, found);
    if (found == right) return testing::AssertionSuccess();

    const uint64_t stride = expected.type.size();
    std::vector<uint64_t> wrong;
    for (uint64_t cell = 0; cell * stride < right.size(); ++cell) {
        if (std::memcmp(&found[cell * stride], &right[cell * stride], stride) != 0) wrong.push_back(cell);
    }
    const auto bytes = [&](const std::vector<std::byte>& all) {
        const auto* first = reinterpret_cast<const uint8_t*>(&all[wrong.front() * stride]);
        return fmt::format("{:02x}", fmt::join(first, first + stride, " "));
    };
    return testing::AssertionFailure() << fmt::format(
               "{} of {} cells are wrong, from {} to {}, in {}. The first has the bytes {}, not "
               "{}",
               wrong.size(), right.size() / stride, coordinates(expected.shape, wrong.front()),
               coordinates(expected.shape, wrong.back()), describe(array), bytes(found), bytes(right));
}

testing::AssertionResult holds(const Array& array, const Grid& expected) {
    return holds(array, Shape(expected.shape.size()), expected);
}

Shape random_shape(Random& random, uint32_t rank, uint64_t most_cells) {
    Shape shape(rank);
    for (uint64_t& axis : shape) {
        const uint64_t tile = uint64_t{1} << random.between(2U, rank == 1 ? 14U : 11U);
        axis = random.percent(15)   ? random.between(1U, 3U)
               : random.percent(60) ? random.between(tile - 1, tile + 1)
                                    : random.between(tile / 2, tile);
    }
    while (cell_count(shape) > most_cells) {
        uint64_t& axis = shape[random.between(0U, rank - 1)];
        // Halving keeps an axis on its side of a power of two.
        if (axis > 4 || random.percent(5))
            axis = axis % 4 == 1 ? axis / 2 + 1 : std::max<uint64_t>(axis / 2, 1);
    }
    if (rank > 0 && random.percent(3)) shape[random.between(0U, rank - 1)] = 0;
    return shape;
}

Shape shape_of_about(Random& random, uint32_t rank, uint64_t cells) {
    Shape shape(rank);
    for (uint32_t axis = 0; axis < rank; ++axis) {
        const auto even = static_cast<uint64_t>(std::pow(static_cast<double>(cells), 1.0 / (rank - axis)));
        shape[axis] = axis + 1 == rank ? cells : random.between((even + 1) / 2, even + even / 2);
        cells = (cells + shape[axis] - 1) / shape[axis];
    }
    return shape;
}

std::vector<Scalar> all_scalars() {
    using enum Scalar;
    return {f32, i32, u32, boolean, u8, i8, u16, i16, f16, unorm8, f64, i64, u64};
}

Type random_type(Random& random, const std::vector<Scalar>& scalars, bool composite) {
    return composite ? random_composite(random, scalars, 1) : Type(random.pick(scalars));
}

}  // namespace widegrid::test
