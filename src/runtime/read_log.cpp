#include "runtime/read_log.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "layout/paging.hpp"
#include "layout/rounding.hpp"

namespace widegrid::runtime {

ReadLog::ReadLog(Context& context, uint64_t bytes, int64_t flags, int64_t entry_words)
    : context_(context),
      buffer_(context.memory.allocate(
          std::clamp<uint64_t>(round_down(bytes, 256), 256, max_page_bytes(context.limits())),
          gpu::Memory::Contents::any)),
      flags_(flags),
      entry_words_(entry_words) {}

int64_t ReadLog::invocations() const {
    const int64_t count = (static_cast<int64_t>(buffer_->size() / 4) - flags_) / (entries_ * entry_words_);
    if (count > 0) return count;
    throw OutOfMemory(
        fmt::format("{} do not hold one invocation's reads of a table that is not on the device; allow more "
                    "memory, or larger bindings",
                    format_bytes(buffer_->size())));
}

void ReadLog::clear(int64_t invocations) {
    context_.queue.clear(
        {buffer_.get(), 0, static_cast<uint64_t>(4 * (flags_ + (invocations * entries_ * entry_words_)))});
}

std::vector<uint32_t> ReadLog::read_flags() {
    std::vector<uint32_t> flags(flags_);
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(flags));
    context_.staging.download(
        bytes.size(),
        [&](const gpu::Window& staged) { context_.queue.copy({buffer_.get(), 0, bytes.size()}, staged); },
        [&](std::span<const std::byte> staged) { std::ranges::copy(staged, bytes.begin()); });
    context_.staging.finish_downloads();
    return flags;
}

}  // namespace widegrid::runtime
