// Records commands and submits them in batches.
//
// A submission costs far more than a small dispatch, so small work waits for company. Large work is submitted
// at once, in submissions short enough for a desktop's watchdog.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <vector>

#include "gpu/device.hpp"
#include "gpu/pipeline.hpp"
#include "gpu/resource.hpp"

namespace widegrid::gpu {

/// Work is counted in scalar operations. Moving a byte to or from memory counts as this many.
inline constexpr double work_per_byte = 4;

/// One side of a copy of texels: a corner in a texture, or rows in a buffer.
struct Texels {
    const Resource* resource = nullptr;
    Extent origin{};
    uint64_t offset = 0;
    uint64_t row_bytes = 0;  ///< A multiple of 256, if there are several rows.
};

class Queue {
public:
    explicit Queue(Device& device);

    /// `work` should not exceed max_work().
    void dispatch(const Pipeline& pipeline, std::span<const std::byte> uniforms,
                  std::span<const Window> windows, const std::array<uint32_t, 3>& groups, double work);
    /// Offsets and size are multiples of 4, and the buffers differ.
    void copy(const Window& from, const Window& to);
    /// At least one side is a texture, and the resources differ.
    void copy(const Texels& from, const Texels& to, const Extent& size);
    void clear(const Window& window);

    /// Starts a new compute pass. The first dispatches of a pass to use their buffers run without barriers
    /// between them, so they overlap.
    void regroup();

    /// Submits what is recorded if that is enough to keep the device busy for a while.
    void release();
    /// Submits what is recorded. Returns the ticket of the last submission, or 0 if there has been none.
    Ticket flush();
    /// Submits commands that were recorded elsewhere, after those recorded here. See Device::submit.
    void submit(WGPUCommandBuffer commands);
    /// Submits, and waits for everything.
    void finish();
    /// Must be called before a resource that was used here is destroyed.
    void drop_bind_groups();

    /// The most work for one submission: a fraction of a second on a slow device of this kind.
    [[nodiscard]] double max_work() const { return max_work_; }
    [[nodiscard]] uint64_t max_uniform_bytes() const;
    [[nodiscard]] uint64_t dispatches() const { return dispatches_; }
    [[nodiscard]] uint64_t submissions() const { return submissions_; }

private:
    WGPUCommandEncoder encoder();
    WGPUBindGroup bind_group(const Pipeline& pipeline, std::span<const Window> windows);
    void make_room(double work, uint64_t uniform_bytes);
    void recorded(double work);
    void send(WGPUCommandBuffer commands, uint32_t load);

    struct Submission {
        Ticket ticket = 0;
        uint32_t load = 0;
    };

    struct BindGroup {
        Handle<WGPUBindGroup> group;
        Handle<WGPUBindGroupLayout> layout;  // Keeps its address, which is in the key, from being reused.
    };

    Device& device_;
    double max_work_;
    Resource uniform_buffer_;
    std::vector<std::byte> uniforms_;
    std::map<std::vector<uint64_t>, BindGroup> bind_groups_;
    Handle<WGPUCommandEncoder> encoder_;
    Handle<WGPUComputePassEncoder> pass_;
    bool regroup_ = false;
    double work_ = 0;
    uint32_t commands_ = 0;
    std::deque<Submission> in_flight_;
    uint32_t load_ = 0;  // Of those in flight.
    Ticket last_ = 0;
    uint64_t dispatches_ = 0;
    uint64_t submissions_ = 0;
};

}  // namespace widegrid::gpu
