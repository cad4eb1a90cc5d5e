#include "runtime/page_cache.hpp"

#include <algorithm>

#include "runtime/transfer.hpp"

namespace widegrid::runtime {
namespace {

Paging paging_within(const ArrayState& array, const Form& form, uint64_t bytes) {
    Limits limits = array.device.limits();
    const uint64_t least = std::max<uint64_t>(uint64_t{32} * form.cell_bytes(), 1024);
    limits.max_storage_buffer_binding_size =
        std::min(limits.max_storage_buffer_binding_size, std::max(bytes, least));
    return choose_paging(fold(array.shape), form.needs(), limits);
}

}  // namespace

PageCache::PageCache(ArrayState& array, const Form& form, uint64_t bytes, bool writes)
    : array_(&array),
      writes_(writes),
      paging_(paging_within(array, form, bytes)),
      slot_(array.device.context(), {.grid = paging_.core, .core = paging_.core, .pitch = paging_.pitch},
            form, Pages::Contents::any) {}

void PageCache::move(bool up) {
    const Region owned = paging_.owned(page_.value());
    Transfer transfer(array_->device.context());
    transfer.add(up ? Transfer::Direction::up : Transfer::Direction::down, slot_, {.high = owned.size()},
                 {array_->store.get(), Region{.high = paging_.grid}.shifted(Extent{} - owned.low)});
    transfer.finish();
}

void PageCache::load(int64_t page) {
    if (page_ == page) return;
    unload();
    page_ = page;
    move(true);
}

void PageCache::unload() {
    if (page_ && writes_) move(false);
    page_.reset();
}

}  // namespace widegrid::runtime
