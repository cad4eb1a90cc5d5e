#include "gpu/memory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "widegrid/shape.hpp"

namespace widegrid::gpu {
namespace {

// Kept beyond the peak, so that small scratch buffers do not push large ones out.
constexpr uint64_t slack_bytes = uint64_t{256} << 20;
constexpr size_t max_kept = 1024;

}  // namespace

void Memory::GiveBack::operator()(Resource* resource) const {
    if (resource->borrowed()) {
        const std::unique_ptr<Resource> released(resource);
        memory->queue_.drop_bind_groups();
        return;
    }
    memory->in_use_ -= resource->size();
    memory->kept_bytes_ += resource->size();
    memory->kept_.push_back({std::unique_ptr<Resource>(resource), asked});
}

Memory::Memory(Device& device, Queue& queue, uint64_t budget)
    : device_(device), queue_(queue), budget_(budget), ceiling_(budget) {}

void Memory::expect_room(uint64_t bytes) const {
    if (bytes <= room()) return;
    throw OutOfMemory(
        fmt::format("out of device memory: {} more are needed, with {} in use and a budget of {}",
                    format_bytes(bytes), format_bytes(in_use_), format_bytes(ceiling_)));
}

Memory::Lease Memory::allocate(const Dimensions& dimensions, Contents contents) {
    expect_room(dimensions.bytes);
    return obtain(dimensions, contents);
}

Memory::Kept::iterator Memory::best_fit(const Dimensions& dimensions) {
    // Plans count exact sizes, so a larger buffer serves only while the budget is far off, or if it has
    // served this size already: arrays and their spares trade buffers at every call.
    const bool roomy = dimensions.format == nullptr && in_use_ + (2 * dimensions.bytes) <= ceiling_ / 4;
    uint64_t most = dimensions.bytes + (roomy ? dimensions.bytes / 4 : 0);
    auto best = kept_.end();
    for (auto kept = kept_.end(); kept != kept_.begin();) {
        const Dimensions& has = (--kept)->resource->dimensions();
        const bool buffers = has.format == nullptr && dimensions.format == nullptr;
        if (has == dimensions || (buffers && kept->last_asked == dimensions.bytes && has.bytes <= room()))
            return kept;
        if (has.format != nullptr || has.bytes <= dimensions.bytes || has.bytes > most) continue;
        best = kept;
        most = has.bytes;
    }
    return best;
}

Memory::Lease Memory::obtain(const Dimensions& dimensions, Contents contents) {
    const uint64_t size = dimensions.bytes;
    const bool texture = dimensions.format != nullptr;

    std::unique_ptr<Resource> resource;
    const auto fit = best_fit(dimensions);
    // WebGPU has no command that clears a texture.
    if (fit != kept_.end() && !(texture && contents == Contents::zeros)) {
        if (contents == Contents::zeros) queue_.clear({fit->resource.get(), 0, size});
        resource = std::move(fit->resource);
        kept_.erase(fit);
        kept_bytes_ -= resource->size();
    } else {
        const uint64_t needed = in_use_ + size;
        const uint64_t peak = std::max(peak_, needed);
        const bool own_memory = device_.adapter().kind == AdapterKind::discrete;
        const uint64_t most = std::max(peak + slack_bytes, own_memory ? std::min(2 * peak, ceiling_ / 2) : 0);
        keep_at_most(kept_.size() > max_kept ? 0 : std::max(needed, std::min(most, ceiling_)) - needed);
        for (bool retried = false; !resource; retried = true) {
            try {
                resource = std::make_unique<Resource>(device_, Resource::Use::storage, dimensions);
            } catch (const OutOfMemory&) {
                if (retried) {
                    // Somewhat less, so that transfers and the driver have room.
                    ceiling_ = std::min(ceiling_, std::max(in_use_ / 8 * 7, size / 2));
                    throw OutOfMemory(fmt::format("out of device memory: {} more are needed, with {} in use",
                                                  format_bytes(size), format_bytes(in_use_)));
                }
                trim();
            }
        }
        // wgpu zeroes each byte on its first use, but overlooks uses through dynamic offsets: it would zero
        // such a window again, after a shader has written it.
        if (!texture) queue_.clear({resource.get(), 0, size});
    }
    in_use_ += resource->size();
    peak_ = std::max(peak_, in_use_);
    return {resource.release(), {this, size}};
}

void Memory::keep_at_most(uint64_t bytes) {
    if (kept_bytes_ <= bytes) return;
    queue_.flush();
    queue_.drop_bind_groups();
    while (kept_bytes_ > bytes) {
        kept_bytes_ -= kept_.front().resource->size();
        kept_.pop_front();
    }
    queue_.finish();  // The memory is free only once the work that uses it is done.
}

void Memory::trim() {
    keep_at_most(0);
    peak_ = in_use_;
}

}  // namespace widegrid::gpu
