#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "layout/cast.hpp"
#include "layout/convert.hpp"
#include "ops/block.hpp"
#include "runtime/converted.hpp"
#include "widegrid/rearrange.hpp"

namespace widegrid {

bool can_regroup(const Type& from, const Type& to) {
    const auto pairs = pair_leaves(items_of(from).type, items_of(to).type);
    return pairs && std::ranges::all_of(*pairs, [&](const LeafPair& pair) {
               return plain(pair.from.scalar) == plain(pair.to.scalar);
           });
}

Array regroup(const Array& array, const Type& type, const Progress& progress) {
    if (!can_regroup(array.type(), type))
        throw InputError(
            fmt::format("{} and {} hold different numbers", to_string(array.type()), to_string(type)));
    const Conversion conversion(array.type(), array.shape(), type, "the array");
    const auto is_packed = [](const Type& cell) { return Form::in_buffer(cell).planes.size() == 1; };
    if (!conversion.keeps_bytes() || !is_packed(array.type()) || !is_packed(type))
        return runtime::converted(array, type, "the array");

    ops::Operation operation("regroup", {array}, progress);
    const Array result = operation.allocate(conversion.shape(), type);
    const int64_t from_size = array.type().size();
    const int64_t to_size = type.size();
    // Blocks hold cells of either kind in sixteens.
    const int64_t step = 16 * std::lcm(from_size, to_size);
    const int64_t most = std::min(operation.block_cells(1, 2), ops::most_copied_bytes) / step * step;
    const auto bytes = static_cast<int64_t>(array.size()) * from_size;
    const auto form = std::make_shared<const Form>(Form::in_buffer(type));
    operation.expect(static_cast<double>(bytes));
    for (int64_t first = 0; first < bytes; first += most) {
        const int64_t count = std::min(most, bytes - first);
        ops::Block block = read(array, ops::Run{first / from_size, count / from_size});
        block.form = form;
        write(result, ops::Run{first / to_size, count / to_size}, block);
        operation.advance(static_cast<double>(count));
    }
    return operation.finish(result);
}

}  // namespace widegrid
