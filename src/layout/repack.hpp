// Moves cells between C++ structs and the packed form, field by field.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "widegrid/host.hpp"

namespace widegrid {

class Repacking {
public:
    /// Throws InputError, which shows both layouts, unless they have the same fields in some order.
    Repacking(const HostLayout& host, const Type& cell);

    /// Both spans hold the same number of cells.
    void pack(std::span<const std::byte> objects, std::span<std::byte> cells) const;
    /// Leaves padding and unlisted members as they are.
    void unpack(std::span<const std::byte> cells, std::span<std::byte> objects) const;

private:
    // Bytes that follow one another on both sides.
    struct Run {
        size_t in_object;
        size_t in_cell;
        size_t size;
    };

    size_t object_size_;
    size_t cell_size_;
    std::vector<Run> runs_;
};

}  // namespace widegrid
