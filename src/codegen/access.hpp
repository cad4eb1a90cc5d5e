// Loads and stores: the only part of the generator that knows how cells lie in a page.
//
// An invocation owns groups of `width` cells of a row. Each plane of a group is a whole number of units, the
// widest loads and stores that fit: up to 16 bytes.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "codegen/shader.hpp"
#include "codegen/writer.hpp"
#include "layout/planes.hpp"

namespace widegrid::codegen {

/// A position in the page, as names of i32 values. Axes that the shader does not have are empty.
using Place = std::array<std::string, 3>;

/// A WGSL expression for each leaf of a cell.
using Cell = std::vector<std::string>;

class Access {
public:
    Access(const Job& job, const Outline& outline, uint32_t width, Writer& out);

    void declare();

    /// A leaf of the cell `column` cells from a place where a group starts.
    std::string load_near(uint32_t grid, const Place& group, int32_t column, uint32_t leaf);
    /// A leaf of the cell at any place.
    std::string load_at(uint32_t grid, const Place& place, uint32_t leaf);
    void store(uint32_t grid, const Place& group, const std::vector<Cell>& cells);

private:
    struct Site {
        std::string binding;
        uint32_t unit = 4;    // Bytes.
        uint32_t offset = 0;  // Bytes a cell of the grids before this one in the binding.
    };

    std::string cell_index(const Place& place);
    std::string in_plane(const Site& site, const Plane& plane, const std::string& unit);
    std::string unit_of(const Site& site, const Plane& plane, const Place& group, int32_t unit);
    [[nodiscard]] const Plane& plane_of(uint32_t grid, const Leaf& leaf) const;

    const Job& job_;
    const Outline& outline_;
    uint32_t width_;
    Writer& out_;
    std::vector<std::vector<Plane>> planes_;  // By grid, as are the next two.
    std::vector<Site> sources_;
    std::vector<Site> targets_;
    std::vector<Site> bindings_;
};

}  // namespace widegrid::codegen
