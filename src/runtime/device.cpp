#include "widegrid/device.hpp"

#include "gpu/adapter.hpp"
#include "runtime/context.hpp"
#include "runtime/team/team.hpp"

namespace widegrid {
namespace {

runtime::Context& working_context(const Device& device) {
    return runtime::working_device(device).context();
}

}  // namespace

std::vector<AdapterInfo> adapters() {
    std::vector<AdapterInfo> infos;
    for (const gpu::Adapter& adapter : gpu::find_adapters()) infos.push_back(adapter.info);
    return infos;
}

Device::Device(const DeviceOptions& options) : context_(std::make_shared<runtime::Context>(options)) {}

const AdapterInfo& Device::adapter() const {
    return working_context(*this).device.adapter();
}

const Limits& Device::limits() const {
    return working_context(*this).limits();
}

const Features& Device::features() const {
    return working_context(*this).device.features();
}

DeviceStats Device::stats() const {
    runtime::Context& context = working_context(*this);
    const std::scoped_lock lock(context.mutex);
    return {.bytes_in_use = context.memory.in_use(),
            .bytes_kept = context.memory.kept(),
            .peak_bytes = context.memory.peak(),
            .host_bytes = context.host.in_use(),
            .shaders = context.shaders,
            .dispatches = context.queue.dispatches(),
            .submissions = context.queue.submissions()};
}

Plan Device::plan(const Shape& shape, const Type& type) const {
    runtime::Context& context = working_context(*this);
    const std::scoped_lock lock(context.mutex);
    const Form form = context.new_form(shape, type, Storage::automatic);
    Plan plan = describe(shape, form, choose_paging(fold(shape), form.needs(), limits()), limits());
    plan.reason = context.storage.reason;
    if (plan.device_bytes > context.memory.capacity())
        plan.residence = context.host.residence_for(cell_count(shape) * type.size());
    return plan;
}

void Device::sync() const {
    runtime::Context& context = working_context(*this);
    const std::scoped_lock lock(context.mutex);
    runtime::on_every_rank(*this, [&] { context.queue.finish(); });
}

void Device::trim() const {
    runtime::Context& context = working_context(*this);
    const std::scoped_lock lock(context.mutex);
    context.memory.trim();
    context.memory.forget_failures();
    context.host.trim();
}

void Device::note(const std::string& line) const {
    runtime::Context& context = working_context(*this);
    const std::scoped_lock lock(context.mutex);
    context.note(line);
}

}  // namespace widegrid
