// How a fused pass divides its walk among workgroups.
//
// Each strip repeats the overlap, so long strips waste the least. But a GPU idles while its last workgroups
// finish, so the last should be short. Hence a few waves of strips that get shorter.
#pragma once

#include <cstdint>

#include "codegen/shader.hpp"
#include "layout/paging.hpp"

namespace widegrid::runtime {

/// About how many invocations of a fused shader a large GPU runs at once.
inline constexpr double resident_invocations = 50e3;

struct Strips {
    int64_t length = 1;  ///< On average.
    double taper = 0;    ///< The first is longer, and the last shorter, by this share.
};

/// A `length` of 0 is fitted to the pages.
Strips plan_strips(const codegen::Outline& outline, const Paging& paging, int64_t length);

}  // namespace widegrid::runtime
