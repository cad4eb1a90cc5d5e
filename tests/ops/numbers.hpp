// Arrays of single numbers on the host, for references that work along an axis.
#pragma once

#include <bit>
#include <cmath>
#include <cstring>
#include <optional>
#include <vector>

#include "layout/cast.hpp"
#include "support/grid.hpp"

namespace widegrid::test {

/// A shape as lines along one axis, or as a single line.
struct Lines {
    uint64_t length = 1;
    uint64_t inner = 1;
    uint64_t count = 1;

    Lines(const Shape& shape, std::optional<int64_t> axis) {
        for (int64_t i = 0; i < std::ssize(shape); ++i) {
            (!axis || i == *axis ? length : count) *= shape[i];
            if (axis && i > *axis) inner *= shape[i];
        }
    }

    [[nodiscard]] uint64_t cell(uint64_t line, uint64_t i) const {
        return (((line / inner * length) + i) * inner) + (line % inner);
    }
};

inline std::optional<int64_t> random_axis(Random& random, const Shape& shape) {
    if (shape.empty() || random.percent(30)) return std::nullopt;
    return random.between<int64_t>(0, std::ssize(shape) - 1);
}

inline bool is_floating(Scalar scalar) {
    return seen_as(scalar) == Scalar::f32 || scalar == Scalar::f64;
}

/// The value of a grid's code. 64-bit integers are exact.
inline long double number_of(Scalar scalar, int64_t code) {
    if (scalar == Scalar::unorm8) return static_cast<long double>(code) / 255;
    return scalar == Scalar::u64 ? static_cast<long double>(static_cast<uint64_t>(code)) : code;
}

/// The cells of an array of floats.
inline std::vector<double> doubles_of(const Array& array) {
    std::vector<std::byte> bytes(array.size() * array.type().size());
    array.read_bytes(array.box(), bytes);
    std::vector<double> values(array.size());
    cast_scalars({array.type().scalar(), bytes.data(), array.type().size()},
                 {Scalar::f64, reinterpret_cast<std::byte*>(values.data()), 8}, values.size());
    return values;
}

/// Halves are kept small, so that their sums stay finite.
inline Grid summable_grid(Random& random, const Shape& shape, Scalar scalar) {
    Grid grid = random_grid(random, shape, scalar);
    for (int64_t& code : grid.leaves[0]) {
        if (scalar == Scalar::f16) code %= 8;
    }
    return grid;
}

/// What a sum of that type may be off by, as a share of the sum of magnitudes.
inline double tolerance_of(Scalar scalar) {
    return scalar == Scalar::f16 ? 1e-3 : scalar == Scalar::f64 ? 1e-14 : 1e-6;
}

}  // namespace widegrid::test
