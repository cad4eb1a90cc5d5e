// A WebGPU device, and the choice of one.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widegrid/limits.hpp"
#include "widegrid/plan.hpp"

namespace widegrid {

namespace runtime {
class Context;
}

enum class AdapterKind : uint8_t { discrete, integrated, other, cpu };

std::string_view to_string(AdapterKind kind);

struct AdapterInfo {
    std::string name;
    std::string driver;
    std::string backend;
    AdapterKind kind = AdapterKind::other;
    Limits limits;
    Features features;
};

/// Every adapter of this machine, best first.
std::vector<AdapterInfo> adapters();

enum class LimitSet : uint8_t {
    native,    ///< The adapter's best.
    defaults,  ///< Exactly what WebGPU guarantees, with no optional feature.
    compat,    ///< The same, in compatibility mode.
};

struct DeviceOptions {
    LimitSet limits = LimitSet::native;
    std::map<std::string, uint64_t> limit;  ///< Single limits to lower, by their WebGPU names.
    Storage storage = Storage::automatic;
    /// The most device memory to use; larger jobs stream. 0: most of what a discrete GPU has free, or half of
    /// the host's memory on a device that shares it.
    uint64_t memory = 0;
    /// The most host memory for arrays that do not fit the device; the rest go to disk. Unset: half of what
    /// the device leaves.
    std::optional<uint64_t> host_memory;
    std::filesystem::path scratch;  ///< The folder for those on disk. Empty: $TMPDIR, else /var/tmp.
    std::string adapter;  ///< Part of an adapter's name, driver, backend or kind, in any case; or its number.
    /// Where tuned schedules are kept. Unset: $WIDEGRID_CACHE, else the user's cache folder. Empty: nowhere.
    std::optional<std::filesystem::path> cache;
    /// Receives one-line notes, such as that the device is a CPU. Unset: they go to stderr.
    std::function<void(std::string_view)> on_note;
    /// Receives the WGSL of every shader before it is compiled.
    std::function<void(std::string_view)> on_shader;
};

struct DeviceStats {
    uint64_t bytes_in_use = 0;  ///< By arrays.
    uint64_t bytes_kept = 0;    ///< Freed by arrays and kept for reuse; see Device::trim.
    uint64_t peak_bytes = 0;    ///< The most in use at once, since the last trim.
    uint64_t host_bytes = 0;    ///< Of the arrays in host memory.
    uint64_t shaders = 0;       ///< Compiled so far.
    uint64_t dispatches = 0;
    uint64_t submissions = 0;
};

/// A shared handle. Arrays and kernels keep their device alive.
///
/// Calls return once their work is queued, and a failure of that work is thrown by the next read or sync().
/// Several threads may use one device; their calls take turns.
class Device {
public:
    explicit Device(const DeviceOptions& options = {});

    [[nodiscard]] const AdapterInfo& adapter() const;
    [[nodiscard]] const Limits& limits() const;      ///< After the options.
    [[nodiscard]] const Features& features() const;  ///< After the options.
    [[nodiscard]] DeviceStats stats() const;
    /// The plan that a new array gets on this device.
    [[nodiscard]] Plan plan(const Shape& shape, const Type& type) const;

    /// Waits for all queued work.
    void sync() const;
    /// Gives back the memory that is kept for reuse.
    void trim() const;
    /// Passes a line to DeviceOptions::on_note, unless the same line was passed before.
    void note(const std::string& line) const;

    explicit Device(std::shared_ptr<runtime::Context> context) : context_(std::move(context)) {}
    [[nodiscard]] runtime::Context& context() const { return *context_; }
    bool operator==(const Device&) const = default;

private:
    std::shared_ptr<runtime::Context> context_;
};

}  // namespace widegrid
