// Everything that a widegrid::Device stands for.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "gpu/device.hpp"
#include "gpu/memory.hpp"
#include "gpu/pipeline.hpp"
#include "gpu/queue.hpp"
#include "gpu/staging.hpp"
#include "layout/form.hpp"
#include "runtime/budgets.hpp"
#include "runtime/host_memory.hpp"
#include "runtime/storage_choice.hpp"
#include "runtime/workers.hpp"
#include "widegrid/device.hpp"

namespace widegrid {
class Kernel;
}

namespace widegrid::gpu {
class RenderPipeline;
}

namespace widegrid::runtime {

struct ArrayState;
class Team;

/// The device has no room for a run, and nothing has changed.
class NoRoom : public OutOfMemory {
public:
    using OutOfMemory::OutOfMemory;
};

/// Public calls hold `mutex` while they use anything here.
class Context {
public:
    explicit Context(DeviceOptions chosen);
    /// On a caller's device.
    Context(DeviceOptions chosen, WGPUDevice adopted, WGPUAdapter adapter);

    [[nodiscard]] const Limits& limits() const { return device.limits(); }

    /// Compiles a shader, or finds it compiled. Throws gpu::ShaderError.
    std::shared_ptr<const gpu::Pipeline> compile(std::string_view wgsl, std::string_view entry,
                                                 const gpu::Interface& interface);
    /// The same for one of the library's fixed shaders, which its entry point names.
    const gpu::Pipeline& fixed(std::string_view wgsl, std::string_view entry,
                               const gpu::Interface& interface);

    /// Finds a shader by a key that is cheaper to make than its text, or keeps what `make` gives.
    std::shared_ptr<const gpu::Pipeline> compiled(
        const std::string& key, const std::function<std::shared_ptr<const gpu::Pipeline>()>& make);

    /// Parses one of the library's own kernels, or finds it parsed. It does not keep the device alive.
    std::shared_ptr<const Kernel> kernel(const std::string& source, const std::string& name);

    TexelSupport texel_support(const TexelFormat& format);
    [[nodiscard]] Form new_form(const Shape& shape, const Type& type, Storage wanted);
    /// The same cells in a folded texture.
    [[nodiscard]] Form folded(const Form& form);

    void note(const std::string& line);

    /// Set if this device's arrays are split. The work is then done by the team's local device.
    std::shared_ptr<Team> team;
    std::recursive_mutex mutex;
    const DeviceOptions options;
    gpu::Device device;
    const Budgets budgets;
    gpu::Queue queue;
    gpu::Memory memory;
    gpu::Staging staging;
    const StorageChoice storage;
    HostMemory host;
    std::set<ArrayState*> arrays;
    uint64_t clock = 0;  ///< Orders the uses of arrays.
    Workers workers;
    uint64_t shaders = 0;
    /// Passes alternate in direction, so that each starts on what the last one left in the GPU's cache.
    bool backward = false;
    /// The most lanes that a subgroup shuffle is believed to span; 0 for none. Found on first use.
    std::optional<uint32_t> subgroup_size;
    std::optional<bool> packs_f16;  ///< See probes.hpp.
    /// By their target's format and their text.
    std::map<std::string, std::shared_ptr<const gpu::RenderPipeline>> render_pipelines;

private:
    std::map<std::string, std::shared_ptr<const gpu::Pipeline>, std::less<>> pipelines_;
    std::map<std::string_view, std::shared_ptr<const gpu::Pipeline>> fixed_;
    std::map<const TexelFormat*, TexelSupport> texel_support_;
    std::set<std::string> noted_;
    std::map<std::string, std::shared_ptr<const Kernel>> kernels_;
};

}  // namespace widegrid::runtime
