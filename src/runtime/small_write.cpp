#include "runtime/small_write.hpp"

#include <algorithm>
#include <array>

#include "layout/rounding.hpp"
#include "small_write.wgsl.hpp"

namespace widegrid::runtime {
namespace {

constexpr uint32_t lanes = 64;
constexpr uint64_t most_cleared_bytes = uint64_t{4} << 20;

// The twin of Job in the shader.
struct Job {
    std::array<uint32_t, 4> counts{};
    std::array<std::byte, 2032> bytes{};
};

// Writes `size` bytes: those given, and then zeros.
bool try_fill(Context& context, const gpu::Window& window, uint64_t size, std::span<const std::byte> bytes) {
    Job job{.counts = {static_cast<uint32_t>(size / 4), static_cast<uint32_t>(bytes.size() / 4)}};
    const uint32_t groups = ceil_div(job.counts[0], lanes);
    if (size == 0 || size % 4 != 0 || bytes.size() > job.bytes.size() ||
        sizeof job > context.queue.max_uniform_bytes() ||
        groups > context.limits().max_compute_workgroups_per_dimension) {
        return false;
    }
    std::ranges::copy(bytes, job.bytes.begin());
    const gpu::Pipeline& pipeline =
        context.fixed(wgsl::small_write, "small_write",
                      {.uniform_bytes = sizeof job, .storage = {{gpu::Access::read_write}}});
    context.queue.dispatch(pipeline, std::as_bytes(std::span(&job, 1)), std::span(&window, 1), {groups, 1, 1},
                           gpu::work_per_byte * static_cast<double>(size));
    return true;
}

}  // namespace

bool try_write(Context& context, const gpu::Window& window, std::span<const std::byte> bytes) {
    return try_fill(context, window, bytes.size(), bytes);
}

void clear(Context& context, const gpu::Window& window) {
    if (window.size > most_cleared_bytes || !try_fill(context, window, window.size, {}))
        context.queue.clear(window);
}

}  // namespace widegrid::runtime
