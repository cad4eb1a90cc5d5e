// The algorithms' compute shaders: WGSL files that are specialised by constants.
//
// A file has one entry point, `main`. Binding 0 is `job`, a uniform struct whose first member is
// `first_group: u32`, to be added to `workgroup_id.x`. The storage buffers follow, numbered from 1.
//
// Lines that start with # are expanded here, since a GPU's compiler does not unroll naga's guarded loops:
//
//     #if NAME, #if !NAME, #if NAME == 4, #if NAME < 4, with #else and #end
//     #unroll i COUNT ... #end      a block for each `const i` below COUNT, a constant or a number
//     #each i COUNT ... #end        the same, or a loop if LOOPS is set: a CPU compiles that sooner
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/context.hpp"

namespace widegrid::ops {

/// The invocations of a workgroup: `wanted`, or the largest power of two that the limits allow, from 64 on.
uint32_t lanes_within(const Limits& limits, uint32_t wanted = 256);

/// What a shader's text declares from binding 1 on: storage buffers, and textures that it reads.
std::vector<gpu::Slot> storage_of(std::string_view wgsl);

class Shader {
public:
    /// `name` is for messages. `wgsl` is an embedded file.
    Shader(std::string_view name, std::string_view wgsl) : name_(name), files_{wgsl} {}

    /// Adds another embedded file.
    Shader& include(std::string_view wgsl);
    /// Adds declarations that depend on the call.
    Shader& declare(std::string_view wgsl);
    /// Declares `const NAME: u32`, which directives may use too.
    Shader& constant(const std::string& name, int64_t value);
    /// Declares what scalar.wgsl does, with `name` in the place of $.
    Shader& scalar(const std::string& name, Scalar scalar);
    /// The size of its var<workgroup> declarations, each rounded up to 16 bytes.
    Shader& workgroup_bytes(int64_t bytes);

    [[nodiscard]] std::string text() const;

    /// Compiles it, or finds it compiled. Throws InputError if it needs more than the device's limits.
    [[nodiscard]] std::shared_ptr<const gpu::Pipeline> compile(runtime::Context& context) const;

    /// Queues `groups` workgroups, in as many dispatches as the limits and the watchdog ask for. `words` are
    /// the job's members after `first_group`, each cut to 32 bits. `work` is that of all groups (see
    /// gpu::work_per_byte).
    void run(runtime::Context& context, int64_t groups, const std::vector<int64_t>& words,
             const std::vector<gpu::Window>& windows, double work) const;

private:
    std::string_view name_;
    std::vector<std::string_view> files_;
    std::string declarations_;
    // Every call builds these anew, so they are plain lists. The last entry for a name counts.
    std::vector<std::pair<std::string, int64_t>> constants_;
    std::vector<std::pair<std::string, Scalar>> scalars_;
    int64_t workgroup_bytes_ = 0;
};

/// The work of moving that many bytes to or from memory.
constexpr double traffic(int64_t bytes) {
    return gpu::work_per_byte * static_cast<double>(bytes);
}

}  // namespace widegrid::ops
