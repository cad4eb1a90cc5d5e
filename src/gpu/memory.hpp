// Storage buffers and textures, counted against a budget and kept for reuse.
//
// Allocating a large buffer takes longer than a pass over it, and stencils need a spare for each call. So
// freed buffers are kept, within the peak so far, or twice that on a GPU with memory to spare.
#pragma once

#include <algorithm>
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
        uint64_t asked;  ///< In bytes.
        void operator()(Resource* resource) const;
    };
    using Lease = std::unique_ptr<Resource, GiveBack>;

    enum class Contents : uint8_t { any, zeros };

    Memory(Device& device, Queue& queue, uint64_t budget);

    /// A buffer may be somewhat larger than was asked for. Throws OutOfMemory.
    Lease allocate(const Dimensions& dimensions, Contents contents);
    Lease allocate(uint64_t bytes, Contents contents) { return allocate(Dimensions{bytes}, contents); }
    /// For a transfer, which must work when the budget is spent. The budget leaves room for a few of these.
    Lease allocate_scratch(uint64_t bytes) { return obtain({bytes}, Contents::any); }
    /// For a caller's buffer or texture, which the budget does not count.
    Lease borrow(std::unique_ptr<Resource> resource) { return {resource.release(), {this, 0}}; }
    /// Throws OutOfMemory if `bytes` more are sure not to fit.
    void expect_room(uint64_t bytes) const;
    /// Frees what is kept.
    void trim();

    /// Trusts the budget again, after the device has refused less.
    void forget_failures() { ceiling_ = budget_; }

    /// The budget, or what was in use when the device last refused more.
    [[nodiscard]] uint64_t capacity() const { return ceiling_; }
    [[nodiscard]] uint64_t room() const { return ceiling_ - std::min(ceiling_, in_use_); }
    [[nodiscard]] uint64_t peak() const { return peak_; }
    [[nodiscard]] uint64_t in_use() const { return in_use_; }
    [[nodiscard]] uint64_t kept() const { return kept_bytes_; }

private:
    struct Spare {
        std::unique_ptr<Resource> resource;
        uint64_t last_asked = 0;
    };
    using Kept = std::list<Spare>;

    Kept::iterator best_fit(const Dimensions& dimensions);
    Lease obtain(const Dimensions& dimensions, Contents contents);
    void keep_at_most(uint64_t bytes);

    Device& device_;
    Queue& queue_;
    uint64_t budget_;
    uint64_t ceiling_;
    uint64_t in_use_ = 0;
    uint64_t peak_ = 0;
    uint64_t kept_bytes_ = 0;
    Kept kept_;  // Oldest first.
};

}  // namespace widegrid::gpu
