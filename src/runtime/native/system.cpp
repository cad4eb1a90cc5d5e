#include "runtime/system.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace widegrid::runtime {

// Lavapipe crashes when it is refused memory, so every limit that can be known counts.
uint64_t host_bytes() {
    const auto page = static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
    uint64_t bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * page;
    if (uint64_t container = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> container)
        bytes = std::min(bytes, container);
    if (rlimit space{}; getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY) {
        // Threads that start later reserve address space too, so only half of what is left counts.
        uint64_t mapped = 0;
        std::ifstream("/proc/self/statm") >> mapped;
        bytes = std::min<uint64_t>(bytes,
                                   (space.rlim_cur - std::min<uint64_t>(space.rlim_cur, mapped * page)) / 2);
    }
    return bytes;
}

uint64_t addressable_bytes() {
    return SIZE_MAX / 2;
}

std::shared_ptr<Store> scratch_store(const std::filesystem::path& folder, uint64_t bytes) {
    return FileStore::scratch(folder, bytes);
}

}  // namespace widegrid::runtime
