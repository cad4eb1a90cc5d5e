#pragma once

#include "runtime/pages.hpp"
#include "widegrid/array.hpp"

namespace widegrid::runtime {

/// What the copies of a widegrid::Array share.
struct ArrayState {
    Device device;
    Shape shape;
    Type type;
    Pages pages;  ///< Guarded by the context's mutex, as is the next.
    /// What calls have asked of its paging. Meeting all of it keeps kernels from undoing one another's
    /// paging.
    PagingNeeds needs{};
};

}  // namespace widegrid::runtime
