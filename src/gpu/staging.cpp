#include "gpu/staging.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "layout/paging.hpp"

namespace widegrid::gpu {
namespace {

constexpr uint64_t smallest_slot = uint64_t{64} << 10;

}  // namespace

Staging::Staging(Device& device, Queue& queue, uint64_t max_bytes)
    : device_(device), queue_(queue), max_bytes_(std::min(max_bytes, max_page_bytes(device.limits()))) {}

void Staging::reserve(Slot& slot, Resource::Use use, uint64_t bytes) {
    if (slot.buffer && slot.buffer->size() >= bytes) return;
    slot.buffer.reset();
    slot.buffer = std::make_unique<Resource>(
        device_, use,
        Dimensions{std::max(bytes, std::min(std::bit_ceil(std::max(bytes, smallest_slot)), max_bytes()))});
}

void Staging::request_map(Slot& slot, WGPUMapMode mode, uint64_t bytes) {
    slot.mapping = device_.map(slot.buffer->buffer(), mode, bytes, queue_.flush());
}

void Staging::await_map(Slot& slot) {
    if (slot.mapping) device_.wait(std::exchange(slot.mapping, nullptr));
}

void Staging::upload(uint64_t bytes, const Fill& fill, const Record& record) {
    Slot& slot = up_.advance();
    await_map(slot);
    reserve(slot, Resource::Use::upload, bytes);
    fill({static_cast<std::byte*>(wgpuBufferGetMappedRange(slot.buffer->buffer(), 0, bytes)),
          static_cast<size_t>(bytes)});
    wgpuBufferUnmap(slot.buffer->buffer());
    try {
        record({slot.buffer.get(), 0, bytes});
    } catch (...) {
        // The next upload expects a mapped buffer, and wgpu-native would abort without one.
        request_map(slot, WGPUMapMode_Write, slot.buffer->size());
        throw;
    }
    request_map(slot, WGPUMapMode_Write, slot.buffer->size());
}

void Staging::empty(Slot& slot) {
    if (!slot.mapping) return;
    await_map(slot);
    const auto unmap = [](WGPUBuffer buffer) { wgpuBufferUnmap(buffer); };
    const std::unique_ptr<WGPUBufferImpl, decltype(unmap)> mapped(slot.buffer->buffer());
    if (const Drain drain = std::exchange(slot.drain, nullptr)) {
        drain({static_cast<const std::byte*>(wgpuBufferGetConstMappedRange(mapped.get(), 0, slot.bytes)),
               static_cast<size_t>(slot.bytes)});
    }
}

void Staging::download(uint64_t bytes, const Record& record, Drain drain) {
    Slot& slot = down_.advance();
    empty(slot);
    reserve(slot, Resource::Use::download, bytes);
    record({slot.buffer.get(), 0, bytes});
    request_map(slot, WGPUMapMode_Read, bytes);
    slot.bytes = bytes;
    slot.drain = std::move(drain);
}

void Staging::finish_downloads() {
    try {
        for (size_t i = 0; i < down_.slots.size(); ++i) empty(down_.advance());
    } catch (...) {
        cancel_downloads();
        throw;
    }
    down_.next = 0;  // Small reads then need only one slot.
}

void Staging::cancel_downloads() {
    for (Slot& slot : down_.slots) slot.drain = nullptr;
}

}  // namespace widegrid::gpu
