// Stores for the arrays that do not fit the device: in host memory within a budget, and beyond that on disk.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "gpu/memory.hpp"
#include "runtime/store.hpp"
#include "widegrid/plan.hpp"

namespace widegrid::runtime {

class HostMemory {
public:
    /// An empty `scratch` stands for $TMPDIR, else /var/tmp.
    HostMemory(uint64_t budget, std::filesystem::path scratch);

    /// Where that many bytes would go now.
    [[nodiscard]] Residence residence_for(uint64_t bytes) const;
    /// Throws IoError.
    std::shared_ptr<Store> allocate(uint64_t bytes, gpu::Memory::Contents contents);
    /// Frees the memory that is kept for reuse.
    void trim();

    [[nodiscard]] uint64_t in_use() const;

private:
    struct Block {
        std::shared_ptr<Store>
            store;  // Free when this is its only owner. Touching new memory is slow, so it is kept.
        uint64_t bytes = 0;
    };

    uint64_t budget_;
    std::filesystem::path scratch_;
    std::vector<Block> blocks_;
};

}  // namespace widegrid::runtime
