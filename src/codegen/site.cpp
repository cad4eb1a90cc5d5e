#include "codegen/site.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "codegen/leaf.hpp"
#include "layout/rounding.hpp"

namespace widegrid::codegen {
namespace {

std::string unit_type(const Site& site) {
    if (site.form.format != nullptr) return fmt::format("vec4<{}>", to_string(site.form.format->seen));
    return site.unit == 4 ? "u32" : fmt::format("vec{}<u32>", site.unit / 4);
}

// A unit's components are raw words, unless they are texel channels that hold the leaves as they are.
bool holds_leaves(const Site& site) {
    return site.form.format != nullptr && site.form.format->channel != Scalar::u32;
}

uint32_t component_bytes(const Site& site) {
    return site.form.format != nullptr ? site.unit / site.form.format->channels : 4;
}

std::string scaled(const std::string& name, uint32_t factor) {
    return factor == 1 ? name : fmt::format("{} * {}u", name, factor);
}

// SwiftShader divides even by a constant power of two.
std::string divided(const std::string& name, uint32_t power) {
    return power == 1 ? name : fmt::format("({} >> {}u)", name, std::countr_zero(power));
}

// The index of a plane's unit in the buffer, or its coordinates in the texture.
std::string address(const Site& site, const Plane& plane, const Place& place, std::string unit, Writer& out) {
    const bool image = site.form.medium == Medium::image;
    if (const uint32_t before = site.offset + plane.offset; before > 0) {
        const std::string start =
            fmt::format("{}.{} * {}u / {}u", site.frame, image ? "pitch" : "capacity", before, site.unit);
        unit = fmt::format("{} + {}", out.let("plane", start), unit);
    }
    if (site.form.medium == Medium::buffer) return unit;
    if (image)
        return fmt::format("vec2(i32({}), {}), {}", unit, place[1].empty() ? "0" : place[1],
                           place[0].empty() ? "0" : place[0]);
    return fmt::format("{0}.xy, {0}.z", out.let("texel", fmt::format("wg_fold({})", unit)));
}

std::string fetch(const Site& site, const std::string& at) {
    if (site.form.format == nullptr) return fmt::format("{}[{}]", site.binding, at);
    return fmt::format("textureLoad({}, {}{})", site.binding, at, site.writes ? "" : ", 0");
}

std::string group_address(const Site& site, const Plane& plane, const Place& group, int32_t unit,
                          Writer& out) {
    const std::string cell = site.cell_index(group, out);
    const std::string index = divided(cell, site.width);
    return address(site, plane, group,
                   plus(out.let("unit", scaled(index, site.width * plane.size / site.unit)), unit), out);
}

std::string leaf_from(const Site& site, Scalar scalar,
                      const std::function<std::string(uint32_t)>& component) {
    return holds_leaves(site) && scalar != Scalar::boolean ? component(0) : decode(scalar, component);
}

// The components of a plane of a group, in order.
std::vector<std::string> components_of(const Site& site, const Plane& plane, const std::vector<Cell>& cells) {
    const uint32_t size = component_bytes(site);
    std::vector<std::string> components(site.width * plane.size / size);
    for (uint32_t leaf = 0; leaf < site.form.offsets.size(); ++leaf) {
        if (site.form.plane_of(leaf) != plane) continue;
        const Scalar scalar = site.form.type.leaves()[leaf].scalar;
        for (uint32_t column = 0; column < site.width; ++column) {
            const uint32_t byte = (column * plane.size) + site.form.offsets[leaf] - plane.offset;
            for (uint32_t part = 0; part < ceil_div(size_of(scalar), 4); ++part) {
                const std::string& value = cells[column][leaf];
                const std::string bits =
                    holds_leaves(site) ? as_stored(scalar, value) : encode(scalar, value, part);
                std::string& component = components[(byte / size) + part];
                if (!component.empty()) component += " | ";
                component += byte % size == 0 ? bits : fmt::format("({} << {}u)", bits, 8 * (byte % size));
            }
        }
    }
    return components;
}

}  // namespace

Place in_three_axes(Place place) {
    std::ranges::replace(place, std::string(), std::string("0"));
    return place;
}

void Site::declare(size_t number, bool reads, Writer& out) const {
    const std::string head = fmt::format("@group(0) @binding({}) var", number);
    if (form.format == nullptr) {
        out.line("{}<storage, {}> {}: array<{}>;", head, writes ? "read_write" : "read", binding,
                 unit_type(*this));
    } else if (writes) {
        out.line("{} {}: texture_storage_2d_array<{}, {}>;", head, binding, form.format->name,
                 reads ? "read_write" : "write");
    } else {
        out.line("{} {}: texture_2d_array<{}>;", head, binding, to_string(form.format->seen));
    }
}

std::string Site::cell_index(const Place& place, Writer& out) const {
    if (place[1].empty() || form.medium == Medium::image)
        return out.let("cell", fmt::format("u32({})", place[2]));
    const std::string slice = place[0].empty() ? "" : fmt::format("u32({}) * {}.slice + ", place[0], frame);
    const std::string row = out.let("row", fmt::format("{}u32({}) * {}.pitch", slice, place[1], frame));
    return out.let("cell", fmt::format("{} + u32({})", row, place[2]));
}

std::string Site::load_near(const Place& group, int32_t column, uint32_t leaf, Writer& out) const {
    const Plane& plane = form.plane_of(leaf);
    const auto whole = static_cast<int32_t>(unit);
    const auto size = static_cast<int32_t>(component_bytes(*this));
    const int32_t start =
        (column * static_cast<int32_t>(plane.size)) + static_cast<int32_t>(form.offsets[leaf] - plane.offset);
    const auto component = [&](uint32_t part) {
        const int32_t byte = start + (4 * static_cast<int32_t>(part));
        std::string value =
            out.let(name, fetch(*this, group_address(*this, plane, group, floor_div(byte, whole), out)));
        if (unit > 4 || form.format != nullptr) value += fmt::format("[{}]", floor_mod(byte, whole) / size);
        return byte % size == 0 ? value : fmt::format("{} >> {}u", value, 8 * floor_mod(byte, size));
    };
    return out.let(name, leaf_from(*this, form.type.leaves()[leaf].scalar, component));
}

std::string Site::load_at(const Place& place, uint32_t leaf, Writer& out) const {
    const Plane& plane = form.plane_of(leaf);
    const Scalar scalar = form.type.leaves()[leaf].scalar;
    const uint32_t size = component_bytes(*this);
    const std::string cell = cell_index(place, out);
    const auto component = [&](uint32_t part) {
        const uint32_t within = form.offsets[leaf] - plane.offset + (4 * part);
        // Where a cell is whole units, all its leaves come from the same loads.
        const bool whole = plane.size % unit == 0;
        const std::string byte =
            whole ? fmt::format("{}u", within) : out.let("byte", plus(scaled(cell, plane.size), within));
        const std::string index =
            whole ? plus(scaled(cell, plane.size / unit), within / unit) : divided(byte, unit);
        std::string value = fetch(*this, address(*this, plane, place, index, out));
        if (whole || form.format != nullptr) value = out.let(name, value);
        if (unit > 4 || form.format != nullptr)
            value += fmt::format("[{} & {}u]", divided(byte, size), (unit / size) - 1);
        return size_of(scalar) >= size ? value : fmt::format("{} >> (({} & 3u) * 8u)", value, byte);
    };
    return out.let(name, leaf_from(*this, scalar, component));
}

void Site::store(const Place& group, const std::vector<Cell>& cells, Writer& out) const {
    const size_t per_unit = unit / component_bytes(*this);
    for (const Plane& plane : form.planes) {
        const std::vector<std::string> components = components_of(*this, plane, cells);
        for (size_t index = 0; index < components.size() / per_unit; ++index) {
            const auto own = std::span(components).subspan(index * per_unit, per_unit);
            std::vector<std::string> parts(own.begin(), own.end());
            if (form.format != nullptr) parts.resize(4);
            std::ranges::replace(parts, std::string(), std::string("0"));  // Padding and missing channels.
            const std::string value = fmt::format("{}({})", unit_type(*this), fmt::join(parts, ", "));
            const std::string at = group_address(*this, plane, group, static_cast<int32_t>(index), out);
            if (form.format != nullptr) {
                out.line("textureStore({}, {}, {});", binding, at, value);
            } else {
                out.line("{}[{}] = {};", binding, at, value);
            }
        }
    }
}

}  // namespace widegrid::codegen
