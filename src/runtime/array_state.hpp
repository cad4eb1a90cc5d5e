#pragma once

#include <optional>

#include "runtime/pages.hpp"
#include "widegrid/array.hpp"

namespace widegrid::runtime {

/// What the copies of a widegrid::Array share. What can change is guarded by the context's mutex.
struct ArrayState {
    const Device device;
    const Shape shape;
    const Type type;
    Pages pages;
    /// What calls have asked of its paging. Meeting all of it keeps kernels from undoing one another's
    /// paging.
    PagingNeeds needs{};
    /// A caller's buffer or texture. A call may work on other pages, but ends on these.
    std::optional<Pages> home;

    void return_home(bool changed);
};

Array make_array(const Device& device, const Shape& shape, Pages pages);

}  // namespace widegrid::runtime
