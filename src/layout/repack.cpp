#include "layout/repack.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <string>

#include "layout/convert.hpp"
#include "widegrid/error.hpp"

namespace widegrid {
namespace {

HostLayout packed(const Type& type) {
    HostLayout layout{type, type.size(), {}};
    for (const Leaf& leaf : type.leaves()) layout.offsets.push_back(leaf.offset);
    return layout;
}

// A line for each field, which starts with its offset.
std::string list_fields(const HostLayout& layout) {
    if (layout.type.kind() != Type::Kind::record)
        return fmt::format("\n  {:>5}  {}", 0, to_string(layout.type));
    std::string lines;
    std::span<const size_t> offsets = layout.offsets;
    for (const Field& field : layout.type.fields()) {
        const size_t leaves = field.type.leaves().size();
        lines += fmt::format("\n  {:>5}  {}: {}", std::ranges::min(offsets.first(leaves)), field.name,
                             to_string(field.type));
        offsets = offsets.subspan(leaves);
    }
    return lines;
}

}  // namespace

Repacking::Repacking(const HostLayout& host, const Type& cell)
    : object_size_(host.size), cell_size_(cell.size()) {
    const auto pairs = pair_leaves(host.type, cell);
    if (!pairs || std::ranges::any_of(
                      *pairs, [](const LeafPair& pair) { return pair.from.scalar != pair.to.scalar; })) {
        throw InputError(fmt::format(
            "the C++ struct and the array's cells must have the same field names and types, in any order\n"
            "  the struct, of {} bytes:{}\n  a cell, of {} bytes when packed:{}",
            host.size, list_fields(host), cell.size(), list_fields(packed(cell))));
    }
    const std::span<const Leaf> leaves = host.type.leaves();
    for (const LeafPair& pair : *pairs) {
        const auto leaf = std::ranges::lower_bound(leaves, pair.from.offset, {}, &Leaf::offset);
        const Run run{host.offsets[leaf - leaves.begin()], pair.to.offset, size_of(pair.to.scalar)};
        if (!runs_.empty() && runs_.back().in_object + runs_.back().size == run.in_object) {
            runs_.back().size += run.size;
        } else {
            runs_.push_back(run);
        }
    }
}

void Repacking::pack(std::span<const std::byte> objects, std::span<std::byte> cells) const {
    for (size_t i = 0; i < cells.size() / cell_size_; ++i) {
        for (const Run& run : runs_)
            std::memcpy(&cells[(i * cell_size_) + run.in_cell], &objects[(i * object_size_) + run.in_object],
                        run.size);
    }
}

void Repacking::unpack(std::span<const std::byte> cells, std::span<std::byte> objects) const {
    for (size_t i = 0; i < cells.size() / cell_size_; ++i) {
        for (const Run& run : runs_)
            std::memcpy(&objects[(i * object_size_) + run.in_object], &cells[(i * cell_size_) + run.in_cell],
                        run.size);
    }
}

}  // namespace widegrid
