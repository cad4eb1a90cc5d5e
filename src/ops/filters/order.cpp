// The filters that compare cells: minimum, maximum, rank, erosion and dilation.
#include <algorithm>
#include <limits>

#include "filter_bisect.wgsl.hpp"
#include "filter_fold.wgsl.hpp"
#include "filter_morphology.wgsl.hpp"
#include "filter_network.wgsl.hpp"
#include "lang/bounds.hpp"
#include "layout/cast.hpp"
#include "layout/rounding.hpp"
#include "ops/filters/chain.hpp"

namespace widegrid {
namespace {

using namespace ops::filters;

// A larger box is filtered axis by axis.
constexpr int64_t most_box_cells = 49;
constexpr int64_t most_sorted_cells = 64;
// Steps between two checks of whether anything still changes.
constexpr uint64_t steps_unwatched = 64;

void check_footprint(const Placed& window) {
    const Extent size = loop_size(window);
    if (window.count() < volume(size) && size[0] * size[1] * ceil_div(size[2], 32) > lang::max_type_leaves) {
        throw InputError(
            fmt::format("a footprint with holes may have {} runs of up to 32 cells along its last axis, and "
                        "this has more",
                        lang::max_type_leaves));
    }
}

Placed footprint_of(const Axes& axes, const Window& footprint) {
    Placed window = axes.place(footprint, "footprint");
    if (window.count() == 0) throw InputError("the footprint covers no cell");
    check_footprint(window);
    return window;
}

// A cval that only the output can hold has to be compared in that type.
Chain comparing_chain(const Array& input, const FilterOptions& options) {
    Chain chain(input, options);
    const bool to_float = chain.output() == Scalar::f32 || chain.output() == Scalar::f64;
    if (std::ranges::contains(options.mode, Mode::constant) && to_float && !chain.holds_cval(chain.type()))
        chain.cast(chain.output());
    return chain;
}

void add_extreme(Chain& chain, const Placed& window, Fold fold, bool binary) {
    const auto add = [&](const Placed& part) {
        Stage stage = chain.comparing(wgsl::filter_fold, part, fold);
        if (binary) {
            stage.binary = true;
            stage.acc = Scalar::u32;
            stage.to = Scalar::boolean;
        }
        chain.add_fold(std::move(stage));
    };
    if (window.count() < volume(window.size) || window.count() <= most_box_cells) {
        add(window);
        return;
    }
    for (size_t axis = 0; axis < 3; ++axis) {
        Placed line{.modes = window.modes};
        line.size[axis] = window.size[axis];
        line.first[axis] = window.first[axis];
        if (line.size[axis] > 1) add(line);
    }
}

Array extreme(const Array& input, const Window& footprint, Fold fold, const FilterOptions& options) {
    const Axes axes(input, options);
    check_values(footprint, "a footprint");
    Placed window;
    if (std::ranges::contains(footprint.values, 0.0) ||
        (!footprint.values.empty() && footprint.shape.size() != axes.size())) {
        window = footprint_of(axes, footprint);
    } else {
        // SciPy gives a box its sides in the caller's order of the axes.
        const Shape sides = axes.each(footprint.shape, "size");
        for (size_t index = 0; index < axes.size(); ++index) {
            const Placed line = axes.line(index, sides[index]);
            const size_t axis = axes[index];
            window.size[axis] = line.size[axis];
            window.first[axis] = line.first[axis];
            window.modes[axis] = line.modes[axis];
        }
    }
    Chain chain = comparing_chain(input, options);
    add_extreme(chain, window, fold, false);
    return chain.run();
}

Array ranked(const Array& input, const Placed& window, int64_t rank, const FilterOptions& options) {
    Chain chain = comparing_chain(input, options);
    if (rank == 0 || rank == window.count() - 1) {
        add_extreme(chain, window, rank == 0 ? Fold::minimum : Fold::maximum, false);
        return chain.run();
    }
    const bool few = window.count() <= most_sorted_cells && volume(window.size) <= lang::short_loop_reads;
    Stage stage = chain.comparing(few ? wgsl::filter_network : wgsl::filter_bisect, window, Fold::minimum);
    stage.declarations =
        fmt::format("const RANK$ = {};\nconst WIDE$ = {};\nconst FLOAT$ = {};\nconst SIGNED$ = {};", rank,
                    size_of(stage.acc) == 8, !is_integer(stage.acc),
                    !is_integer(stage.acc) || is_signed_integer(stage.acc));
    if (!few) {
        constexpr double infinity = std::numeric_limits<double>::infinity();
        stage.arguments = {{"lowest", saturated(-infinity, stage.from)},
                           {"highest", saturated(infinity, stage.from)}};
    }
    chain.add(std::move(stage));
    return chain.run();
}

Window cross(size_t axes) {
    Window window{Shape(axes, 3)};
    window.values.resize(cell_count(window.shape));
    const size_t centre = window.values.size() / 2;
    window.values[centre] = 1;
    for (size_t step = 1; step <= centre; step *= 3)
        window.values[centre - step] = window.values[centre + step] = 1;
    return window;
}

// Steps an array of bool in place.
void iterate(const Array& cells, Stage stage, const MorphologyOptions& options) {
    // Under a structure that covers its centre, each step changes cells in one direction only.
    const uint64_t steps = options.iterations > 0 ? options.iterations : cells.size() + 1;
    const bool watched = options.iterations < 1 || steps > steps_unwatched;
    const Array mask = options.mask.value_or(cells);
    stage.declarations = fmt::format("alias Mask$ = {};\nconst MASKED$ = {};\nconst WATCHED$ = {};",
                                     to_string(mask.type()), options.mask.has_value(), watched);
    stage.arguments = {{"mask", mask}, {"changed", Array(cells.device(), {1}, Scalar::u32, Storage::buffer)}};
    RunOptions run{.steps = steps, .every = steps_unwatched, .progress = options.progress};
    if (watched) run.until = {"changed0", Until::Comparison::equal, 0};
    const std::optional<Array> results = cells;
    if (!run_stages({&stage, 1}, {&results, 1}, cells, run).converged && options.iterations < 1 &&
        cells.size() > 0)
        throw InputError("the cells never settle under a structure without its centre; give the iterations");
}

Array morphology(const Array& input, Fold fold, const MorphologyOptions& options) {
    FilterOptions filter{.mode = {Mode::constant},
                         .cval = options.border_value ? 1.0 : 0.0,
                         .origin = options.origin,
                         .axes = options.axes,
                         .output = options.output};
    const Axes axes(input, filter);
    Placed window = axes.place(options.structure.value_or(cross(axes.size())), "structure");
    if (fold == Fold::maximum) window = window.reflected();
    check_footprint(window);
    if (options.mask) {
        ops::scalar_of(*options.mask, "a mask");
        if (options.mask->shape() != input.shape() || options.mask->device() != input.device()) {
            throw InputError(
                fmt::format("the mask must be on the input's device and have its shape {}, not {}",
                            format_shape(input.shape()), format_shape(options.mask->shape())));
        }
    }
    const bool once = options.iterations == 1 && !options.mask;
    FilterOptions first = filter;
    if (once) first.progress = options.progress;
    if (!once) first.output = Scalar::boolean;
    Chain chain(input, first);
    add_extreme(chain, once ? window : Placed{}, fold, true);
    Array cells = chain.run();
    if (once) return cells;
    Chain rest(cells, filter);
    const Stage step = rest.comparing(wgsl::filter_morphology, window, fold);
    rest.cast(options.output);
    iterate(cells, step, options);
    return rest.latest() == 0 ? cells : rest.run();
}

}  // namespace

Array minimum_filter(const Array& input, const Window& footprint, const FilterOptions& options) {
    return extreme(input, footprint, Fold::minimum, options);
}

Array maximum_filter(const Array& input, const Window& footprint, const FilterOptions& options) {
    return extreme(input, footprint, Fold::maximum, options);
}

Array median_filter(const Array& input, const Window& footprint, const FilterOptions& options) {
    const Placed window = footprint_of(Axes(input, options), footprint);
    return ranked(input, window, window.count() / 2, options);
}

Array rank_filter(const Array& input, int64_t rank, const Window& footprint, const FilterOptions& options) {
    const Placed window = footprint_of(Axes(input, options), footprint);
    const int64_t count = window.count();
    if (rank < -count || rank >= count)
        throw InputError(fmt::format("a footprint of {} cells has no rank {}", count, rank));
    return ranked(input, window, rank < 0 ? rank + count : rank, options);
}

Array binary_erosion(const Array& input, const MorphologyOptions& options) {
    return morphology(input, Fold::minimum, options);
}

Array binary_dilation(const Array& input, const MorphologyOptions& options) {
    return morphology(input, Fold::maximum, options);
}

}  // namespace widegrid
