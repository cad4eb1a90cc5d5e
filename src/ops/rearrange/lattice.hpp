// The strided copy between two bindings.
#pragma once

#include <cstdint>
#include <vector>

#include "gpu/resource.hpp"
#include "runtime/context.hpp"

namespace widegrid::ops {

/// `count` positions, with their distances in the source and in the target.
struct Stride {
    int64_t count = 1;
    int64_t from = 0;
    int64_t to = 0;
};

/// Pairs of bytes: a first one in each binding, and all sums of strides from there.
struct Lattice {
    int64_t from = 0;
    int64_t to = 0;
    std::vector<Stride> strides;
};

/// Queues the copy. No byte of the target may appear twice; the others keep their values.
void copy_lattice(runtime::Context& context, const gpu::Window& from, const gpu::Window& to, Lattice lattice);

}  // namespace widegrid::ops
