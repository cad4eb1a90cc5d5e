// Loads and stores: the only part of the generator that knows how cells lie in a page.
//
// An invocation owns groups of `width` cells of a row. Each plane of a group is a whole number of units:
// texels in a texture, and in a buffer the widest loads and stores that fit, up to 16 bytes.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "codegen/writer.hpp"
#include "layout/form.hpp"

namespace widegrid::codegen {

/// A position in the page, as names of i32 values. Axes that the shader does not have are empty.
using Place = std::array<std::string, 3>;

/// With zeros for the axes that the shader does not have.
Place in_three_axes(Place place);

/// A WGSL expression for each leaf of a cell.
using Cell = std::vector<std::string>;

/// One array's page, in one binding.
struct Site {
    std::string binding;
    std::string name;  ///< The array's, for the values that are loaded.
    Form form;
    uint32_t width = 1;
    uint32_t unit = 4;    ///< Bytes.
    uint32_t offset = 0;  ///< Bytes a cell of the arrays before this one in the binding.
    bool writes = false;
    std::string frame = "wg_frame";  ///< What has the page's pitch, slice and capacity.

    void declare(size_t number, bool reads, Writer& out) const;

    /// The number of a cell within its plane; in an image, within its row.
    std::string cell_index(const Place& place, Writer& out) const;
    /// A leaf of the cell `column` cells from a place where a group starts.
    std::string load_near(const Place& group, int32_t column, uint32_t leaf, Writer& out) const;
    /// A leaf of the cell at any place.
    std::string load_at(const Place& place, uint32_t leaf, Writer& out) const;
    void store(const Place& group, const std::vector<Cell>& cells, Writer& out) const;
};

}  // namespace widegrid::codegen
