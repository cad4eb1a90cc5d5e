#include "runtime/host_memory.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <utility>

#include "runtime/system.hpp"

namespace widegrid::runtime {
namespace {

// Zeros that take no memory until they are written.
class MappedStore final : public SpanStore {
public:
    MappedStore(void* bytes, size_t size) : SpanStore(static_cast<std::byte*>(bytes)), size_(size) {
#ifdef MADV_HUGEPAGE
        madvise(bytes, size, MADV_HUGEPAGE);
#endif
    }
    MappedStore(const MappedStore&) = delete;
    MappedStore& operator=(const MappedStore&) = delete;
    ~MappedStore() override { munmap(SpanStore::data(), size_); }

private:
    size_t size_;
};

// Not /tmp, which is often in memory.
std::filesystem::path default_scratch() {
    const char* chosen = std::getenv("TMPDIR");
    return chosen != nullptr && *chosen != 0 ? chosen : "/var/tmp";
}

}  // namespace

HostMemory::HostMemory(uint64_t budget, std::filesystem::path scratch)
    : budget_(budget), scratch_(scratch.empty() ? default_scratch() : std::move(scratch)) {}

uint64_t HostMemory::in_use() const {
    uint64_t bytes = 0;
    for (const Block& block : blocks_) bytes += block.store.use_count() > 1 ? block.bytes : 0;
    return bytes;
}

Residence HostMemory::residence_for(uint64_t bytes) const {
    return bytes <= budget_ - in_use() ? Residence::host : Residence::disk;
}

std::shared_ptr<Store> HostMemory::allocate(uint64_t bytes, gpu::Memory::Contents contents) {
    for (const Block& block : blocks_) {
        if (contents == gpu::Memory::Contents::any && block.bytes == bytes && block.store.use_count() == 1)
            return block.store;
    }
    trim();
    if (residence_for(bytes) == Residence::host) {
        void* memory = mmap(nullptr, static_cast<size_t>(bytes), PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (memory != MAP_FAILED)
            return blocks_.emplace_back(Block{std::make_shared<MappedStore>(memory, bytes), bytes}).store;
    }
    return scratch_store(scratch_, bytes);
}

void HostMemory::trim() {
    std::erase_if(blocks_, [](const Block& block) { return block.store.use_count() == 1; });
}

}  // namespace widegrid::runtime
