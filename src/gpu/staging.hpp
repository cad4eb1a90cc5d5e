// Rings of mappable buffers, through which all transfers go.
//
// Making a mappable buffer is slow, so a few are reused. While the host fills or empties one, the device
// copies the others.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "gpu/queue.hpp"
#include "gpu/resource.hpp"

namespace widegrid::gpu {

class Staging {
public:
    /// Records the copies out of, or into, the staging window.
    using Record = std::function<void(const Window&)>;
    using Fill = std::function<void(std::span<std::byte>)>;
    using Drain = std::function<void(std::span<const std::byte>)>;

    Staging(Device& device, Queue& queue, uint64_t max_bytes);

    /// The bytes that a transfer should stay within. Sizes are multiples of 4.
    [[nodiscard]] uint64_t max_bytes() const { return max_bytes_; }

    void upload(uint64_t bytes, const Fill& fill, const Record& record);

    /// Starts a download. `drain` runs during a later download or finish_downloads().
    void download(uint64_t bytes, const Record& record, Drain drain);
    void finish_downloads();
    /// Drops the drains that have not run, whose targets are about to go away.
    void cancel_downloads();

private:
    struct Slot {
        std::unique_ptr<Resource> buffer;
        Mapping mapping;  // Set while a map request is open.
        uint64_t bytes = 0;
        Drain drain;
    };

    struct Ring {
        std::array<Slot, 3> slots;
        size_t next = 0;

        Slot& advance() { return slots.at(next++ % slots.size()); }
    };

    void reserve(Slot& slot, Resource::Use use, uint64_t bytes);
    void request_map(Slot& slot, WGPUMapMode mode, uint64_t bytes);
    void await_map(Slot& slot);
    void empty(Slot& slot);

    Device& device_;
    Queue& queue_;
    uint64_t max_bytes_;
    Ring up_;
    Ring down_;
};

}  // namespace widegrid::gpu
