// Sharing a device, buffers and textures with a program that already uses WebGPU.
//
// On an adopted device, every call submits its work before it returns, so that work comes before whatever the
// program submits next.
#pragma once

#include <webgpu.h>

#include <cstdint>
#include <vector>

#include "widegrid/array.hpp"
#include "widegrid/device.hpp"
#include "widegrid/view.hpp"

namespace widegrid {

/// Takes a reference to `device`, and plans by its limits and features. With its `adapter`, widegrid also
/// knows what kind of GPU it has, and sizes its work better.
Device adopt(WGPUDevice device, WGPUAdapter adapter = nullptr, const DeviceOptions& options = {});

/// The handle of any device. No reference is added.
WGPUDevice handle_of(const Device& device);

/// An array whose cells are a buffer's bytes from `offset` on, laid out as WGSL's array<T> in row-major
/// order. The buffer needs the usages Storage, CopySrc and CopyDst, and is unmapped if it is still mapped
/// from its creation. It holds the result after every call.
Array wrap(const Device& device, WGPUBuffer buffer, const Shape& shape, const Type& type,
           uint64_t offset = 0);

/// An array with a cell for each texel of a 2-D texture's first mip level: a scalar for one channel, else a
/// vector. Its shape is (height, width), or (layers, height, width) with several layers. The texture needs
/// the usages TextureBinding, StorageBinding, CopySrc and CopyDst. It holds the result after every call.
Array wrap(const Device& device, WGPUTexture texture);

/// Where one page of an array is. The handles hold until the array is next given to a kernel, moved or
/// destroyed.
struct Page {
    /// The cells that it owns. Past rank 3, the leading axes count as one.
    Box box;
    /// Where they start among the cells that it stores, and how many of those there is room for along each
    /// axis.
    Shape corner;
    Shape room;
    WGPUBuffer buffer = nullptr;
    uint64_t offset = 0;
    uint64_t size = 0;
    WGPUTexture texture = nullptr;
    /// Whether the texture holds the page's bytes in one long run, not a row for each row.
    bool folded = false;
    /// 1 if whole cells follow one another. Else each leaf of the cell has a plane of `capacity` values.
    uint32_t planes = 1;
    uint64_t capacity = 0;
};

/// Submits the queued work, and lists the pages. Throws OutOfMemory if the array does not fit the device.
std::vector<Page> pages_of(const Array& array);

/// A 2-D view of one mip level of a texture on the array's device, with the usage RenderAttachment.
/// The texture must not be destroyed: wgpu-native tells that only by aborting when work is submitted.
struct RenderTarget {
    WGPUTextureView view = nullptr;
    /// The view's: RGBA8Unorm or BGRA8Unorm, which get sRGB values; their Srgb forms; or RGBA16Float, which
    /// gets linear light.
    WGPUTextureFormat format = WGPUTextureFormat_RGBA8Unorm;
    uint32_t width = 0;
    uint32_t height = 0;
};

/// Fills the target with what `render` would give at its size, and submits the work. With a fixed range it
/// reads nothing back; otherwise a few bytes. Throws InputError if the view is not as described.
void draw(const Picture& picture, const RenderTarget& target, const Viewport& viewport = {});

}  // namespace widegrid
