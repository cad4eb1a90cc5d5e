#include "runtime/context.hpp"

#include <fmt/format.h>

#include <utility>

#include "gpu/texel_support.hpp"

namespace widegrid::runtime {
namespace {

constexpr size_t max_pipelines = 512;

}  // namespace

Context::Context(DeviceOptions chosen)
    : options(std::move(chosen)),
      device(options),
      budgets(budgets_for(options, device.adapter())),
      queue(device),
      memory(device, queue, budgets.device),
      staging(device, queue, budgets.parcel),
      storage(choose_storage(options, device.adapter())),
      host(budgets.host, options.scratch) {
    if (device.adapter().kind == AdapterKind::cpu) {
        note(fmt::format("{} is a CPU device, far slower than a GPU", device.adapter().name));
    }
}

Context::Context(DeviceOptions chosen, WGPUDevice adopted, WGPUAdapter adapter)
    : options(std::move(chosen)),
      device(options, adopted, adapter),
      budgets(budgets_for(options, device.adapter())),
      queue(device),
      memory(device, queue, budgets.device),
      staging(device, queue, budgets.parcel),
      storage(choose_storage(options, device.adapter())),
      host(budgets.host, options.scratch) {}

TexelSupport Context::texel_support(const TexelFormat& format) {
    if (!device.features().texel_formats)
        return guaranteed_support(format, options.limits == LimitSet::compat);
    const auto known = texel_support_.find(&format);
    if (known != texel_support_.end()) return known->second;
    return texel_support_.emplace(&format, gpu::probe_texel_support(device, format)).first->second;
}

Form Context::new_form(const Shape& shape, const Type& type, Storage wanted) {
    return choose_form(shape, type, limits(), wanted == Storage::automatic ? storage.storage : wanted,
                       [&](const TexelFormat& format) { return texel_support(format); });
}

Form Context::folded(const Form& form) {
    Form result = new_form({}, form.type, Storage::texture);
    if (result.planes == form.planes) return result;
    // The padded cells of a caller's buffer stay whole, as raw words.
    result = form;
    result.medium = Medium::folded;
    result.format = find_texel_format(Scalar::u32, 4);
    result.read_write = false;
    return result;
}

std::shared_ptr<const gpu::Pipeline> Context::compile(std::string_view wgsl, std::string_view entry,
                                                      const gpu::Interface& interface) {
    return compiled(fmt::format("{}\n{}", entry, wgsl), [&] {
        if (options.on_shader) options.on_shader(wgsl);
        auto pipeline = std::make_shared<const gpu::Pipeline>(device, wgsl, entry, interface);
        ++shaders;
        return pipeline;
    });
}

std::shared_ptr<const gpu::Pipeline> Context::compiled(
    const std::string& key, const std::function<std::shared_ptr<const gpu::Pipeline>()>& make) {
    if (const auto found = pipelines_.find(key); found != pipelines_.end()) return found->second;
    const std::shared_ptr<const gpu::Pipeline> pipeline = make();
    if (pipelines_.size() >= max_pipelines) pipelines_.clear();  // Live kernels hold their own.
    return pipelines_[key] = pipeline;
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
