#include "widegrid/scan.hpp"

#include "invocation.hpp"
#include "picture_mask.hpp"

namespace widegrid::cli {
namespace {

void run_scan(Invocation& call) {
    std::optional<int64_t> axis;
    if (call.has("--axis")) axis = call.integer("--axis");
    const Array input = call.input();
    const Array sums = scan(input, {axis, call.has("--exclusive"), call.progress("scanning")});
    call.result(sums);
}

void run_select(Invocation& call) {
    const Array input = call.input();
    const Array mask = load_mask(call, "mask", input.shape());
    const Array cells = select(input, mask, call.progress("selecting"));
    call.result(cells);
}

}  // namespace

std::vector<Command> scan_commands() {
    return {{.name = "scan",
             .summary = "Running sums, as numpy.cumsum",
             .examples = {"scan counts.npy --exclusive -o starts.npy", "scan image.png --axis 0 -o sums.npy"},
             .options = {input_file(), output_file(),
                         option("--axis", "N", "Sum along this axis; without it, the array is flattened"),
                         flag("--exclusive", "Leave each cell out of its own sum"), type_option()},
             .run = run_scan},
            {.name = "select",
             .summary = "The cells where a mask is not zero",
             .examples = {"select dem.tif land.png -o heights.npy"},
             .options = {input_file(), positional("mask", "FILE", "An array or picture of the same shape"),
                         output_file(), type_option()},
             .run = run_select}};
}

}  // namespace widegrid::cli
