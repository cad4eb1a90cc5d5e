#include <array>

#include "commands.hpp"
#include "gpu/handle.hpp"
#include "widegrid/webgpu.hpp"

namespace widegrid::web {
namespace {

template <class Raw>
gpu::Handle<Raw> borrow(const Js& js, const char* kind) {
    if (!js.raw().instanceof(val::global(kind))) js.refuse(std::string("a ") + kind);
    return gpu::Handle<Raw>(gpu::from_js<Raw>(js.raw()));
}

val wrap_buffer(const Js& call) {
    const auto buffer = borrow<WGPUBuffer>(call["buffer"], "GPUBuffer");
    return hand_over(wrap(device_of(call["device"]), buffer.get(), call["shape"].as<Shape>(),
                          call["type"].as<Type>(), call["offset"].as<uint64_t>()));
}

val wrap_texture(const Js& call) {
    return hand_over(
        wrap(device_of(call["device"]), borrow<WGPUTexture>(call["texture"], "GPUTexture").get()));
}

val pages(const Js& call) {
    const val list = val::array();
    for (const Page& page : pages_of(array_of(call["array"]))) {
        push(list, object({{"start", page.box.start},
                           {"shape", page.box.shape},
                           {"corner", page.corner},
                           {"room", page.room},
                           {"buffer", gpu::to_js(page.buffer)},
                           {"offset", page.offset},
                           {"size", page.size},
                           {"texture", gpu::to_js(page.texture)},
                           {"folded", page.folded},
                           {"planes", page.planes},
                           {"capacity", page.capacity}}));
    }
    return list;
}

constexpr auto commands = std::to_array<Command>({
    {"wrapBuffer", wrap_buffer},
    {"wrapTexture", wrap_texture},
    {"pages", pages},
});

}  // namespace

Commands interop_commands() {
    return commands;
}

}  // namespace widegrid::web
