#include "runtime/context.hpp"

#include <fmt/format.h>

#include <utility>

namespace widegrid::runtime {
namespace {

constexpr size_t max_pipelines = 256;

}  // namespace

Context::Context(DeviceOptions chosen)
    : options(std::move(chosen)),
      device(options),
      queue(device),
      memory(device, queue, options.memory),
      staging(device, queue) {
    if (device.adapter().kind == AdapterKind::cpu) {
        note(fmt::format("{} is a CPU device, far slower than a GPU", device.adapter().name));
    }
}

std::shared_ptr<const gpu::Pipeline> Context::compile(std::string_view wgsl, std::string_view entry,
                                                      const gpu::Interface& interface) {
    std::string key = fmt::format("{}\n{}", entry, wgsl);
    if (const auto found = pipelines_.find(key); found != pipelines_.end()) return found->second;
    if (options.on_shader) options.on_shader(wgsl);
    auto pipeline = std::make_shared<const gpu::Pipeline>(device, wgsl, entry, interface);
    ++shaders;
    if (pipelines_.size() >= max_pipelines) pipelines_.clear();  // Live kernels hold their own.
    return pipelines_[std::move(key)] = pipeline;
}

const gpu::Pipeline& Context::fixed(std::string_view wgsl, std::string_view entry,
                                    const gpu::Interface& interface) {
    auto& pipeline = fixed_[entry];
    if (!pipeline) pipeline = compile(wgsl, entry, interface);
    return *pipeline;
}

void Context::note(const std::string& line) {
    if (!noted_.insert(line).second) return;
    if (options.on_note) {
        options.on_note(line);
    } else {
        fmt::print(stderr, "widegrid: {}\n", line);
    }
}

}  // namespace widegrid::runtime
