// Brings each rank the boxes of split arrays that it wants, from the ranks that hold them.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "runtime/team/split.hpp"
#include "runtime/transfer.hpp"

namespace widegrid::runtime {

/// All ranks make the same calls. It can be run again and again, by start(), advance() and finish().
class Fetch {
public:
    explicit Fetch(Team& team) : team_(team) {}
    Fetch(const Fetch&) = delete;
    Fetch& operator=(const Fetch&) = delete;
    ~Fetch();

    /// `wanted` has a box for each rank, which may be empty. This rank's cells will be in the result.
    std::span<const std::byte> add(const Array& split, const std::vector<Box>& wanted);

    /// Queues the downloads, after which the arrays may change.
    void start();
    /// Sends them if that is still to do, and else moves the messages along.
    void advance();
    void finish();

private:
    struct Download {
        Array cells;
        Box box;
        SpanStore bytes;
    };

    Team& team_;
    std::deque<std::vector<std::byte>> buffers_;
    std::deque<Download> downloads_;
    std::vector<Message> sends_;
    std::vector<Message> receives_;
    std::optional<Transfer> transfer_;
    bool posted_ = false;
};

/// Reads a box of a split array, which has axes. Each rank may ask for another.
void fetch_bytes(const Array& split, const Box& box, std::span<std::byte> bytes);

/// The same, into a new array of this rank's own device.
Part fetch_part(const Array& split, const Box& box);

}  // namespace widegrid::runtime
