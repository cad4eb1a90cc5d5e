#include <array>

#include "commands.hpp"
#include "gpu/handle.hpp"
#include "widegrid/webgpu.hpp"

namespace widegrid::web {
namespace {

uint64_t bytes_of(const Js& js) {
    return js.raw().isString() ? parse_bytes(js.as<std::string>()) : js.as<uint64_t>();
}

val to_js(const Limits& limits) {
    val result = val::object();
    for (const LimitName& limit : limit_names())
        result.set(std::string(limit.name), Out(limits.*limit.member).raw());
    return result;
}

Device open_device(const Js& call) {
    DeviceOptions chosen;
    Options options(call["options"]);
    options["limits"].into(chosen.limits);
    options["limit"].into(chosen.limit);
    options["storage"].into(chosen.storage);
    if (const Js memory = options["memory"]; memory.given()) chosen.memory = bytes_of(memory);
    options["onNote"];
    chosen.on_note = [note = call["note"].raw()](std::string_view line) { note(std::string(line)); };
    const Js gpu = options["gpu"];
    options.done();
    if (!gpu.given()) return Device(chosen);
    if (!gpu["createBuffer"].given()) gpu.refuse("a GPUDevice");
    const gpu::Handle<WGPUDevice> handle(gpu::from_js<WGPUDevice>(gpu.raw()));
    return adopt(handle.get(), nullptr, chosen);
}

val open(const Js& call) {
    const Device device = open_device(call);
    const AdapterInfo& adapter = device.adapter();
    return object({{"handle", hold("device", device, std::make_shared<Device>(device))},
                   {"gpu", gpu::to_js(handle_of(device))},
                   {"limits", to_js(device.limits())},
                   {"adapter", object({{"name", adapter.name},
                                       {"description", adapter.driver},
                                       {"kind", to_string(adapter.kind)},
                                       {"subgroups", adapter.features.subgroups},
                                       {"limits", to_js(adapter.limits)}})}});
}

val release_handle(const Js& call) {
    release(call["handle"].as<uint32_t>());
    return {};
}

val sync(const Js& call) {
    device_of(call["device"]).sync();
    return {};
}

val trim(const Js& call) {
    device_of(call["device"]).trim();
    return {};
}

val stats(const Js& call) {
    const DeviceStats now = device_of(call["device"]).stats();
    return object({{"bytesInUse", now.bytes_in_use},
                   {"bytesKept", now.bytes_kept},
                   {"peakBytes", now.peak_bytes},
                   {"shaders", now.shaders},
                   {"dispatches", now.dispatches},
                   {"submissions", now.submissions}});
}

val plan_new(const Js& call) {
    return web::to_js(device_of(call["device"]).plan(call["shape"].as<Shape>(), call["type"].as<Type>()));
}

constexpr auto commands = std::to_array<Command>({
    {"open", open},
    {"release", release_handle},
    {"sync", sync},
    {"trim", trim},
    {"stats", stats},
    {"planNew", plan_new},
});

}  // namespace

val to_js(const Plan& plan) {
    return object({{"residence", plan.residence == Residence::device ? "device" : "host"},
                   {"storage", enum_name(plan.storage)},
                   {"format", plan.format},
                   {"pageShape", plan.page_shape},
                   {"pages", plan.pages},
                   {"pageBytes", plan.page_bytes},
                   {"deviceBytes", plan.device_bytes},
                   {"limit", plan.limit},
                   {"limitValue", plan.limit_value}});
}

Commands device_commands() {
    return commands;
}

}  // namespace widegrid::web
