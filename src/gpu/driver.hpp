// What wgpu-native and browsers do differently: opening a device, reporting its errors, and waiting for it.
// The folders `native` and `browser` each define this once.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "gpu/adapter.hpp"
#include "gpu/errors.hpp"
#include "gpu/handle.hpp"

namespace widegrid::gpu {

/// Counts submissions. Work is done when its ticket has been waited for.
using Ticket = uint64_t;

/// Waits for a request to map a buffer, and says whether it was granted.
using Mapping = std::function<bool()>;

struct ScopeErrors {
    bool exhausted = false;
    std::optional<std::string> invalid;
};

class Driver {
public:
    /// Throws DeviceError.
    Driver(const Adapter& adapter, const Limits& limits, const Features& features);
    /// Takes a reference to a caller's device, whose callbacks stay the caller's.
    explicit Driver(WGPUDevice adopted);
    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;
    ~Driver();

    [[nodiscard]] WGPUDevice device() const;
    [[nodiscard]] WGPUQueue queue() const;

    /// The first reason for which the device can no longer be trusted.
    [[nodiscard]] std::optional<std::string> failure() const;
    void fail(const std::string& reason);

    /// Runs WebGPU calls, and waits to hear of their errors.
    ScopeErrors check(const std::function<void()>& calls);
    /// Runs calls that prepare a submission or a mapping. An error in them becomes the failure, by the next
    /// wait.
    void watch(const std::function<void()>& calls);

    /// `commands` must be valid: wgpu-native aborts otherwise.
    Ticket submit(WGPUCommandBuffer commands);
    void wait(Ticket ticket);
    /// Maps the start of a buffer that is last used in the submission `after`.
    Mapping map(WGPUBuffer buffer, WGPUMapMode mode, uint64_t bytes, Ticket after);

    /// What a compute shader must start with to use these features. It has no line break.
    static std::string_view directives(const Features& features);
    /// Takes apart the validation error `text`, which making `module` from `wgsl` caused.
    static ShaderMessage explain(WGPUShaderModule module, std::string_view wgsl, std::string_view text);
    /// Throws ValidationError or, if the device is lost, gives null.
    Handle<WGPUComputePipeline> compile(WGPUPipelineLayout layout, WGPUShaderModule module,
                                        std::string_view entry);

private:
    struct State;

    /// Pops an out-of-memory scope and the validation scope around it.
    ScopeErrors pop_scopes();

    std::unique_ptr<State> state_;
};

}  // namespace widegrid::gpu
