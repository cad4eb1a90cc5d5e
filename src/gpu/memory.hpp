// Storage buffers and textures, counted against a budget and kept for reuse.
//
// Allocating a large buffer takes longer than a pass over it, and stencils need a spare for each call. So
// freed buffers are kept, but never more than would have been live at the peak so far.
#pragma once

#include <cstdint>
#include <list>
#include <memory>

#include "gpu/device.hpp"
#include "gpu/queue.hpp"
#include "gpu/resource.hpp"

namespace widegrid::gpu {

class Memory {
public:
    struct GiveBack {
        Memory* memory;
        void operator()(Resource* resource) const;
    };
    using Lease = std::unique_ptr<Resource, GiveBack>;

    enum class Contents : uint8_t { any, zeros };

    /// A `budget` of 0 is no bound.
    Memory(Device& device, Queue& queue, uint64_t budget);

    /// Throws OutOfMemory.
    Lease allocate(const Dimensions& dimensions, Contents contents);
    Lease allocate(uint64_t bytes, Contents contents) { return allocate(Dimensions{bytes}, contents); }
    /// For a caller's buffer or texture, which the budget does not count.
    Lease borrow(std::unique_ptr<Resource> resource) { return {resource.release(), {this}}; }
    /// Throws OutOfMemory if `bytes` more are sure not to fit.
    void expect_room(uint64_t bytes) const;
    /// Frees what is kept.
    void trim();

    [[nodiscard]] uint64_t in_use() const { return in_use_; }
    [[nodiscard]] uint64_t kept() const { return kept_bytes_; }

private:
    void keep_at_most(uint64_t bytes);

    Device& device_;
    Queue& queue_;
    uint64_t budget_;
    uint64_t in_use_ = 0;
    uint64_t peak_ = 0;
    uint64_t kept_bytes_ = 0;
    std::list<std::unique_ptr<Resource>> kept_;  // Oldest first.
};

}  // namespace widegrid::gpu
