#include "gpu/queue.hpp"

#include <algorithm>
#include <bit>

#include "layout/rounding.hpp"

namespace widegrid::gpu {
namespace {

constexpr uint64_t uniform_buffer_bytes = uint64_t{128} << 10;
constexpr uint32_t max_commands = 128;
constexpr size_t max_in_flight = 8;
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

// Browsers refuse a dispatch whose writable bindings overlap, and wgpu-native does not.
void check_aliasing(const Interface& interface, std::span<const Window> windows) {
    for (size_t i = 0; i < windows.size(); ++i) {
        for (size_t j = 0; j < i; ++j) {
            const Window& a = windows[i];
            const Window& b = windows[j];
            const bool overlap =
                a.buffer == b.buffer && a.offset < b.offset + b.size && b.offset < a.offset + a.size;
            if (overlap && (interface.storage[i] != Access::read || interface.storage[j] != Access::read)) {
                throw InternalError("a dispatch binds the same bytes twice and writes them");
            }
        }
    }
}

}  // namespace

Queue::Queue(Device& device)
    : device_(device),
      max_work_(max_work_on(device.adapter().kind)),
      uniform_buffer_(device, Buffer::Use::uniform,
                      round_down(std::min(uniform_buffer_bytes, device.limits().max_buffer_size), 256)) {}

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
    const auto static_offset = [&](size_t i) { return i < pipeline.dynamic() ? 0 : windows[i].offset; };
    std::vector<uint64_t> key;
    key.reserve(1 + (3 * windows.size()));
    key.push_back(std::bit_cast<uintptr_t>(pipeline.layout()));
    for (size_t i = 0; i < windows.size(); ++i) {
        key.insert(key.end(),
                   {std::bit_cast<uintptr_t>(windows[i].buffer), static_offset(i), windows[i].size});
    }
    if (const auto found = bind_groups_.find(key); found != bind_groups_.end())
        return found->second.group.get();

    std::vector<WGPUBindGroupEntry> entries{
        {.buffer = uniform_buffer_.raw(), .size = pipeline.interface().uniform_bytes}};
    for (size_t i = 0; i < windows.size(); ++i) {
        if (windows[i].size == 0) throw InternalError("an empty binding");  // wgpu-native would abort.
        entries.push_back({.binding = static_cast<uint32_t>(i + 1),
                           .buffer = windows[i].buffer->raw(),
                           .offset = static_offset(i),
                           .size = windows[i].size});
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
    for (size_t i = 0; i < pipeline.dynamic(); ++i)
        offsets.push_back(static_cast<uint32_t>(windows[i].offset));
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
    wgpuCommandEncoderCopyBufferToBuffer(encoder(), from.buffer->raw(), from.offset, to.buffer->raw(),
                                         to.offset, from.size);
    recorded(work);
}

void Queue::clear(const Window& window) {
    const double work = work_per_byte * static_cast<double>(window.size);
    make_room(work, 0);
    wgpuCommandEncoderClearBuffer(encoder(), window.buffer->raw(), window.offset, window.size);
    recorded(work);
}

void Queue::regroup() {
    regroup_ = true;
}

void Queue::release() {
    if (work_ >= max_work_ * eager_share) flush();
}

Ticket Queue::flush() {
    if (!encoder_) return last_;
    Handle<WGPUCommandBuffer> commands;
    try {
        device_.checked([&] {
            commands.reset(wgpuCommandEncoderFinish(encoder(), nullptr));
            encoder_.reset();
            if (uniforms_.empty()) return;
            wgpuQueueWriteBuffer(device_.queue(), uniform_buffer_.raw(), 0, uniforms_.data(),
                                 uniforms_.size());
        });
    } catch (const DeviceLost&) {
        throw;
    } catch (const DeviceError& error) {
        device_.give_up(error.what());  // Calls that have returned counted on this work.
    }
    uniforms_.clear();
    work_ = 0;
    commands_ = 0;
    last_ = device_.submit(commands.get());
    ++submissions_;
    in_flight_.push_back(last_);
    if (in_flight_.size() > max_in_flight) {
        device_.wait(in_flight_.front());
        in_flight_.pop_front();
    }
    return last_;
}

void Queue::finish() {
    if (const Ticket ticket = flush(); ticket != 0) device_.wait(ticket);
    in_flight_.clear();
}

void Queue::forget_buffers() {
    flush();
    bind_groups_.clear();
}

}  // namespace widegrid::gpu
