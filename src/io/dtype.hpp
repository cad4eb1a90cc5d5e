// NumPy's description of a cell.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "io/python_literal.hpp"
#include "widegrid/shape.hpp"
#include "widegrid/type.hpp"

namespace widegrid::io {

/// A type as a file stores it, with padding and byte order.
struct Dtype {
    struct Place {
        uint32_t offset;
        bool big_endian;
    };

    Type type;
    uint32_t size = 0;
    std::vector<Place> places;  ///< Of each leaf.

    /// Whether stored cells are packed cells already.
    [[nodiscard]] bool packed() const;
    void pack(std::span<const std::byte> stored, std::span<std::byte> cells) const;
};

/// Reads the 'descr' of a .npy header. Throws InputError for what no array can hold.
Dtype parse_dtype(const Literal& descr);
/// Reads a tuple of sizes.
Shape parse_axes(const Literal& tuple);

/// The 'descr' of packed cells of a scalar or record type.
std::string format_dtype(const Type& type);
std::string format_axes(const Shape& shape);

}  // namespace widegrid::io
