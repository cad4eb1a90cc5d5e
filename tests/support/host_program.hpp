// A WebGPU program that widegrid is a guest in. It moves bytes with webgpu.h alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

#include "widegrid/webgpu.hpp"

namespace widegrid::test {

using Bytes = std::vector<std::byte>;

template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

class HostProgram {
public:
    enum class Owner : uint8_t {
        widegrid,  ///< The program borrows widegrid's device.
        program,   ///< It opens a device with WebGPU's default limits, which widegrid adopts.
    };

    static const WGPUBufferUsage buffer_usage;
    static const WGPUTextureUsage texture_usage;

    explicit HostProgram(Owner owner, const DeviceOptions& options = {});

    [[nodiscard]] const Device& device() const { return device_; }

    [[nodiscard]] Owned<WGPUBuffer> buffer(const WGPUBufferDescriptor& descriptor) const;
    [[nodiscard]] Owned<WGPUBuffer> buffer(const Bytes& bytes) const;
    [[nodiscard]] Owned<WGPUTexture> texture(WGPUTextureFormat format, WGPUExtent3D size,
                                             WGPUTextureUsage usage = texture_usage,
                                             WGPUTextureDimension dimension = WGPUTextureDimension_2D) const;

    void write(WGPUBuffer buffer, uint64_t offset, const Bytes& bytes) const;
    /// A texture's bytes are its texels in row-major order, with no padding.
    void write(WGPUTexture texture, const Bytes& bytes) const;
    [[nodiscard]] Bytes read(WGPUBuffer buffer) const;
    [[nodiscard]] Bytes read(WGPUTexture texture, uint32_t texel_bytes) const;

private:
    template <class Record>
    [[nodiscard]] Bytes download(uint64_t size, const Record& record) const;

    Owner owner_;
    Device device_;
    Owned<WGPUQueue> queue_;
};

}  // namespace widegrid::test
