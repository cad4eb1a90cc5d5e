#include "ops/rearrange/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "layout/rounding.hpp"
#include "ops/rearrange/boxes.hpp"
#include "ops/rearrange/runs.hpp"
#include "rearrange_table.wgsl.hpp"
#include "runtime/array_state.hpp"

namespace widegrid::ops {
namespace {

constexpr int64_t most_bound_pages = 8;

bool pages_are_runs(const Paging& paging) {
    return (paging.core[0] == 1 || !paging.is_cut(1)) &&
           (paging.core[0] * paging.core[1] == 1 || !paging.is_cut(x_axis));
}

std::string page_functions(size_t first_binding, size_t pages, bool writes, bool narrow) {
    const char* const access = !writes  ? "var<storage, read> page{}: array<Item>"
                               : narrow ? "var<storage, read_write> page{}: array<atomic<u32>>"
                                        : "var<storage, read_write> page{}: array<Item>";
    const char* const use = !writes  ? "return page{0}[at];"
                            : narrow ? "atomicAnd(&page{0}[at], ~mask); atomicOr(&page{0}[at], item);"
                                     : "page{0}[at] = item;";
    std::string bindings;
    std::string cases;
    for (size_t k = 0; k < pages; ++k) {
        bindings += fmt::format("@group(0) @binding({}) {};\n", first_binding + k,
                                fmt::format(fmt::runtime(access), k));
        cases += fmt::format("    if (page == {}u) {{ {} }}\n", k, fmt::format(fmt::runtime(use), k));
    }
    return bindings +
           (writes ? "fn store_item(page: u32, at: u32, item: Item, mask: u32) {\n" + cases + "}"
                   : "fn load_item(page: u32, at: u32) -> Item {\n" + cases + "    return Item();\n}");
}

}  // namespace

bool is_table(const Array& array) {
    return array.state().store || (has_plain_pages(array) && pages_are_runs(array.state().pages.paging()));
}

Array as_table(Operation& operation, const Array& array) {
    if (is_table(array)) return array;
    Array copy = operation.allocate({array.size()}, array.type(), Storage::buffer);
    copy_in_order(operation, array, copy);
    return copy;
}

std::vector<Table> Table::groups_of(const Array& array, const Run& wanted, int64_t others) {
    const runtime::Pages& pages = array.state().pages;
    const Paging& paging = pages.paging();
    const auto bindings = static_cast<int64_t>(array.device().limits().max_storage_buffers_per_shader_stage);
    // The windows of a caller's buffer may overlap.
    const int64_t most = pages.bindable() ? std::clamp<int64_t>(bindings - others, 1, most_bound_pages) : 1;
    Table empty;
    if (paging.core[0] * paging.core[1] > 1 && paging.pitch > paging.grid[x_axis]) {
        empty.row_ = paging.grid[x_axis];
        empty.padding_ = paging.pitch - empty.row_;
    }
    std::vector<Table> groups;
    for (int64_t page = 0; page < paging.pages(); ++page) {
        const Region owned = paging.owned(page);
        const Run run{(((owned.low[0] * paging.grid[1]) + owned.low[1]) * paging.grid[2]) + owned.low[2],
                      volume(owned.size())};
        if (run.first + run.count <= wanted.first || run.first >= wanted.first + wanted.count) continue;
        if (groups.empty() || std::ssize(groups.back().pages_) == most) groups.push_back(empty);
        groups.back().pages_.push_back({run, owned.low, pages.view(page)});
    }
    return groups;
}

int64_t Table::alignments(const Plane& plane) const {
    int64_t all = (row_ * plane.size) | (padding_ * plane.size);
    for (const auto& [run, corner, view] : pages_)
        all |= (run.first * plane.size) | (run.count * plane.size) | view.offset(plane, corner);
    return all;
}

void Table::bind(Shader& shader, const Plane& plane, int64_t unit, bool writes, std::vector<int64_t>& words,
                 std::vector<gpu::Window>& windows) const {
    shader.include(wgsl::rearrange_table)
        .constant("PAGES", std::ssize(pages_))
        .constant("PADDED", padding_ > 0 ? 1 : 0)
        .declare(page_functions(windows.size() + 1, pages_.size(), writes, unit < 4));
    const auto units = [&](int64_t cells) { return cells * plane.size / unit; };
    words.resize(round_up(words.size() + 1, 4) - 1);
    words.insert(words.end(), {units(row_), units(padding_), 0, 0});
    for (const auto& [run, corner, view] : pages_) {
        words.insert(words.end(), {units(run.first), units(run.first) >> 32, units(run.count),
                                   view.offset(plane, corner) / unit});
        windows.push_back(view.window);
    }
}

}  // namespace widegrid::ops
