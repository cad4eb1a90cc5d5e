// Buffers and textures.
#pragma once

#include <cstdint>

#include "gpu/device.hpp"
#include "gpu/handle.hpp"
#include "layout/region.hpp"
#include "layout/texel_formats.hpp"

namespace widegrid::gpu {

/// A buffer of `bytes` or, given a format, a 2-D array texture.
struct Dimensions {
    uint64_t bytes = 0;
    const TexelFormat* format = nullptr;
    Extent texels{};     ///< Layers, rows and texels of a row.
    bool drawn = false;  ///< A texture of one layer that render passes write, and shaders do not bind.

    static Dimensions texture(const TexelFormat& format, const Extent& texels) {
        return {static_cast<uint64_t>(volume(texels)) * format.bytes, &format, texels};
    }
    bool operator==(const Dimensions&) const = default;
};

class Resource {
public:
    enum class Use : uint8_t { storage, uniform, upload, download };

    /// Starts as zeros; a buffer for uploads starts mapped. Throws OutOfMemory.
    Resource(Device& device, Use use, const Dimensions& dimensions);
    /// A caller's, which stays alive as long as this does and is never destroyed here. Throws InputError if
    /// it cannot serve as storage.
    Resource(Device& device, WGPUBuffer buffer);
    Resource(Device& device, WGPUTexture texture);
    Resource(const Resource&) = delete;
    Resource& operator=(const Resource&) = delete;
    /// Frees the memory as soon as submitted work allows. Work that is only recorded must not use it.
    ~Resource();

    [[nodiscard]] const Dimensions& dimensions() const { return dimensions_; }
    [[nodiscard]] uint64_t size() const { return dimensions_.bytes; }
    [[nodiscard]] bool borrowed() const { return borrowed_; }
    [[nodiscard]] WGPUBuffer buffer() const { return buffer_.get(); }
    [[nodiscard]] WGPUTexture texture() const { return texture_.get(); }
    [[nodiscard]] WGPUTextureView view() const { return view_.get(); }

private:
    void make_view();

    Dimensions dimensions_;
    bool borrowed_ = false;
    Handle<WGPUBuffer> buffer_;
    Handle<WGPUTexture> texture_;
    Handle<WGPUTextureView> view_;
};

/// What one binding shows: some bytes of a buffer, or a whole texture.
struct Window {
    const Resource* resource = nullptr;
    uint64_t offset = 0;
    uint64_t size = 0;

    bool operator==(const Window&) const = default;
};

}  // namespace widegrid::gpu
