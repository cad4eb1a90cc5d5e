// A compiled compute shader.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "gpu/device.hpp"
#include "gpu/formats.hpp"
#include "gpu/handle.hpp"

namespace widegrid::gpu {

struct Slot {
    Access access = Access::read;
    const TexelFormat* format = nullptr;  ///< Null for a buffer.
};

/// Every shader has one bind group: its uniforms at binding 0, then its storage.
struct Interface {
    uint64_t uniform_bytes = 16;
    std::vector<Slot> storage;
    uint64_t workgroup_bytes = 0;
};

class Pipeline {
public:
    /// Throws ShaderError, or ValidationError for a sound shader that the device cannot run.
    Pipeline(Device& device, std::string_view wgsl, std::string_view entry, Interface interface);

    [[nodiscard]] WGPUComputePipeline raw() const { return pipeline_.get(); }
    [[nodiscard]] WGPUBindGroupLayout layout() const { return layout_.get(); }
    [[nodiscard]] const Interface& interface() const { return interface_; }
    /// Whether a slot takes a dynamic offset. The first buffers do, as far as the device allows.
    [[nodiscard]] bool is_dynamic(size_t slot) const { return dynamic_[slot]; }

private:
    Interface interface_;
    std::vector<bool> dynamic_;
    Handle<WGPUBindGroupLayout> layout_;
    Handle<WGPUComputePipeline> pipeline_;
};

}  // namespace widegrid::gpu
