#include "widegrid/device.hpp"

#include "gpu/adapter.hpp"
#include "runtime/context.hpp"

namespace widegrid {

std::vector<AdapterInfo> adapters() {
    std::vector<AdapterInfo> infos;
    for (const gpu::Adapter& adapter : gpu::find_adapters()) infos.push_back(adapter.info);
    return infos;
}

Device::Device(const DeviceOptions& options) : context_(std::make_shared<runtime::Context>(options)) {}

const AdapterInfo& Device::adapter() const {
    return context_->device.adapter();
}

const Limits& Device::limits() const {
    return context_->limits();
}

const Features& Device::features() const {
    return context_->device.features();
}

DeviceStats Device::stats() const {
    const std::scoped_lock lock(context_->mutex);
    return {.bytes_in_use = context_->memory.in_use(),
            .bytes_kept = context_->memory.kept(),
            .peak_bytes = context_->memory.peak(),
            .host_bytes = context_->host.in_use(),
            .shaders = context_->shaders,
            .dispatches = context_->queue.dispatches(),
            .submissions = context_->queue.submissions()};
}

Plan Device::plan(const Shape& shape, const Type& type) const {
    const std::scoped_lock lock(context_->mutex);
    const Form form = context_->new_form(shape, type, Storage::automatic);
    Plan plan = describe(shape, form, choose_paging(fold(shape), form.needs(), limits()), limits());
    plan.reason = context_->storage.reason;
    if (plan.device_bytes > context_->memory.capacity())
        plan.residence = context_->host.residence_for(cell_count(shape) * type.size());
    return plan;
}

void Device::sync() const {
    const std::scoped_lock lock(context_->mutex);
    context_->queue.finish();
}

void Device::trim() const {
    const std::scoped_lock lock(context_->mutex);
    context_->memory.trim();
    context_->memory.forget_failures();
    context_->host.trim();
}

void Device::note(const std::string& line) const {
    const std::scoped_lock lock(context_->mutex);
    context_->note(line);
}

}  // namespace widegrid
