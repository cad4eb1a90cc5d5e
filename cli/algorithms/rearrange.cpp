#include "widegrid/rearrange.hpp"

#include <algorithm>

#include "invocation.hpp"
#include "options.hpp"

namespace widegrid::cli {
namespace {

Slices slices_of(const Invocation& call, std::string_view key) {
    return call.has(key) ? parse_for(key, call.text(key), parse_slices) : Slices{};
}

void run_transpose(Invocation& call) {
    const std::vector<int64_t> axes = call.has("--axes") ? call.integers("--axes") : std::vector<int64_t>{};
    const FileInfo input = call.inspect_input();
    call.expect({transposed_shape(input.shape, axes), input.type});
    const Array array = call.input();
    call.drop_georeference();
    call.result(transpose(array, axes, call.progress("transposing")));
}

void run_slice(Invocation& call) {
    const Slices slices = slices_of(call, "slices");
    const FileInfo input = call.inspect_input();
    const Shape shape = sliced_shape(input.shape, slices);
    call.expect(call.has("--assign") ? input : FileInfo{shape, input.type});
    const Array array = call.input();
    if (!call.has("--assign")) {
        const auto reverses = [](const auto& item) {
            return std::holds_alternative<Slice>(item) && std::get<Slice>(item).step < 0;
        };
        if (std::ranges::any_of(slices, reverses)) call.drop_georeference();
        call.result(slice(array, slices, call.progress("copying")));
        return;
    }
    const Array source = call.load("--assign", input.type);
    assign(array, slices, source, call.progress("copying"));
    call.result(array);
}

void run_take(Invocation& call) {
    const auto axis = call.has("--axis") ? std::optional(call.integer("--axis")) : std::nullopt;
    const FileInfo input = call.inspect_input();
    call.expect({taken_shape(input.shape, inspect(call.text("indices")).shape, axis), input.type});
    const Array array = call.input();
    const Array indices = call.load("indices");
    call.drop_georeference();
    call.result(take(array, indices, axis, call.progress("taking")));
}

void run_scatter(Invocation& call) {
    call.expect(call.inspect_input());
    const Array target = call.input();
    const Array indices = call.load("indices");
    const Array values = call.load("values", target.type());
    scatter(target, indices, values, call.progress("scattering"));
    call.result(target);
}

void run_fill(Invocation& call) {
    if (call.has("--shape") == call.has("input")) throw InputError("give either an input file or --shape");
    const Value value = call.value("--value");
    const Slices slices = slices_of(call, "--slices");
    const FileInfo info = call.has("input") ? call.inspect_input()
                                            : FileInfo{call.shape("--shape"),
                                                       call.has("--type") ? call.type("--type") : Type()};
    static_cast<void>(value.pack(info.type, "--value"));
    sliced_shape(info.shape, slices);
    call.expect(info);
    if (!call.has("input") && slices.empty()) {
        call.result(full(call.device(), info.shape, info.type, value, call.progress("filling")));
        return;
    }
    const Array array = call.has("input") ? call.input() : Array(call.device(), info.shape, info.type);
    fill(array, value, slices, call.progress("filling"));
    call.result(array);
}

Option optional_input() {
    Option input = input_file("The array to start from");
    input.required = false;
    return input;
}

}  // namespace

std::vector<Command> rearrange_commands() {
    return {
        {.name = "transpose",
         .summary = "Reorder an array's axes",
         .examples = {"transpose a.npy -o b.npy", "transpose photo.png --axes 1,0,2 -o turned.png"},
         .options = {input_file(), output_file(),
                     option("--axes", "A,B,...",
                            "The input's axis for each of the result's; without this they are reversed"),
                     type_option()},
         .run = run_transpose},
        {.name = "slice",
         .summary = "Copy a part of an array, or replace it",
         .examples = {"slice a.npy '10:20, ::-2' -o part.npy", "slice a.npy '[-1, ...]'",
                      "slice a.npy ':100, :100' --assign patch.npy -o b.npy"},
         .notes = "Put square brackets around slices that start with a minus sign.",
         .options = {input_file(), positional("slices", "SLICES", "As between NumPy's square brackets"),
                     output_file(),
                     option("--assign", "FILE",
                            "Give the whole input, with this array broadcast into the part"),
                     type_option()},
         .run = run_slice},
        {.name = "take",
         .summary = "Pick cells by their indices",
         .examples = {"take a.npy order.npy -o b.npy", "take table.npy rows.npy --axis 0 -o b.npy"},
         .options = {input_file(),
                     positional("indices", "FILE", "Integers; negative ones count from the end"),
                     output_file(),
                     option("--axis", "N", "The axis to index; without this, the flattened array"),
                     type_option()},
         .run = run_take},
        {.name = "scatter",
         .summary = "Put values at indices of the flattened array",
         .examples = {"scatter a.npy indices.npy values.npy -o b.npy"},
         .notes = "Of equal indices, the last wins.",
         .options = {input_file("The array to start from"),
                     positional("indices", "FILE", "Integers; negative ones count from the end"),
                     positional("values", "FILE", "They start over if they are fewer than the indices"),
                     output_file(), type_option()},
         .run = run_scatter},
        {.name = "fill",
         .summary = "Set an array, or a part of it, to one value",
         .examples = {"fill --shape 4096x4096 --value 1.5 -o a.npy",
                      "fill a.npy --slices ':, 0' --value 100 -o b.npy"},
         .options = {optional_input(),
                     required(option("--value", "VALUE", "A number, or a list for a vector")), output_file(),
                     option("--shape", "SHAPE", "Start from zeros of this shape"),
                     option("--slices", "SLICES", "Only this part, as between NumPy's square brackets"),
                     option("--type", "TYPE", "The type of the cells; without this, the input's or f32")},
         .run = run_fill},
    };
}

}  // namespace widegrid::cli
