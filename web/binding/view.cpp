#include <array>

#include "commands.hpp"
#include "gpu/handle.hpp"
#include "widegrid/simulation.hpp"
#include "widegrid/webgpu.hpp"

namespace widegrid::web {
namespace {

struct Scene {
    Picture picture;
    ViewOptions view;
};

std::pair<double, double> pair_of(const Js& js) {
    const auto numbers = js.as<std::vector<double>>();
    if (numbers.size() != 2) js.refuse("two numbers");
    return {numbers[0], numbers[1]};
}

val to_js(double first, double second) {
    const val list = val::array();
    push(list, first);
    push(list, second);
    return list;
}

val to_js(const Viewport& viewport) {
    const PlanePoint center = viewport.center.value_or(PlanePoint{});
    return object({{"center", to_js(center.row, center.column)}, {"zoom", viewport.zoom}});
}

Picture picture_of(const Js& js) {
    if (!js.is_resource()) js.refuse("a widegrid array or simulation");
    if (js["kind"].as<std::string>() == "simulation") return held<Simulation>(js, "simulation").picture();
    return {array_of(js), {}};
}

// The options lie over the subject's own style. A target has its own size.
Scene scene_of(const Js& call, bool sized = true) {
    Scene scene{picture_of(call["subject"]), {}};
    Style& style = scene.picture.style;
    Options options(call["options"]);
    options["show"].into(style.show);
    options["colormap"].into(style.colormap);
    if (const Js range = options["range"]; range.given()) style.range = pair_of(range);
    options["logarithmic"].into(style.logarithmic);
    options["colorbar"].into(style.colorbar);
    options["contours"].into(style.contours);
    options["sliceAxis"].into(style.slice_axis);
    options["slice"].into(style.slice);
    options["columns"].into(style.columns);
    if (sized) {
        options["width"].into(scene.view.width);
        options["height"].into(scene.view.height);
    }
    Options viewport(options["viewport"]);
    if (const Js center = viewport["center"]; center.given()) {
        const auto [row, column] = pair_of(center);
        scene.view.viewport.center = PlanePoint{row, column};
    }
    viewport["zoom"].into(scene.view.viewport.zoom);
    viewport.done();
    options.done();
    return scene;
}

// The texture is draw.ts's own.
val draw_into(const Js& call) {
    const Scene scene = scene_of(call, false);
    const val raw = call["texture"].raw();
    const gpu::Handle<WGPUTexture> texture(gpu::from_js<WGPUTexture>(raw));
    const gpu::Handle<WGPUTextureView> view(wgpuTextureCreateView(texture.get(), nullptr));
    draw(scene.picture,
         {view.get(), wgpuTextureGetFormat(texture.get()), wgpuTextureGetWidth(texture.get()),
          wgpuTextureGetHeight(texture.get())},
         scene.view.viewport);
    return {};
}

val render_array(const Js& call) {
    const Scene scene = scene_of(call);
    return hand_over(render(scene.picture, scene.view));
}

val find_range(const Js& call) {
    const auto [low, high] = range_of(scene_of(call).picture);
    return to_js(low, high);
}

val list_colormaps(const Js& /*call*/) {
    const val names = val::array();
    for (const std::string_view name : colormaps()) push(names, name);
    return names;
}

val probe_cell(const Js& call) {
    const Scene scene = scene_of(call);
    const auto found = probe(scene.picture, scene.view, call["x"].as<double>(), call["y"].as<double>());
    return found ? object({{"index", found->index}, {"value", found->value}}) : val::undefined();
}

val pan(const Js& call) {
    const Scene scene = scene_of(call);
    return to_js(panned(scene.picture, scene.view, call["right"].as<double>(), call["down"].as<double>()));
}

val zoom(const Js& call) {
    const Scene scene = scene_of(call);
    return to_js(zoomed(scene.picture, scene.view, call["factor"].as<double>(), call["x"].as<double>(),
                        call["y"].as<double>()));
}

constexpr auto commands = std::to_array<Command>({
    {"draw", draw_into},
    {"render", render_array},
    {"rangeOf", find_range},
    {"colormaps", list_colormaps},
    {"probe", probe_cell},
    {"panned", pan},
    {"zoomed", zoom},
});

}  // namespace

Commands view_commands() {
    return commands;
}

}  // namespace widegrid::web
