// What a team needs from the library that links its ranks. src/mpi has the one for MPI.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace widegrid::runtime {

struct Message {
    uint32_t peer = 0;
    std::span<std::byte> bytes;
};

/// A place among some processes.
struct Seat {
    uint32_t rank = 0;
    uint32_t size = 1;
};

/// No call throws: a link that fails ends the job.
class Messenger {
public:
    virtual ~Messenger() = default;

    [[nodiscard]] virtual Seat in_team() const = 0;
    [[nodiscard]] virtual Seat on_host() const = 0;

    /// Every rank gives as many bytes, and gets them all, in the order of the ranks.
    virtual void gather(std::span<const std::byte> mine, std::span<std::byte> all) = 0;
    virtual void broadcast(uint32_t from, std::span<std::byte> bytes) = 0;
    /// Whether any rank gives true.
    virtual bool any(bool mine) = 0;

    /// Starts messages, whose bytes must last until wait() returns. Between two ranks they pair up in order.
    virtual void post(std::span<const Message> sends, std::span<const Message> receives) = 0;
    /// Moves them along, without waiting.
    virtual void poll() = 0;
    virtual void wait() = 0;
};

}  // namespace widegrid::runtime
