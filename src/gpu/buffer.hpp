#pragma once

#include <cstdint>

#include "gpu/device.hpp"
#include "gpu/handle.hpp"

namespace widegrid::gpu {

class Buffer {
public:
    enum class Use : uint8_t { storage, uniform, upload, download };

    /// Starts as zeros; one for uploads starts mapped. Throws OutOfMemory.
    Buffer(Device& device, Use use, uint64_t size);
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    /// Frees the memory as soon as submitted work allows. Work that is only recorded must not use it.
    ~Buffer();

    [[nodiscard]] WGPUBuffer raw() const { return handle_.get(); }
    [[nodiscard]] uint64_t size() const { return size_; }

private:
    Handle<WGPUBuffer> handle_;
    uint64_t size_;
};

/// The bytes of a buffer that one binding shows.
struct Window {
    const Buffer* buffer = nullptr;
    uint64_t offset = 0;
    uint64_t size = 0;

    bool operator==(const Window&) const = default;
};

}  // namespace widegrid::gpu
