#include "view/pieces.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "codegen/site.hpp"
#include "layout/rounding.hpp"
#include "ops/block.hpp"
#include "runtime/array_state.hpp"
#include "runtime/residency.hpp"
#include "view_cells.wgsl.hpp"

namespace widegrid::view {
namespace {

constexpr uint64_t most_scratch_bytes = uint64_t{68} << 20;
// Shaders count a piece's columns in 32 bits, also where each of the array's is 32 of them.
constexpr int64_t widest_piece = max_page_side;

// `numbers_at`, which gives the components of the cell at a place in the page.
std::string loader(const Subject& subject, const Form& form, size_t binding) {
    codegen::Site site{.binding = "cells", .name = "number", .form = form, .frame = "job.page"};
    if (form.format != nullptr) {
        site.unit = form.format->bytes;
    } else if (form.planes.size() == 1 && form.cell_bytes() % 8 == 0) {
        site.unit = form.cell_bytes() % 16 == 0 ? 16 : 8;
    }
    codegen::Writer out;
    site.declare(binding, true, out);
    out.open("fn numbers_at(place: vec3<i32>) -> array<NUMBER, COMPONENTS>");
    std::vector<std::string> numbers;
    for (uint32_t k = 0; k < subject.components; ++k) {
        const std::string x = out.let("x", codegen::plus("place[2]", subject.component_axis ? k : 0));
        numbers.push_back(site.load_at({"place[0]", "place[1]", x}, subject.component_axis ? 0 : k, out));
    }
    out.line("return array<NUMBER, COMPONENTS>({});", fmt::join(numbers, ", "));
    out.close();
    return out.text();
}

// The part of the grid that holds a rectangle of the array's own cells.
Region hull_of(const Subject& subject, const Region& own) {
    return {subject.place_of(own.low[y_axis], own.low[x_axis]),
            subject.place_of(own.high[y_axis] - 1, own.high[x_axis] - 1) +
                Extent{1, 1, subject.component_axis ? subject.components : 1}};
}

// The rectangles of the array's own cells that lie in a part of a hull.
std::vector<Region> rectangles_in(const Subject& subject, const Region& part) {
    const Region from = part.shifted(Extent{} - subject.place_of(0, 0));
    const int64_t stride = subject.row_stride;
    const int64_t low = from.low[subject.down];
    const int64_t high = from.high[subject.down];
    const int64_t top = ceil_div(low, stride);
    if (subject.down != subject.across)
        return {rectangle(top, from.low[subject.across], ceil_div(high, stride), from.high[subject.across])};
    // Rows follow one another along a single axis, which may be cut within a row.
    const int64_t bottom = high / stride;
    if (top > bottom) return {rectangle(bottom, low % stride, top, high % stride)};
    return {rectangle(low / stride, low % stride, top, stride), rectangle(top, 0, bottom, stride),
            rectangle(bottom, 0, bottom + 1, high % stride)};
}

Piece piece_of(const Subject& subject, const Region& own, const runtime::View& view) {
    Region cells = own;
    cells.low[x_axis] *= subject.packing();
    cells.high[x_axis] = std::min(own.high[x_axis] * subject.packing(), subject.columns);
    const Extent corner = subject.place_of(own.low[y_axis], own.low[x_axis]) - view.region.low;
    return {cells,
            view.window,
            {corner[0], corner[1], corner[2], subject.row_stride, cells.size()[x_axis], cells.size()[y_axis],
             view.room[2], view.room[1] * view.room[2], view.capacity, 0, 0, 0}};
}

}  // namespace

Pieces::Pieces(const Subject& subject) : subject_(subject), turn_(context().mutex) {
    runtime::ArrayState& state = subject.array.state();
    state.last_use = ++context().clock;
    const uint64_t needed = 4 * static_cast<uint64_t>(scratch_bytes());
    runtime::make_room(context(), needed, {&subject.array, 1});
    if (context().memory.room() < needed && !state.home && !state.handed_out) state.move_to_host();
    in_place_ = !state.store && state.pages.bindable() &&
                !(subject.component_axis && state.pages.paging().is_cut(x_axis));
    form_ = in_place_ ? state.pages.form() : Form::in_buffer(subject.array.type());
}

int64_t Pieces::scratch_bytes() const {
    const uint64_t share = std::max<uint64_t>(context().memory.capacity() / 32, 4096);
    return static_cast<int64_t>(
        round_down(std::min({most_scratch_bytes, max_page_bytes(context().limits()), share}), 256));
}

void Pieces::add_to(ops::Shader& shader, size_t binding, bool exact) const {
    const Scalar scalar = subject_.scalar();
    const Extent fold = fold_size(context().limits());
    shader.include(wgsl::view_cells)
        .declare(loader(subject_, form_, binding))
        .scalar("NUMBER", scalar == Scalar::boolean ? Scalar::u32 : seen_as(scalar))
        .constant("wg_fold_width", fold[2])
        .constant("wg_fold_height", fold[1])
        .constant("COMPONENTS", subject_.components)
        .constant("DOWN", static_cast<int64_t>(subject_.down))
        .constant("ACROSS", static_cast<int64_t>(subject_.across))
        .constant("MAGNITUDE", subject_.show == Show::magnitude ? 1 : 0)
        .constant("COLOUR", subject_.show == Show::colour ? 1 : 0)
        .constant("BITS", subject_.show == Show::bits ? 1 : 0)
        .constant("GRAPH", subject_.is_graph() ? 1 : 0)
        .constant("LOGARITHMIC", subject_.style.logarithmic ? 1 : 0)
        .constant("EXACT", exact ? 1 : 0);
}

void Pieces::for_each(const Region& cells, const std::function<void(const Piece&)>& visit) const {
    Region own = cells;
    own.low[x_axis] /= subject_.packing();
    own.high[x_axis] = ceil_div(own.high[x_axis], subject_.packing());
    if (!in_place_) {
        const int64_t most =
            round_down(scratch_bytes() / size_of(subject_.scalar()) / subject_.components, 4);
        Extent slab = contiguous_block(own.size(), round_down(most, most < 16 ? 4 : 16));
        if (subject_.row_stride > 1) slab[y_axis] = 1;
        for_each_block(own, slab, [&](const Region& part) {
            const Region hull = hull_of(subject_, part);
            const ops::Block block = ops::read(subject_.array, hull);
            visit(piece_of(
                subject_, part,
                {.window = block.window, .region = hull, .room = hull.size(), .capacity = block.capacity}));
        });
        return;
    }
    const runtime::Pages& pages = subject_.array.state().pages;
    pages.paging().for_each_page(hull_of(subject_, own), [&](int64_t page, const Region& part) {
        for (const Region& held : rectangles_in(subject_, part)) {
            if (intersect(held, own).empty()) continue;
            for_each_block(intersect(held, own), {1, max_page_side, widest_piece / subject_.packing()},
                           [&](const Region& each) { visit(piece_of(subject_, each, pages.view(page))); });
        }
    });
}

double work_of(const Subject& subject, const Region& cells) {
    constexpr double per_number = 32;
    return per_number * subject.components *
           static_cast<double>(ceil_div(volume(cells.size()), subject.packing()));
}

}  // namespace widegrid::view
