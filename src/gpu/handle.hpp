// Owning references to WebGPU objects.
#pragma once

#include <webgpu.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

namespace widegrid::gpu {

struct Release {
    void operator()(WGPUAdapter object) const { wgpuAdapterRelease(object); }
    void operator()(WGPUBindGroup object) const { wgpuBindGroupRelease(object); }
    void operator()(WGPUBindGroupLayout object) const { wgpuBindGroupLayoutRelease(object); }
    void operator()(WGPUBuffer object) const { wgpuBufferRelease(object); }
    void operator()(WGPUCommandBuffer object) const { wgpuCommandBufferRelease(object); }
    void operator()(WGPUCommandEncoder object) const { wgpuCommandEncoderRelease(object); }
    void operator()(WGPUComputePassEncoder object) const { wgpuComputePassEncoderRelease(object); }
    void operator()(WGPUComputePipeline object) const { wgpuComputePipelineRelease(object); }
    void operator()(WGPUDevice object) const { wgpuDeviceRelease(object); }
    void operator()(WGPUInstance object) const { wgpuInstanceRelease(object); }
    void operator()(WGPUPipelineLayout object) const { wgpuPipelineLayoutRelease(object); }
    void operator()(WGPUQueue object) const { wgpuQueueRelease(object); }
    void operator()(WGPURenderPassEncoder object) const { wgpuRenderPassEncoderRelease(object); }
    void operator()(WGPURenderPipeline object) const { wgpuRenderPipelineRelease(object); }
    void operator()(WGPUShaderModule object) const { wgpuShaderModuleRelease(object); }
    void operator()(WGPUTexture object) const { wgpuTextureRelease(object); }
    void operator()(WGPUTextureView object) const { wgpuTextureViewRelease(object); }
};

template <class Raw>
using Handle = std::unique_ptr<std::remove_pointer_t<Raw>, Release>;

inline WGPUStringView view(std::string_view text) {
    return {text.data(), text.size()};
}

inline std::string text_of(WGPUStringView view) {
    if (view.data == nullptr) return {};
    return view.length == WGPU_STRLEN ? std::string(view.data) : std::string(view.data, view.length);
}

}  // namespace widegrid::gpu
