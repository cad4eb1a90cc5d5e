// A plain WebGPU program's device and helpers. It knows nothing of widegrid.
#pragma once

#include <webgpu.h>
#include <wgpu.h>

#include <cstdint>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

inline void require(bool condition, const std::string& what) {
    if (!condition) throw std::runtime_error("expected " + what);
}

// wgpu-native answers requests before it returns.
struct Program {
    Owned<WGPUInstanceImpl> instance{wgpuCreateInstance(nullptr), wgpuInstanceRelease};
    Owned<WGPUAdapterImpl> adapter{nullptr, wgpuAdapterRelease};
    Owned<WGPUDeviceImpl> device{nullptr, wgpuDeviceRelease};
    Owned<WGPUQueueImpl> queue{nullptr, wgpuQueueRelease};

    Program() {
        const auto keep = [](auto, auto handle, WGPUStringView, void* owner, void*) {
            static_cast<Owned<std::remove_pointer_t<decltype(handle)>>*>(owner)->reset(handle);
        };
        constexpr WGPUCallbackMode mode = WGPUCallbackMode_AllowSpontaneous;
        wgpuInstanceRequestAdapter(instance.get(), nullptr,
                                   {.mode = mode, .callback = keep, .userdata1 = &adapter});
        require(adapter != nullptr, "an adapter");
        wgpuAdapterRequestDevice(adapter.get(), nullptr,
                                 {.mode = mode, .callback = keep, .userdata1 = &device});
        require(device != nullptr, "a device");
        queue.reset(wgpuDeviceGetQueue(device.get()));
    }

    [[nodiscard]] Owned<WGPUBufferImpl> make_buffer(uint64_t size, WGPUBufferUsage usage) const {
        const WGPUBufferDescriptor descriptor{.usage = usage, .size = size};
        return {wgpuDeviceCreateBuffer(device.get(), &descriptor), wgpuBufferRelease};
    }

    /// `copy` encodes the command that fills a buffer with `count` values.
    template <class T, class Copy>
    [[nodiscard]] std::vector<T> read_back(size_t count, const Copy& copy) const {
        const size_t size = count * sizeof(T);
        const auto staging = make_buffer(size, WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst);
        const Owned<WGPUCommandEncoderImpl> encoder(wgpuDeviceCreateCommandEncoder(device.get(), nullptr),
                                                    wgpuCommandEncoderRelease);
        copy(encoder.get(), staging.get());
        WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder.get(), nullptr);
        wgpuQueueSubmit(queue.get(), 1, &commands);
        wgpuCommandBufferRelease(commands);

        bool mapped = false;
        const auto done = [](WGPUMapAsyncStatus status, WGPUStringView, void* result, void*) {
            *static_cast<bool*>(result) = status == WGPUMapAsyncStatus_Success;
        };
        wgpuBufferMapAsync(
            staging.get(), WGPUMapMode_Read, 0, size,
            {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = done, .userdata1 = &mapped});
        wgpuDevicePoll(device.get(), 1, nullptr);
        require(mapped, "a mapped buffer");
        std::vector<T> values(count);
        std::memcpy(values.data(), wgpuBufferGetConstMappedRange(staging.get(), 0, size), size);
        wgpuBufferUnmap(staging.get());
        return values;
    }

    template <class T>
    [[nodiscard]] std::vector<T> read_buffer(WGPUBuffer buffer, uint64_t offset, size_t count) const {
        return read_back<T>(count, [&](WGPUCommandEncoder encoder, WGPUBuffer staging) {
            wgpuCommandEncoderCopyBufferToBuffer(encoder, buffer, offset, staging, 0, count * sizeof(T));
        });
    }
};
