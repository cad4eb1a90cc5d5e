// A distribution as the integers that generate_random.wgsl works with.
#pragma once

#include <cstdint>

#include "widegrid/generate.hpp"

namespace widegrid::ops {

/// See the shader's Job.
struct Scaling {
    uint64_t offset = 0;
    uint64_t scale = 0;
    uint64_t rejected = 0;
    int most_lead = 0;
};

/// The stored bits of a float's fraction; 0 for other types.
int mantissa_bits(Scalar type);

/// Throws InputError if the distribution is empty or does not suit the type.
Scaling scaling_of(const Distribution& distribution, Scalar type);

}  // namespace widegrid::ops
