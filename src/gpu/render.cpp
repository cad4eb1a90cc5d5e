#include "gpu/render.hpp"

#include <vector>

#include "gpu/shader_module.hpp"

namespace widegrid::gpu {

bool takes_linear_light(WGPUTextureFormat format) {
    switch (format) {
        case WGPUTextureFormat_RGBA8Unorm:
        case WGPUTextureFormat_BGRA8Unorm: return false;
        case WGPUTextureFormat_RGBA8UnormSrgb:
        case WGPUTextureFormat_BGRA8UnormSrgb:
        case WGPUTextureFormat_RGBA16Float: return true;
        default:
            throw InputError(
                "the target's format must be rgba8unorm, bgra8unorm, their srgb forms or rgba16float");
    }
}

RenderPipeline::RenderPipeline(Device& device, std::string_view wgsl, const Interface& interface,
                               WGPUTextureFormat format)
    : device_(device), uniforms_(device, Resource::Use::uniform, {interface.uniform_bytes}) {
    std::vector<WGPUBindGroupLayoutEntry> entries{{.buffer = {.type = WGPUBufferBindingType_Uniform}}};
    for (const Slot& slot : interface.storage) {
        const WGPUBindGroupLayoutEntry buffer{.buffer = {.type = WGPUBufferBindingType_ReadOnlyStorage}};
        entries.push_back(slot.format != nullptr ? texture_entry(*slot.format, Access::read) : buffer);
    }
    for (uint32_t binding = 0; WGPUBindGroupLayoutEntry& entry : entries) {
        entry.binding = binding++;
        entry.visibility = WGPUShaderStage_Fragment;
    }

    const Handle<WGPUShaderModule> module = create_shader_module(device, std::string(wgsl));
    device.checked([&] {
        const WGPUBindGroupLayoutDescriptor group{.entryCount = entries.size(), .entries = entries.data()};
        layout_.reset(wgpuDeviceCreateBindGroupLayout(device.raw(), &group));
        WGPUBindGroupLayout only = layout_.get();
        const WGPUPipelineLayoutDescriptor groups{.bindGroupLayoutCount = 1, .bindGroupLayouts = &only};
        const Handle<WGPUPipelineLayout> all(wgpuDeviceCreatePipelineLayout(device.raw(), &groups));
        const WGPUColorTargetState colour{.format = format, .writeMask = WGPUColorWriteMask_All};
        const WGPUFragmentState fragment{
            .module = module.get(), .entryPoint = view("pixel"), .targetCount = 1, .targets = &colour};
        const WGPURenderPipelineDescriptor descriptor{
            .layout = all.get(),
            .vertex = {.module = module.get(), .entryPoint = view("corner")},
            .primitive = {.topology = WGPUPrimitiveTopology_TriangleList,
                          .frontFace = WGPUFrontFace_CCW,
                          .cullMode = WGPUCullMode_None},
            .multisample = {.count = 1, .mask = ~0U},
            .fragment = &fragment};
        pipeline_.reset(wgpuDeviceCreateRenderPipeline(device.raw(), &descriptor));
    });
}

Handle<WGPUBindGroup> RenderPipeline::bind_group(std::span<const Window> windows) const {
    std::vector<WGPUBindGroupEntry> entries{{.buffer = uniforms_.buffer(), .size = uniforms_.size()}};
    for (const Window& window : windows) {
        if (window.size == 0) throw InternalError("an empty binding");  // wgpu-native would abort.
        entries.push_back({.binding = static_cast<uint32_t>(entries.size()),
                           .buffer = window.resource->buffer(),
                           .offset = window.offset,
                           .size = window.size,
                           .textureView = window.resource->view()});
    }
    const WGPUBindGroupDescriptor descriptor{
        .layout = layout_.get(), .entryCount = entries.size(), .entries = entries.data()};
    return Handle<WGPUBindGroup>(wgpuDeviceCreateBindGroup(device_.raw(), &descriptor));
}

void RenderPipeline::draw(Queue& queue, const Target& target, const Region& pixels,
                          std::span<const std::byte> uniforms, std::span<const Window> windows) const {
    const WGPUExtent3D corner = to_extent(pixels.low);
    const WGPUExtent3D size = to_extent(pixels.size());
    const bool whole = size.width == target.width && size.height == target.height;
    Handle<WGPUCommandBuffer> commands;
    device_.checked([&] {
        const Handle<WGPUBindGroup> group = bind_group(windows);
        const Handle<WGPUCommandEncoder> encoder(wgpuDeviceCreateCommandEncoder(device_.raw(), nullptr));
        const WGPURenderPassColorAttachment attachment{.view = target.view,
                                                       .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                       .loadOp = whole ? WGPULoadOp_Clear : WGPULoadOp_Load,
                                                       .storeOp = WGPUStoreOp_Store};
        const WGPURenderPassDescriptor descriptor{.colorAttachmentCount = 1, .colorAttachments = &attachment};
        const Handle<WGPURenderPassEncoder> pass(
            wgpuCommandEncoderBeginRenderPass(encoder.get(), &descriptor));
        // The first of these refuses a view that is too small, before any of it is drawn.
        wgpuRenderPassEncoderSetScissorRect(pass.get(), 0, 0, target.width, target.height);
        wgpuRenderPassEncoderSetScissorRect(pass.get(), corner.width, corner.height, size.width, size.height);
        wgpuRenderPassEncoderSetPipeline(pass.get(), pipeline_.get());
        wgpuRenderPassEncoderSetBindGroup(pass.get(), 0, group.get(), 0, nullptr);
        wgpuRenderPassEncoderDraw(pass.get(), 3, 1, 0, 0);
        wgpuRenderPassEncoderEnd(pass.get());
        commands.reset(wgpuCommandEncoderFinish(encoder.get(), nullptr));
        wgpuQueueWriteBuffer(device_.queue(), uniforms_.buffer(), 0, uniforms.data(), uniforms.size());
    });
    queue.submit(commands.get());
}

}  // namespace widegrid::gpu
