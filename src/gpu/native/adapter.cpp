#include "gpu/adapter.hpp"

#include <wgpu.h>

#include <algorithm>
#include <cstring>

#include "gpu/native/instance.hpp"
#include "gpu/native/request.hpp"

namespace widegrid::gpu {
namespace {

template <class Visit>
void pair_limits(Limits& ours, WGPULimits& theirs, const Visit& visit) {
    visit(ours.max_storage_buffer_binding_size, theirs.maxStorageBufferBindingSize);
    visit(ours.max_buffer_size, theirs.maxBufferSize);
    visit(ours.max_storage_buffers_per_shader_stage, theirs.maxStorageBuffersPerShaderStage);
    visit(ours.max_dynamic_storage_buffers_per_pipeline_layout,
          theirs.maxDynamicStorageBuffersPerPipelineLayout);
    visit(ours.max_storage_textures_per_shader_stage, theirs.maxStorageTexturesPerShaderStage);
    visit(ours.max_sampled_textures_per_shader_stage, theirs.maxSampledTexturesPerShaderStage);
    visit(ours.max_uniform_buffer_binding_size, theirs.maxUniformBufferBindingSize);
    visit(ours.max_texture_dimension_2d, theirs.maxTextureDimension2D);
    visit(ours.max_texture_array_layers, theirs.maxTextureArrayLayers);
    visit(ours.max_compute_workgroups_per_dimension, theirs.maxComputeWorkgroupsPerDimension);
    visit(ours.max_compute_workgroup_storage_size, theirs.maxComputeWorkgroupStorageSize);
    visit(ours.max_compute_invocations_per_workgroup, theirs.maxComputeInvocationsPerWorkgroup);
    visit(ours.max_compute_workgroup_size_x, theirs.maxComputeWorkgroupSizeX);
    visit(ours.min_storage_buffer_offset_alignment, theirs.minStorageBufferOffsetAlignment);
    visit(ours.min_uniform_buffer_offset_alignment, theirs.minUniformBufferOffsetAlignment);
}

WGPUFeatureName native(WGPUNativeFeature feature) {
    return static_cast<WGPUFeatureName>(feature);
}

AdapterKind kind_of(WGPUAdapterType type) {
    switch (type) {
        case WGPUAdapterType_DiscreteGPU: return AdapterKind::discrete;
        case WGPUAdapterType_IntegratedGPU: return AdapterKind::integrated;
        case WGPUAdapterType_CPU: return AdapterKind::cpu;
        default: return AdapterKind::other;
    }
}

const char* name_of(WGPUBackendType backend) {
    switch (backend) {
        case WGPUBackendType_Vulkan: return "Vulkan";
        case WGPUBackendType_Metal: return "Metal";
        case WGPUBackendType_D3D12: return "D3D12";
        default: return "other";
    }
}

template <class Has>
Features features_of(const Has& has) {
    return {.subgroups = has(WGPUNativeFeature_Subgroup),
            .texel_formats = has(WGPUNativeFeature_TextureAdapterSpecificFormatFeatures),
            .int64 = has(WGPUNativeFeature_ShaderInt64),
            .float64 = has(WGPUNativeFeature_ShaderInt64) && has(WGPUNativeFeature_ShaderF64)};
}

Limits limits_of(WGPULimits raw) {
    Limits limits;
    pair_limits(limits, raw, [](uint64_t& ours, auto theirs) { ours = theirs; });
    return limits;
}

AdapterInfo describe(WGPUAdapter adapter) {
    WGPUAdapterInfo raw{.adapterType = WGPUAdapterType_Unknown};
    wgpuAdapterGetInfo(adapter, &raw);
    AdapterInfo info{.name = text_of(raw.device),
                     .driver = text_of(raw.vendor) + " " + text_of(raw.description),
                     .backend = name_of(raw.backendType),
                     .kind = kind_of(raw.adapterType)};
    wgpuAdapterInfoFreeMembers(raw);

    WGPULimits limits{};
    wgpuAdapterGetLimits(adapter, &limits);
    info.limits = limits_of(limits);
    info.features = features_of(
        [&](WGPUNativeFeature feature) { return wgpuAdapterHasFeature(adapter, native(feature)) != 0; });
    return info;
}

}  // namespace

// One instance serves the process: making one loads every driver, which takes tens of milliseconds or more.
// It is never released, since drivers may already be unloaded when static objects are destroyed.
WGPUInstance instance() {
    static WGPUInstanceImpl* const shared = [] {
        const WGPUInstanceExtras extras{.chain = {.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
                                        .backends = WGPUInstanceBackend_Primary,
                                        .flags = WGPUInstanceFlag_DiscardHalLabels,
                                        .dxcPath = {nullptr, WGPU_STRLEN}};
        const WGPUInstanceDescriptor descriptor{.nextInChain = &extras.chain};
        return wgpuCreateInstance(&descriptor);
    }();
    return shared;
}

std::string_view adapter_advice() {
    return "install your GPU's Vulkan driver and the Vulkan loader, or Mesa's lavapipe to run on the CPU";
}

std::vector<Adapter> find_adapters() {
    std::vector<WGPUAdapter> raw(wgpuInstanceEnumerateAdapters(instance(), nullptr, nullptr));
    if (!raw.empty()) wgpuInstanceEnumerateAdapters(instance(), nullptr, raw.data());
    std::vector<Adapter> found;
    found.reserve(raw.size());
    for (WGPUAdapter adapter : raw) found.push_back({Handle<WGPUAdapter>(adapter), describe(adapter)});
    std::ranges::stable_sort(found, {}, [](const Adapter& adapter) { return adapter.info.kind; });
    return found;
}

AdapterInfo describe(WGPUDevice device, WGPUAdapter adapter) {
    // wgpu-native cannot tell a device's adapter.
    AdapterInfo info = adapter != nullptr ? describe(adapter) : AdapterInfo{.name = "the program's device"};
    WGPULimits limits{};
    wgpuDeviceGetLimits(device, &limits);
    info.limits = limits_of(limits);
    info.features = features_of(
        [&](WGPUNativeFeature feature) { return wgpuDeviceHasFeature(device, native(feature)) != 0; });
    return info;
}

WGPULimits to_request(const Limits& limits) {
    WGPULimits request;
    std::memset(&request, 0xff, sizeof request);  // All ones is WGPU_LIMIT_U32_UNDEFINED and its 64-bit twin.
    request.nextInChain = nullptr;
    Limits source = limits;
    pair_limits(source, request, []<class T>(uint64_t ours, T& theirs) { theirs = static_cast<T>(ours); });
    return request;
}

std::vector<WGPUFeatureName> to_request(const Features& features) {
    std::vector<WGPUFeatureName> names;
    if (features.subgroups) names.push_back(native(WGPUNativeFeature_Subgroup));
    if (features.texel_formats)
        names.push_back(native(WGPUNativeFeature_TextureAdapterSpecificFormatFeatures));
    if (features.int64) names.push_back(native(WGPUNativeFeature_ShaderInt64));
    if (features.float64) names.push_back(native(WGPUNativeFeature_ShaderF64));
    return names;
}

}  // namespace widegrid::gpu
