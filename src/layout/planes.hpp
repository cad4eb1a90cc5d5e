// How the bytes of a cell lie in a page.
//
// A page is a series of planes. Each holds one byte range of every cell, cell after cell. A small cell is a
// single plane, as on the host. A large one has a plane per leaf, so that neighbouring invocations read
// neighbouring bytes and a kernel loads only the leaves that it uses.
#pragma once

#include <cstdint>
#include <vector>

#include "widegrid/type.hpp"

namespace widegrid {

struct Plane {
    uint32_t offset = 0;  ///< In the packed cell. The plane starts `offset * capacity` bytes into its page.
    uint32_t size = 0;    ///< Bytes a cell.

    bool operator==(const Plane&) const = default;
};

/// In order of offset. No leaf of up to 32 bits straddles two words of its plane.
std::vector<Plane> planes_of(const Type& type);

/// The fewest cells that fill whole words in every plane: 1, 2 or 4.
uint32_t word_cells(const Type& type);

}  // namespace widegrid
