// The WebGPU device: its errors as exceptions, and the one place that waits for it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "gpu/adapter.hpp"
#include "gpu/driver.hpp"
#include "gpu/errors.hpp"
#include "gpu/handle.hpp"
#include "widegrid/device.hpp"

namespace widegrid::gpu {

class Device {
public:
    explicit Device(const DeviceOptions& options);
    /// Shares a caller's device, whose callbacks stay the caller's. `adapter` may be null.
    Device(const DeviceOptions& options, WGPUDevice device, WGPUAdapter adapter);

    [[nodiscard]] WGPUDevice raw() const { return driver_.device(); }
    [[nodiscard]] WGPUQueue queue() const { return driver_.queue(); }
    [[nodiscard]] const AdapterInfo& adapter() const { return adapter_.info; }
    [[nodiscard]] const Limits& limits() const { return limits_; }
    [[nodiscard]] const Features& features() const { return features_; }

    [[nodiscard]] bool adopted() const { return !adapter_.handle; }

    /// Makes a bind group of one entry, to see whether that is valid. Throws ValidationError.
    void try_binding(const WGPUBindGroupLayoutEntry& kind, const WGPUBindGroupEntry& entry);

    /// Runs WebGPU calls, and throws the first error that they cause. In a browser that takes a round trip.
    void checked(const std::function<void()>& calls);
    /// Runs WebGPU calls that earlier calls count on, so that an error in them ends the device. It is thrown
    /// here or by the next wait.
    void watched(const std::function<void()>& calls);

    /// Throws ValidationError.
    Handle<WGPUComputePipeline> compile(WGPUPipelineLayout layout, WGPUShaderModule module,
                                        std::string_view entry);

    /// `commands` must come from a checked or watched call.
    Ticket submit(WGPUCommandBuffer commands);
    /// Asks to map the start of a buffer that is last used in the submission `after`.
    Mapping map(WGPUBuffer buffer, WGPUMapMode mode, uint64_t bytes, Ticket after);

    /// Blocks until a submission is done.
    void wait(Ticket ticket);
    /// Blocks until a buffer is mapped.
    void wait(const Mapping& mapping);

    /// Throws DeviceLost if the device is known to be lost.
    void throw_if_failed();

private:
    Adapter adapter_;
    Limits limits_;
    Features features_;
    Driver driver_;
};

}  // namespace widegrid::gpu
