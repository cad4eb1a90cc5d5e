// The WebGPU device: its errors as exceptions, and the one place that waits for it.
#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "gpu/adapter.hpp"
#include "gpu/handle.hpp"
#include "widegrid/device.hpp"
#include "widegrid/error.hpp"

namespace widegrid::gpu {

/// WebGPU's validation refused a call. what() is the implementation's text.
class ValidationError : public DeviceError {
public:
    using DeviceError::DeviceError;
};

/// Counts submissions. Work is done when its ticket has been waited for.
using Ticket = uint64_t;

class Device {
public:
    explicit Device(const DeviceOptions& options);
    /// Shares a caller's device, whose callbacks stay the caller's. `adapter` may be null.
    Device(const DeviceOptions& options, WGPUDevice device, WGPUAdapter adapter);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    [[nodiscard]] WGPUDevice raw() const { return device_.get(); }
    [[nodiscard]] WGPUQueue queue() const { return queue_.get(); }
    [[nodiscard]] const AdapterInfo& adapter() const { return adapter_.info; }
    [[nodiscard]] const Limits& limits() const { return limits_; }
    [[nodiscard]] const Features& features() const { return features_; }

    [[nodiscard]] bool adopted() const { return !adapter_.handle; }

    /// Makes a bind group of one entry, to see whether that is valid. Throws ValidationError.
    void try_binding(const WGPUBindGroupLayoutEntry& kind, const WGPUBindGroupEntry& entry);

    /// Runs WebGPU calls, and throws the first error that they cause.
    void checked(const std::function<void()>& calls);

    /// `commands` must come from a checked call: wgpu-native aborts on an invalid command buffer.
    Ticket submit(WGPUCommandBuffer commands);

    /// Blocks until a submission is done, and runs the callbacks that are due.
    void wait(Ticket ticket);

    /// Makes this and every later call throw. For failures after which arrays may hold wrong values.
    [[noreturn]] void give_up(const std::string& reason);

private:
    void fail(const std::string& reason);
    void throw_if_failed();

    Adapter adapter_;
    Limits limits_;
    Features features_;
    std::mutex failure_mutex_;  // Callbacks may come from any thread.
    std::optional<std::string> failure_;
    Handle<WGPUDevice> device_;
    Handle<WGPUQueue> queue_;
};

}  // namespace widegrid::gpu
