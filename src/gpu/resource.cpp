#include "gpu/resource.hpp"

#include <fmt/format.h>

#include "gpu/formats.hpp"

namespace widegrid::gpu {
namespace {

const WGPUTextureUsage texture_usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_StorageBinding |
                                       WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst;
const WGPUTextureUsage drawn_usage = WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc;

WGPUBufferUsage usage_of(Resource::Use use) {
    switch (use) {
        case Resource::Use::uniform: return WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst;
        case Resource::Use::upload: return WGPUBufferUsage_MapWrite | WGPUBufferUsage_CopySrc;
        case Resource::Use::download: return WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst;
        case Resource::Use::storage: break;
    }
    return WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst;
}

// A submission that uses a destroyed resource, or one of another device, would end the device. This finds
// such a resource while nothing is at stake.
void try_using(const std::function<void()>& use) {
    try {
        use();
    } catch (const ValidationError& error) {
        throw InputError(fmt::format("the device cannot use it: {}", error.what()));
    }
}

// Browsers bind a destroyed resource, but do not write to it, not even nothing.
constexpr std::byte nothing{};

void unmap_if_mapped(Device& device, WGPUBuffer buffer) {
    // Submitting a mapped buffer aborts, and wgpu-native cannot say whether one is.
    try {
        device.checked([&] { wgpuBufferUnmap(buffer); });
    } catch (const ValidationError&) {
        return;  // It was not.
    }
}

}  // namespace

Resource::Resource(Device& device, Use use, const Dimensions& dimensions) : dimensions_(dimensions) {
    if (dimensions.format == nullptr) {
        const WGPUBufferDescriptor descriptor{
            .usage = usage_of(use), .size = size(), .mappedAtCreation = use == Use::upload ? 1U : 0U};
        device.checked([&] { buffer_.reset(wgpuDeviceCreateBuffer(device.raw(), &descriptor)); });
        return;
    }
    const WGPUTextureDescriptor descriptor{.usage = dimensions.drawn ? drawn_usage : texture_usage,
                                           .dimension = WGPUTextureDimension_2D,
                                           .size = to_extent(dimensions.texels),
                                           .format = to_webgpu(*dimensions.format),
                                           .mipLevelCount = 1,
                                           .sampleCount = 1};
    device.checked([&] { texture_.reset(wgpuDeviceCreateTexture(device.raw(), &descriptor)); });
    device.checked([&] { make_view(); });
}

Resource::Resource(Device& device, WGPUBuffer buffer) : borrowed_(true) {
    if (buffer == nullptr) throw InputError("the buffer is null");
    const WGPUBufferUsage usage = usage_of(Use::storage);
    if ((wgpuBufferGetUsage(buffer) & usage) != usage)
        throw InputError("the buffer needs the usages Storage, CopySrc and CopyDst");
    wgpuBufferAddRef(buffer);
    buffer_.reset(buffer);
    dimensions_.bytes = wgpuBufferGetSize(buffer);
    if (size() < 4) return;
    try_using([&] {
        device.try_binding(
            {.visibility = WGPUShaderStage_Compute, .buffer = {.type = WGPUBufferBindingType_Storage}},
            {.buffer = buffer, .size = 4});
        unmap_if_mapped(device, buffer);
        device.checked([&] { wgpuQueueWriteBuffer(device.queue(), buffer, 0, &nothing, 0); });
    });
}

Resource::Resource(Device& device, WGPUTexture texture) : borrowed_(true) {
    if (texture == nullptr) throw InputError("the texture is null");
    if ((wgpuTextureGetUsage(texture) & texture_usage) != texture_usage) {
        throw InputError("the texture needs the usages TextureBinding, StorageBinding, CopySrc and CopyDst");
    }
    if (wgpuTextureGetDimension(texture) != WGPUTextureDimension_2D)
        throw InputError("the texture must be 2-D; a volume is a texture with layers");
    const TexelFormat* format = from_webgpu(wgpuTextureGetFormat(texture));
    if (format == nullptr)
        throw InputError(
            "the texture's channels must be one of the element types f32, i32, u32, f16, i16, u16, i8, u8 "
            "and unorm8");
    wgpuTextureAddRef(texture);
    texture_.reset(texture);
    dimensions_ = Dimensions::texture(*format, {wgpuTextureGetDepthOrArrayLayers(texture),
                                                wgpuTextureGetHeight(texture), wgpuTextureGetWidth(texture)});
    try_using([&] {
        device.checked([&] { make_view(); });
        device.try_binding(texture_entry(*format, Access::read), {.textureView = view()});
        const WGPUTexelCopyTextureInfo target{.texture = texture, .aspect = WGPUTextureAspect_All};
        const WGPUTexelCopyBufferLayout rows{.bytesPerRow = 256, .rowsPerImage = 1};
        const WGPUExtent3D none{};
        device.checked([&] { wgpuQueueWriteTexture(device.queue(), &target, &nothing, 0, &rows, &none); });
    });
}

Resource::~Resource() {
    if (borrowed_) return;
    if (buffer_) wgpuBufferDestroy(buffer());
    if (texture_) wgpuTextureDestroy(texture());
}

void Resource::make_view() {
    const WGPUTextureViewDescriptor descriptor{
        .dimension = dimensions_.drawn ? WGPUTextureViewDimension_2D : WGPUTextureViewDimension_2DArray,
        .mipLevelCount = 1,
        .arrayLayerCount = WGPU_ARRAY_LAYER_COUNT_UNDEFINED,
        .aspect = WGPUTextureAspect_All};
    view_.reset(wgpuTextureCreateView(texture(), &descriptor));
}

}  // namespace widegrid::gpu
