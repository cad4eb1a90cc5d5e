// One page at a time, on the device, of a table or accum that is on the host.
#pragma once

#include <cstdint>
#include <optional>

#include "runtime/array_state.hpp"

namespace widegrid::runtime {

class PageCache {
public:
    /// Pages take at most `bytes`. With `writes`, they go back to the array. Throws OutOfMemory.
    PageCache(ArrayState& array, const Form& form, uint64_t bytes, bool writes);

    /// Of the whole array.
    [[nodiscard]] const Paging& paging() const { return paging_; }
    [[nodiscard]] gpu::Window window() const { return slot_.window(0); }
    [[nodiscard]] std::optional<int64_t> page() const { return page_; }

    void load(int64_t page);
    void unload();

private:
    void move(bool up);

    ArrayState* array_;
    bool writes_;
    Paging paging_;
    Pages slot_;
    std::optional<int64_t> page_;
};

}  // namespace widegrid::runtime
