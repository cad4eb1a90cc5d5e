// A compiled compute shader.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "gpu/device.hpp"
#include "gpu/handle.hpp"

namespace widegrid::gpu {

enum class Access : uint8_t { read, read_write };

/// Every shader has one bind group: its uniforms at binding 0, then its storage.
struct Interface {
    uint64_t uniform_bytes = 16;
    std::vector<Access> storage;
    uint64_t workgroup_bytes = 0;
};

class Pipeline {
public:
    /// Throws ValidationError with the compiler's text.
    Pipeline(Device& device, std::string_view wgsl, std::string_view entry, Interface interface);

    [[nodiscard]] WGPUComputePipeline raw() const { return pipeline_.get(); }
    [[nodiscard]] WGPUBindGroupLayout layout() const { return layout_.get(); }
    [[nodiscard]] const Interface& interface() const { return interface_; }
    /// How many of the first storage bindings take dynamic offsets.
    [[nodiscard]] size_t dynamic() const { return dynamic_; }

private:
    Interface interface_;
    size_t dynamic_;
    Handle<WGPUBindGroupLayout> layout_;
    Handle<WGPUComputePipeline> pipeline_;
};

}  // namespace widegrid::gpu
