#include "codegen/access.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "codegen/leaf.hpp"
#include "layout/rounding.hpp"

namespace widegrid::codegen {
namespace {

std::string unit_type(uint32_t bytes) {
    return bytes == 4 ? "u32" : fmt::format("vec{}<u32>", bytes / 4);
}

std::string scaled(const std::string& name, uint32_t factor) {
    return factor == 1 ? name : fmt::format("{} * {}u", name, factor);
}

}  // namespace

Access::Access(const Job& job, const Outline& outline, uint32_t width, Writer& out)
    : job_(job),
      outline_(outline),
      width_(width),
      out_(out),
      sources_(job.grids.size()),
      targets_(job.grids.size()) {
    for (const Grid& grid : job.grids) planes_.push_back(planes_of(grid.type));
    for (const Binding& binding : outline.bindings) {
        Site site{.binding = fmt::format("wg_{}_{}", binding.writes ? "write" : "read",
                                         job.grids[binding.ports[0].grid].name),
                  .unit = 16};
        for (const Port& port : binding.ports) {
            for (const Plane& plane : planes_[port.grid]) site.unit = std::gcd(site.unit, width * plane.size);
        }
        bindings_.push_back(site);
        for (const Port& port : binding.ports) {
            if (port.reads) sources_[port.grid] = site;
            if (binding.writes) targets_[port.grid] = site;
            site.offset += job.grids[port.grid].type.size();
        }
    }
}

void Access::declare() {
    for (size_t i = 0; i < bindings_.size(); ++i) {
        out_.line("@group(0) @binding({}) var<storage, {}> {}: array<{}>;", i + 1,
                  outline_.bindings[i].writes ? "read_write" : "read", bindings_[i].binding,
                  unit_type(bindings_[i].unit));
    }
}

const Plane& Access::plane_of(uint32_t grid, const Leaf& leaf) const {
    return *std::prev(std::ranges::upper_bound(planes_[grid], leaf.offset, {}, &Plane::offset));
}

std::string Access::cell_index(const Place& place) {
    if (place[1].empty()) return out_.let("cell", fmt::format("u32({})", place[2]));
    const std::string slice = place[0].empty() ? "" : fmt::format("u32({}) * wg_frame.slice + ", place[0]);
    const std::string row = out_.let("row", fmt::format("{}u32({}) * wg_frame.pitch", slice, place[1]));
    return out_.let("cell", fmt::format("{} + u32({})", row, place[2]));
}

std::string Access::in_plane(const Site& site, const Plane& plane, const std::string& unit) {
    const uint32_t offset = site.offset + plane.offset;
    if (offset == 0) return fmt::format("{}[{}]", site.binding, unit);
    const std::string start =
        out_.let("plane", scaled(fmt::format("wg_frame.capacity / {}u", site.unit), offset));
    return fmt::format("{}[{} + {}]", site.binding, start, unit);
}

std::string Access::unit_of(const Site& site, const Plane& plane, const Place& group, int32_t unit) {
    const std::string cell = cell_index(group);
    const std::string index = width_ == 1 ? cell : fmt::format("{} / {}u", cell, width_);
    return in_plane(site, plane,
                    plus(out_.let("unit", scaled(index, width_ * plane.size / site.unit)), unit));
}

std::string Access::load_near(uint32_t grid, const Place& group, int32_t column, uint32_t leaf) {
    const Site& site = sources_[grid];
    const Leaf& wanted = job_.grids[grid].type.leaves()[leaf];
    const Plane& plane = plane_of(grid, wanted);
    const auto unit = static_cast<int32_t>(site.unit);
    const int32_t start =
        (column * static_cast<int32_t>(plane.size)) + static_cast<int32_t>(wanted.offset - plane.offset);
    const std::string& name = job_.grids[grid].name;
    return out_.let(name, decode(wanted.scalar, [&](uint32_t part) {
                        const int32_t byte = start + (4 * static_cast<int32_t>(part));
                        std::string word = out_.let(name, unit_of(site, plane, group, floor_div(byte, unit)));
                        if (unit > 4) word += fmt::format("[{}]", floor_mod(byte, unit) / 4);
                        return byte % 4 == 0 ? word : fmt::format("{} >> {}u", word, 8 * floor_mod(byte, 4));
                    }));
}

std::string Access::load_at(uint32_t grid, const Place& place, uint32_t leaf) {
    const Site& site = sources_[grid];
    const Leaf& wanted = job_.grids[grid].type.leaves()[leaf];
    const Plane& plane = plane_of(grid, wanted);
    const std::string cell = cell_index(place);
    return out_.let(
        job_.grids[grid].name, decode(wanted.scalar, [&](uint32_t part) {
            const std::string byte =
                out_.let("byte", plus(scaled(cell, plane.size), wanted.offset - plane.offset + (4 * part)));
            std::string word = in_plane(site, plane, fmt::format("{} / {}u", byte, site.unit));
            if (site.unit > 4) word += fmt::format("[{} / 4u % {}u]", byte, site.unit / 4);
            return size_of(wanted.scalar) >= 4 ? word : fmt::format("{} >> ({} % 4u * 8u)", word, byte);
        }));
}

void Access::store(uint32_t grid, const Place& group, const std::vector<Cell>& cells) {
    const Site& site = targets_[grid];
    const std::span<const Leaf> leaves = job_.grids[grid].type.leaves();
    size_t first = 0;
    for (const Plane& plane : planes_[grid]) {
        std::vector<std::string> words(width_ * plane.size / 4);
        for (; first < leaves.size() && leaves[first].offset < plane.offset + plane.size; ++first) {
            const Leaf& leaf = leaves[first];
            for (uint32_t column = 0; column < width_; ++column) {
                const uint32_t byte = (column * plane.size) + leaf.offset - plane.offset;
                for (uint32_t part = 0; part < ceil_div(size_of(leaf.scalar), 4); ++part) {
                    const std::string bits = encode(leaf.scalar, cells[column][first], part);
                    std::string& word = words[(byte / 4) + part];
                    if (!word.empty()) word += " | ";
                    word += byte % 4 == 0 ? bits : fmt::format("({} << {}u)", bits, 8 * (byte % 4));
                }
            }
        }
        const size_t per_unit = site.unit / 4;
        for (size_t unit = 0; unit < words.size() / per_unit; ++unit) {
            out_.line("{} = {}({});", unit_of(site, plane, group, static_cast<int32_t>(unit)),
                      unit_type(site.unit),
                      fmt::join(std::span(words).subspan(unit * per_unit, per_unit), ", "));
        }
    }
}

}  // namespace widegrid::codegen
