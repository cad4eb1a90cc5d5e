#include "widegrid/view.hpp"

#include "picture_options.hpp"
#include "widegrid/window.hpp"

namespace widegrid::cli {
namespace {

void run_view(Invocation& call) {
    Style style = style_of(call, {});
    if (call.has("--columns")) style.columns = call.count("--columns");
    const ViewOptions options = view_options_of(call);
    if (!call.has("--output")) {
        show({call.input(), style}, {.title = call.text("input"), .view = options});
        return;
    }
    call.expect({{1, 1}, Type::vector(Scalar::unorm8, 4)});
    Picture picture{call.input(), style};
    call.drop_georeference();
    picture.style.range = range_of(picture);
    call.report("range", std::vector{picture.style.range->first, picture.style.range->second});
    call.result(render(picture, options));
}

}  // namespace

std::vector<Command> view_commands() {
    std::vector<Option> options{input_file("The array to show"),
                                output_file("Save the picture; without this, it opens in a window")};
    for (const Option& each : picture_options()) options.push_back(each);
    options.push_back(
        option("--columns", "N", "With --show bits, the cells of a row whose last word is not full"));
    return {
        {.name = "view",
         .summary = "Show an array of any size",
         .examples = {"view heights.tif -o heights.png",
                      "view field.npy --contours 10 --size 1920x1080 -o field.png",
                      "view scan.npy --slice-axis 1 --slice 200 --colormap grey"},
         .notes =
             "A pixel is the mean of the cells under it. NaN is striped grey, and infinities red and blue.",
         .options = options,
         .run = run_view}};
}

}  // namespace widegrid::cli
