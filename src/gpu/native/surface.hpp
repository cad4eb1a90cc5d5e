// The images of a window. wgpu-native aborts on a surface's errors, so their causes are checked first.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <variant>

#include "gpu/render.hpp"

namespace widegrid::gpu {

struct X11Window {
    void* display = nullptr;
    uint64_t window = 0;
};

struct WaylandWindow {
    void* display = nullptr;
    void* surface = nullptr;
};

using NativeWindow = std::variant<X11Window, WaylandWindow>;

class Surface {
public:
    /// `adapter` is the option that chose the device. The window must outlive this, and Vulkan must have the
    /// extension for its kind. Throws DeviceError if the device cannot draw on it.
    Surface(Device& device, Queue& queue, std::string_view adapter, const NativeWindow& window);
    Surface(const Surface&) = delete;
    Surface& operator=(const Surface&) = delete;
    ~Surface();

    /// Shows what `draw` submits. The sides are from 1 to maxTextureDimension2D. Returns false if the window
    /// had no image to give, as during a resize; try again later.
    bool present(uint32_t width, uint32_t height, const std::function<void(const Target&)>& draw);

private:
    [[nodiscard]] WGPUTextureFormat usable_format() const;
    void configure(uint32_t width, uint32_t height);

    Device& device_;
    Queue& queue_;
    Adapter adapter_;
    std::unique_ptr<WGPUSurfaceImpl, decltype(&wgpuSurfaceRelease)> surface_;
    Target configured_;  // With no view, and of no size if it must be configured again.
};

}  // namespace widegrid::gpu
