// Reading tables that are not on the device.
//
// Only one page of such a table is there at a time. Each invocation keeps a log of the cells that it has
// read. A dry dispatch takes what it can from the log and from that page, and flags the pages that it missed.
// Dry dispatches repeat with those pages until nothing is missed; then the real one runs from the log alone.
#pragma once

#include <cstdint>
#include <vector>

#include "gpu/memory.hpp"
#include "runtime/context.hpp"

namespace widegrid::runtime {

class ReadLog {
public:
    /// It starts with `flags` words. The first says that a log overflowed, and the others that a page was
    /// missed.
    ReadLog(Context& context, uint64_t bytes, int64_t flags, int64_t entry_words);

    [[nodiscard]] gpu::Window window() const { return {buffer_.get(), 0, buffer_->size()}; }
    [[nodiscard]] int64_t flags() const { return flags_; }
    /// For each invocation.
    [[nodiscard]] int64_t entries() const { return entries_; }
    /// How many invocations have room. Throws OutOfMemory if hardly any has.
    [[nodiscard]] int64_t invocations() const;
    void double_entries() { entries_ *= 2; }

    void clear(int64_t invocations);
    void clear_flags() { clear(0); }
    /// Waits for the device.
    std::vector<uint32_t> read_flags();

private:
    Context& context_;
    gpu::Memory::Lease buffer_;
    int64_t flags_;
    int64_t entry_words_;
    int64_t entries_ = 4;
};

}  // namespace widegrid::runtime
