// The current webgpu.h, as far as widegrid uses it, over the older one of Emscripten's -sUSE_WEBGPU; and the
// way between that binding's handles and JavaScript's objects. Nothing else knows which binding is in use.
#pragma once

#include <emscripten/val.h>
#include <webgpu/webgpu.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

#define WGPU_STRLEN SIZE_MAX

/// The older header takes C strings, so a NUL must follow the text.
struct WGPUStringView {
    const char* data;
    size_t length;

    operator const char*() const { return data; }  // NOLINT(google-explicit-constructor)
};

using WGPUShaderSourceWGSL = WGPUShaderModuleWGSLDescriptor;
using WGPUTexelCopyBufferInfo = WGPUImageCopyBuffer;
using WGPUTexelCopyBufferLayout = WGPUTextureDataLayout;
using WGPUTexelCopyTextureInfo = WGPUImageCopyTexture;
#define WGPUSType_ShaderSourceWGSL WGPUSType_ShaderModuleWGSLDescriptor

// The current header gives these names to sets of flags, and the older one to single flags.
#define WGPUBufferUsage WGPUBufferUsageFlags
#define WGPUTextureUsage WGPUTextureUsageFlags
#define WGPUMapMode WGPUMapModeFlags

#define wgpuBindGroupLayoutAddRef wgpuBindGroupLayoutReference
#define wgpuBufferAddRef wgpuBufferReference
#define wgpuDeviceAddRef wgpuDeviceReference
#define wgpuTextureAddRef wgpuTextureReference

namespace widegrid::gpu {

/// The binding's table of the objects of one kind.
template <class Raw>
emscripten::val table_of() {
    const char* name = std::is_same_v<Raw, WGPUAdapter>           ? "mgrAdapter"
                       : std::is_same_v<Raw, WGPUBuffer>          ? "mgrBuffer"
                       : std::is_same_v<Raw, WGPUComputePipeline> ? "mgrComputePipeline"
                       : std::is_same_v<Raw, WGPUDevice>          ? "mgrDevice"
                       : std::is_same_v<Raw, WGPUPipelineLayout>  ? "mgrPipelineLayout"
                       : std::is_same_v<Raw, WGPUQueue>           ? "mgrQueue"
                       : std::is_same_v<Raw, WGPUShaderModule>    ? "mgrShaderModule"
                       : std::is_same_v<Raw, WGPUTexture>         ? "mgrTexture"
                       : std::is_same_v<Raw, WGPUTextureView>     ? "mgrTextureView"
                                                                  : nullptr;
    return emscripten::val::module_property("WebGPU")[name];
}

template <class Raw>
emscripten::val to_js(Raw handle) {
    return table_of<Raw>().template call<emscripten::val>("get", reinterpret_cast<uintptr_t>(handle));
}

/// A new handle, which the caller releases.
template <class Raw>
Raw from_js(const emscripten::val& object) {
    emscripten::val entry = emscripten::val::object();
    if constexpr (std::is_same_v<Raw, WGPUDevice>)
        entry.set("queueId", reinterpret_cast<uintptr_t>(from_js<WGPUQueue>(object["queue"])));
    // Without this, the binding takes a buffer to be unmapped.
    if constexpr (std::is_same_v<Raw, WGPUBuffer>) entry.set("onUnmap", emscripten::val::array());
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<Raw>(table_of<Raw>().template call<uintptr_t>("create", object, entry));
}

/// Maps the start of a buffer, and calls `done` with whether that was granted.
inline void map_async(WGPUBuffer buffer, WGPUMapMode mode, size_t bytes, const emscripten::val& done) {
    const auto callback = [](WGPUBufferMapAsyncStatus status, void* target) {
        const std::unique_ptr<emscripten::val> function(static_cast<emscripten::val*>(target));
        (*function)(status == WGPUBufferMapAsyncStatus_Success);
    };
    wgpuBufferMapAsync(buffer, mode, 0, bytes, callback, new emscripten::val(done));
}

}  // namespace widegrid::gpu
