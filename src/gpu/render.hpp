// Fragment shaders, run over rectangles of a texture.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "gpu/pipeline.hpp"
#include "gpu/queue.hpp"

namespace widegrid::gpu {

struct Target {
    WGPUTextureView view = nullptr;
    WGPUTextureFormat format = WGPUTextureFormat_RGBA8Unorm;
    uint32_t width = 0;
    uint32_t height = 0;
};

/// Whether shaders write linear light to the format, rather than sRGB values. Throws InputError for a format
/// that pictures are not drawn in.
bool takes_linear_light(WGPUTextureFormat format);

class RenderPipeline {
public:
    /// The entry points are `corner`, for the three of a triangle that covers the target, and `pixel`. They
    /// only read their bindings. Throws ValidationError.
    RenderPipeline(Device& device, std::string_view wgsl, const Interface& interface,
                   WGPUTextureFormat format);

    /// Submits a pass over the rows and columns of `pixels`, after the queue's work. It is recorded apart
    /// from that, so a target that is not as described throws ValidationError and harms nothing.
    void draw(Queue& queue, const Target& target, const Region& pixels, std::span<const std::byte> uniforms,
              std::span<const Window> windows) const;

private:
    [[nodiscard]] Handle<WGPUBindGroup> bind_group(std::span<const Window> windows) const;

    Device& device_;
    Resource uniforms_;
    Handle<WGPUBindGroupLayout> layout_;
    Handle<WGPURenderPipeline> pipeline_;
};

}  // namespace widegrid::gpu
