#include "gpu/buffer.hpp"

namespace widegrid::gpu {
namespace {

WGPUBufferUsage usage_of(Buffer::Use use) {
    switch (use) {
        case Buffer::Use::uniform: return WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst;
        case Buffer::Use::upload: return WGPUBufferUsage_MapWrite | WGPUBufferUsage_CopySrc;
        case Buffer::Use::download: return WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst;
        case Buffer::Use::storage: break;
    }
    return WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst;
}

}  // namespace

Buffer::Buffer(Device& device, Use use, uint64_t size) : size_(size) {
    const WGPUBufferDescriptor descriptor{
        .usage = usage_of(use), .size = size, .mappedAtCreation = use == Use::upload ? 1U : 0U};
    device.checked([&] { handle_.reset(wgpuDeviceCreateBuffer(device.raw(), &descriptor)); });
}

Buffer::~Buffer() {
    wgpuBufferDestroy(raw());
}

}  // namespace widegrid::gpu
