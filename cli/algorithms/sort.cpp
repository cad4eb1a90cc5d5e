#include "widegrid/sort.hpp"

#include "invocation.hpp"

namespace widegrid::cli {
namespace {

Option axis_option() {
    return option("--axis", "N", "The axis to sort along, or 'none' to sort all cells into one row", "-1");
}

std::optional<int64_t> axis_of(const Invocation& call) {
    return call.text("--axis") == "none" ? std::nullopt : std::optional(call.integer("--axis"));
}

Shape sorted_shape(const Shape& shape, const std::optional<int64_t>& axis) {
    return axis && !shape.empty() ? shape : Shape{cell_count(shape)};
}

void run_sort(Invocation& call) {
    const std::optional<int64_t> axis = axis_of(call);
    if (call.has("--values") != call.has("--sorted-values"))
        throw InputError("--values names a file to read and --sorted-values one to write: give both");
    const FileInfo input = call.inspect_input();
    const Shape shape = sorted_shape(input.shape, axis);
    call.expect({shape, input.type});
    call.expect({shape, Scalar::i64}, "--indices");

    const Array keys = call.input();
    if (call.has("--values")) {
        const Array values = call.load("--values");
        call.expect({shape, values.type()}, "--sorted-values");
        const SortedPairs sorted = sort_pairs(keys, values, {axis, call.progress("sorting")});
        call.save("--sorted-values", sorted.values);
        call.result(sorted.keys);
    } else {
        const Array sorted = sort(keys, {axis, call.progress("sorting")});
        call.result(sorted);
    }
    if (call.has("--indices")) {
        const Array indices = argsort(keys, {axis, call.progress("finding the indices")});
        call.save("--indices", indices);
    }
}

void run_argsort(Invocation& call) {
    const std::optional<int64_t> axis = axis_of(call);
    call.expect({sorted_shape(call.inspect_input().shape, axis), Scalar::i64});
    const Array keys = call.input();
    const Array indices = argsort(keys, {axis, call.progress("sorting")});
    call.result(indices);
}

}  // namespace

std::vector<Command> sort_commands() {
    const std::string notes = "The order is NumPy's, with NaN last. Equal keys stay in order.";
    return {
        {.name = "sort",
         .summary = "Sort an array along an axis",
         .examples = {"sort a.npy -o sorted.npy", "sort a.npy --axis none -o sorted.npy --indices order.npy",
                      "sort depth.npy -o sorted.npy --values colors.npy --sorted-values by_depth.npy"},
         .notes = notes,
         .options = {input_file("The keys"), output_file(), axis_option(),
                     extra_output("--indices", "Also save the position that each key comes from"),
                     option("--values", "FILE", "An array of the keys' shape, whose cells move with them"),
                     extra_output("--sorted-values", "Save the moved --values"), type_option()},
         .run = run_sort},
        {.name = "argsort",
         .summary = "Find the positions that would sort an array",
         .examples = {"argsort a.npy --axis 0 -o order.npy"},
         .notes = notes,
         .options = {input_file("The keys"), output_file(), axis_option(), type_option()},
         .run = run_argsort},
    };
}

}  // namespace widegrid::cli
