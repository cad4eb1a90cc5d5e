#include "widegrid/reduce.hpp"

#include <fmt/format.h>

#include <utility>

#include "ops/reduce/fold.hpp"
#include "runtime/team/fetch.hpp"
#include "widegrid/rearrange.hpp"

namespace widegrid {
namespace ops {
namespace {

// Folds boxes into one Acc for each line, or for all of them, and the last box into the results.
class Folder {
public:
    Folder(Operation& operation, const Monoid& monoid, bool whole, int64_t count)
        : operation_(operation), monoid_(monoid), whole_(whole), count_(count) {}

    void add(Strided box, size_t axis, const std::array<int64_t, 3>& index, const Block* result) {
        const int64_t cells = volume(box.size);
        while (true) {
            const Cut cut = choose_cut(operation_, box, axis);
            Extent size = box.size;
            size[axis] = cut.partials();
            const bool last = whole_ ? volume(size) == 1 : cut.partials() == 1;
            const Block* target = last ? result : nullptr;
            const bool merge = last && carried_.has_value();
            const Block partials =
                merge ? *carried_
                      : Block::make(operation_.context(), acc_type(), target != nullptr ? 1 : volume(size));
            run(operation_, monoid_, {box, axis, cut, partials, merge, target, count_, index});
            if (last) {
                carried_ = partials;
                break;
            }
            box = Strided::dense(partials, whole_ ? Extent{1, 1, volume(size)} : size);
        }
        operation_.advance(static_cast<double>(cells));
    }

    /// The Accs so far, if the last box had no result.
    [[nodiscard]] const Block& carried() const { return carried_.value(); }

private:
    Operation& operation_;
    const Monoid& monoid_;
    bool whole_;
    int64_t count_;
    std::optional<Block> carried_;
};

// `first` is the position of the array's first cell.
void fold_cells(Operation& operation, Folder& folder, const Array& array, int64_t first,
                const Block* target) {
    const Extent grid = fold(array.shape());
    const bool runs = tiles_are_runs(array) || array.size() == 0;
    const int64_t most_rows = runs ? max_page_side : most_partials(operation);
    std::vector<Region> boxes;
    for_each_bundle(grid, tile_of(operation, array), x_axis, most_rows, [&](std::span<const Region> bundle) {
        boxes.insert(boxes.end(), bundle.begin(), bundle.end());
    });
    if (boxes.empty()) boxes.emplace_back();
    for (const Region& region : boxes) {
        Strided box = read_strided(array, region);
        if (runs) box.size = {1, 1, volume(box.size)};
        folder.add(box, x_axis, {first + flat_index(region.low, grid), grid[1] * grid[2], grid[2]},
                   &region == &boxes.back() ? target : nullptr);
    }
}

// Every rank folds its own cells into one Acc, and then the Accs of all.
void fold_ranks(Operation& operation, runtime::Team& team, const Array& array, const Monoid& monoid,
                const Block& target) {
    const auto count = static_cast<int64_t>(array.size());
    Folder own(operation, monoid, true, count);
    const auto first = static_cast<int64_t>(runtime::cells_before(runtime::part_of(array).box));
    fold_cells(operation, own, runtime::counted_cells(array), first, nullptr);
    std::array<std::byte, acc_bytes> acc{};
    download(operation.context(), own.carried(), acc);
    const auto accs = team.gather(acc);
    Folder all(operation, monoid, true, count);
    const auto most = static_cast<size_t>(most_partials(operation));
    for (std::span rest(accs); !rest.empty();) {
        const auto some = rest.first(std::min(rest.size(), most));
        rest = rest.subspan(some.size());
        const Block block = Block::make(operation.context(), acc_type(), std::ssize(some));
        upload(operation.context(), block, std::as_bytes(some));
        all.add(Strided::dense(block, {1, 1, std::ssize(some)}), x_axis, {},
                rest.empty() ? &target : nullptr);
    }
}

// The result is on the operation's device, even if the array is split.
Array reduce_whole(Operation& operation, const Array& array, const Monoid& monoid) {
    const Array result = operation.allocate({}, monoid.result);
    const Block target = open(result, Run{0, 1});
    if (runtime::Team* team = runtime::team_of(array.device())) {
        fold_ranks(operation, *team, array, monoid, target);
    } else {
        Folder folder(operation, monoid, true, static_cast<int64_t>(array.size()));
        fold_cells(operation, folder, array, 0, &target);
    }
    write(result, Run{0, 1}, target);
    return result;
}

Extent without(const Extent& extent, size_t axis, int64_t first) {
    return {first, extent[axis == 0 ? 1 : 0], extent[axis == 2 ? 1 : 2]};
}

Array reduce_along(Operation& operation, const Array& given, size_t given_axis, const Monoid& monoid) {
    Shape shape = given.shape();
    shape.erase(shape.begin() + static_cast<ptrdiff_t>(given_axis));
    if (cell_count(shape) == 0) return operation.allocate(shape, monoid.result);
    // A grid of no cells has lost its other sides.
    if (given.size() == 0) return broadcast(reduce_whole(operation, given, monoid), shape);
    const auto [array, axis] = grid_axis(given, given_axis);
    const Extent grid = fold(array.shape());
    const Extent ends = without(grid, axis, 1);
    const Array result = operation.allocate(fold(shape) == ends ? shape : last_axes(ends, 2), monoid.result);
    for_each_bundle(grid, tile_of(operation, array), axis, most_partials(operation),
                    [&](std::span<const Region> boxes) {
                        const Region region{without(boxes[0].low, axis, 0), without(boxes[0].high, axis, 1)};
                        const Block target = open(result, region);
                        Folder folder(operation, monoid, false, grid[axis]);
                        for (const Region& box : boxes) {
                            folder.add(read_strided(array, box), axis, {box.low[axis], 0, 0},
                                       &box == &boxes.back() ? &target : nullptr);
                        }
                        write(result, region, target);
                    });
    return result.shape() == shape ? result : reshape(result, shape);
}

// `needs_cells` names a reduction that has no value without cells.
Array reduce_with(const Array& array, const Monoid& monoid, const ReduceOptions& options,
                  std::string_view needs_cells) {
    const Shape& shape = array.shape();
    const size_t axis = options.axis ? checked_axis(*options.axis, shape) : 0;
    if (!needs_cells.empty() && (options.axis ? shape[axis] : array.size()) == 0) {
        throw InputError(fmt::format("{} needs at least one cell, and the array has the shape {}",
                                     needs_cells, format_shape(shape)));
    }
    const bool along = options.axis && shape.size() > 1;
    const auto run_on = [&](const Array& own) {
        Operation operation("a reduction", {own}, options.progress);
        operation.expect(static_cast<double>(own.size()));
        return operation.finish(along ? reduce_along(operation, own, axis, monoid)
                                      : reduce_whole(operation, array, monoid));
    };
    if (runtime::team_of(array.device()) == nullptr) return run_on(array);
    Shape rest = along ? shape : Shape{};
    if (along) rest.erase(rest.begin() + static_cast<ptrdiff_t>(axis));
    return runtime::make_split(array.device(), rest, [&](Box lines) {
        // Those are the rank's own rows, unless the first axis is reduced or the only one left.
        if (!along || (axis > 0 && rest.size() > 1)) return run_on(runtime::part_of(array).cells);
        lines.start.insert(lines.start.begin() + static_cast<ptrdiff_t>(axis), 0);
        lines.shape.insert(lines.shape.begin() + static_cast<ptrdiff_t>(axis), shape[axis]);
        return run_on(runtime::fetch_part(array, lines).cells);
    });
}

// A reduction's shader has no source map and a kernel's has, so declarations are compiled as one for the
// line.
void locate_mistake(const Array& array, const Operator& combine) {
    if (!combine.source.contains("combine")) return;
    const std::string source =
        fmt::format("{}\n@kernel fn wg_operator(wg_a: inout<{}>) {{ wg_a = combine(wg_a, wg_a); }}",
                    combine.source, to_string(seen_as(array.type().scalar())));
    static_cast<void>(Kernel(array.device(), source, combine.name).check({}));
}

}  // namespace
}  // namespace ops

Array reduce(const Array& array, Reduction reduction, const ReduceOptions& options) {
    const std::string_view name = to_string(reduction);
    return ops::reduce_with(array,
                            ops::monoid_of(reduction, ops::scalar_of(array, name), array.device().features()),
                            options, ops::adds(reduction) ? "" : name);
}

Array reduce(const Array& array, const Operator& combine, const ReduceOptions& options) {
    constexpr std::string_view name = "a reduction by an operator";
    const ops::Monoid monoid =
        ops::monoid_of(combine, ops::scalar_of(array, name), array.device().features());
    try {
        return ops::reduce_with(array, monoid, options, name);
    } catch (const gpu::ShaderError& error) {
        ops::locate_mistake(array, combine);
        throw KernelError({{.file = combine.name, .message = error.message().cause}});
    }
}

}  // namespace widegrid
