#include "gpu/queue.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "layout/rounding.hpp"

namespace widegrid::gpu {
namespace {

constexpr uint64_t uniform_buffer_bytes = uint64_t{128} << 10;
constexpr uint32_t max_commands = 128;
// The host runs this many full submissions ahead of the device, or more small ones: a browser takes
// milliseconds to say that one is done.
constexpr uint32_t max_in_flight = 8;
constexpr uint32_t full_load = 32;
constexpr size_t max_bind_groups = 8192;
// Work of this share of a submission is worth submitting by itself.
constexpr double eager_share = 1.0 / 32;

double max_work_on(AdapterKind kind) {
    switch (kind) {
        case AdapterKind::discrete: return 1.5e11;
        case AdapterKind::cpu: return 2e9;
        default: return 2e10;
    }
}

WGPUTexelCopyTextureInfo in_texture(const Texels& texels) {
    const WGPUExtent3D at = to_extent(texels.origin);
    return {.texture = texels.resource->texture(),
            .origin = {at.width, at.height, at.depthOrArrayLayers},
            .aspect = WGPUTextureAspect_All};
}

WGPUTexelCopyBufferInfo in_buffer(const Texels& texels, const Extent& size) {
    const bool one_row = size[0] == 1 && size[1] == 1;  // Then the stride need not be a multiple of 256.
    return {.layout = {.offset = texels.offset,
                       .bytesPerRow =
                           one_row ? WGPU_COPY_STRIDE_UNDEFINED : static_cast<uint32_t>(texels.row_bytes),
                       .rowsPerImage = static_cast<uint32_t>(size[1])},
            .buffer = texels.resource->buffer()};
}

// Browsers refuse a dispatch whose writable bindings overlap, and wgpu-native does not.
void check_aliasing(const Interface& interface, std::span<const Window> windows) {
    for (size_t i = 0; i < windows.size(); ++i) {
        for (size_t j = 0; j < i; ++j) {
            const Window& a = windows[i];
            const Window& b = windows[j];
            const bool overlap =
                a.resource == b.resource && a.offset < b.offset + b.size && b.offset < a.offset + a.size;
            if (overlap && (interface.storage[i].access != Access::read ||
                            interface.storage[j].access != Access::read)) {
                throw InternalError("a dispatch binds the same bytes twice and writes them");
            }
        }
    }
}

}  // namespace

Queue::Queue(Device& device)
    : device_(device),
      max_work_(max_work_on(device.adapter().kind)),
      uniform_buffer_(device, Resource::Use::uniform,
                      {round_down(std::min(uniform_buffer_bytes, device.limits().max_buffer_size), 256)}) {}

uint64_t Queue::max_uniform_bytes() const {
    return std::min(device_.limits().max_uniform_buffer_binding_size, uniform_buffer_.size());
}

WGPUCommandEncoder Queue::encoder() {
    if (pass_) wgpuComputePassEncoderEnd(pass_.get());
    pass_.reset();
    regroup_ = false;
    if (!encoder_) encoder_.reset(wgpuDeviceCreateCommandEncoder(device_.raw(), nullptr));
    return encoder_.get();
}

WGPUBindGroup Queue::bind_group(const Pipeline& pipeline, std::span<const Window> windows) {
    const auto static_offset = [&](size_t i) { return pipeline.is_dynamic(i) ? 0 : windows[i].offset; };
    std::vector<uint64_t> key;
    key.reserve(1 + (3 * windows.size()));
    key.push_back(std::bit_cast<uintptr_t>(pipeline.layout()));
    for (size_t i = 0; i < windows.size(); ++i) {
        key.insert(key.end(),
                   {std::bit_cast<uintptr_t>(windows[i].resource), static_offset(i), windows[i].size});
    }
    if (const auto found = bind_groups_.find(key); found != bind_groups_.end())
        return found->second.group.get();

    std::vector<WGPUBindGroupEntry> entries{
        {.buffer = uniform_buffer_.buffer(), .size = pipeline.interface().uniform_bytes}};
    for (size_t i = 0; i < windows.size(); ++i) {
        if (windows[i].size == 0) throw InternalError("an empty binding");  // wgpu-native would abort.
        entries.push_back({.binding = static_cast<uint32_t>(i + 1),
                           .buffer = windows[i].resource->buffer(),
                           .offset = static_offset(i),
                           .size = windows[i].size,
                           .textureView = windows[i].resource->view()});
    }
    const WGPUBindGroupDescriptor descriptor{
        .layout = pipeline.layout(), .entryCount = entries.size(), .entries = entries.data()};
    BindGroup made;
    device_.checked([&] { made.group.reset(wgpuDeviceCreateBindGroup(device_.raw(), &descriptor)); });
    wgpuBindGroupLayoutAddRef(pipeline.layout());
    made.layout.reset(pipeline.layout());
    if (bind_groups_.size() >= max_bind_groups) bind_groups_.clear();
    return bind_groups_.emplace(std::move(key), std::move(made)).first->second.group.get();
}

void Queue::make_room(double work, uint64_t uniform_bytes) {
    device_.throw_if_failed();
    if (work_ + work > max_work_ || uniforms_.size() + uniform_bytes > uniform_buffer_.size()) flush();
}

void Queue::recorded(double work) {
    work_ += work;
    if (++commands_ >= max_commands) flush();
}

void Queue::dispatch(const Pipeline& pipeline, std::span<const std::byte> uniforms,
                     std::span<const Window> windows, const std::array<uint32_t, 3>& groups, double work) {
    check_aliasing(pipeline.interface(), windows);
    const uint64_t slot =
        round_up(pipeline.interface().uniform_bytes, device_.limits().min_uniform_buffer_offset_alignment);
    make_room(work, slot);
    WGPUBindGroup group = bind_group(pipeline, windows);

    std::vector<uint32_t> offsets{static_cast<uint32_t>(uniforms_.size())};
    for (size_t i = 0; i < windows.size(); ++i) {
        if (pipeline.is_dynamic(i)) offsets.push_back(static_cast<uint32_t>(windows[i].offset));
    }
    uniforms_.insert(uniforms_.end(), uniforms.begin(), uniforms.end());
    uniforms_.resize(offsets.front() + slot);

    if (!pass_ || regroup_) {
        WGPUCommandEncoder commands = encoder();
        pass_.reset(wgpuCommandEncoderBeginComputePass(commands, nullptr));
    }
    wgpuComputePassEncoderSetPipeline(pass_.get(), pipeline.raw());
    wgpuComputePassEncoderSetBindGroup(pass_.get(), 0, group, offsets.size(), offsets.data());
    wgpuComputePassEncoderDispatchWorkgroups(pass_.get(), groups[0], groups[1], groups[2]);
    ++dispatches_;
    recorded(work);
}

void Queue::copy(const Window& from, const Window& to) {
    const double work = 2 * work_per_byte * static_cast<double>(from.size);
    make_room(work, 0);
    wgpuCommandEncoderCopyBufferToBuffer(encoder(), from.resource->buffer(), from.offset,
                                         to.resource->buffer(), to.offset, from.size);
    recorded(work);
}

void Queue::copy(const Texels& from, const Texels& to, const Extent& size) {
    const bool from_texture = from.resource->texture() != nullptr;
    const TexelFormat& format = *(from_texture ? from : to).resource->dimensions().format;
    const double work = 2 * work_per_byte * static_cast<double>(volume(size)) * format.bytes;
    make_room(work, 0);
    const WGPUExtent3D extent = to_extent(size);
    if (!from_texture) {
        const auto [source, target] = std::pair(in_buffer(from, size), in_texture(to));
        wgpuCommandEncoderCopyBufferToTexture(encoder(), &source, &target, &extent);
    } else if (to.resource->texture() == nullptr) {
        const auto [source, target] = std::pair(in_texture(from), in_buffer(to, size));
        wgpuCommandEncoderCopyTextureToBuffer(encoder(), &source, &target, &extent);
    } else {
        const auto [source, target] = std::pair(in_texture(from), in_texture(to));
        wgpuCommandEncoderCopyTextureToTexture(encoder(), &source, &target, &extent);
    }
    recorded(work);
}

void Queue::clear(const Window& window) {
    const double work = work_per_byte * static_cast<double>(window.size);
    make_room(work, 0);
    wgpuCommandEncoderClearBuffer(encoder(), window.resource->buffer(), window.offset, window.size);
    recorded(work);
}

void Queue::regroup() {
    regroup_ = true;
}

void Queue::release() {
    // The owner of an adopted device may submit next, and expects our work to come first.
    if (work_ >= max_work_ * eager_share || device_.adopted()) flush();
}

Ticket Queue::flush() {
    if (!encoder_) return last_;
    Handle<WGPUCommandBuffer> commands;
    device_.watched([&] {
        commands.reset(wgpuCommandEncoderFinish(encoder(), nullptr));
        encoder_.reset();
        if (uniforms_.empty()) return;
        wgpuQueueWriteBuffer(device_.queue(), uniform_buffer_.buffer(), 0, uniforms_.data(),
                             uniforms_.size());
    });
    const double share =
        std::max(work_ / (max_work_ * eager_share), static_cast<double>(commands_) / max_commands);
    uniforms_.clear();
    work_ = 0;
    commands_ = 0;
    send(commands.get(), std::max(static_cast<uint32_t>(std::min(share, 1.0) * full_load), 1U));
    return last_;
}

void Queue::submit(WGPUCommandBuffer commands) {
    flush();
    send(commands, full_load);
}

void Queue::send(WGPUCommandBuffer commands, uint32_t load) {
    last_ = device_.submit(commands);
    ++submissions_;
    in_flight_.push_back({last_, load});
    load_ += load;
    while (load_ > max_in_flight * full_load) {
        device_.wait(in_flight_.front().ticket);
        load_ -= in_flight_.front().load;
        in_flight_.pop_front();
    }
}

void Queue::finish() {
    if (const Ticket ticket = flush(); ticket != 0) device_.wait(ticket);
    in_flight_.clear();
    load_ = 0;
}

void Queue::drop_bind_groups() {
    bind_groups_.clear();
}

}  // namespace widegrid::gpu
