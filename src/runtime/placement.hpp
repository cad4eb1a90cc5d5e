// Sharing out a shader's bindings among a call's tables and accums.
#pragma once

#include <vector>

#include "codegen/job.hpp"
#include "runtime/call.hpp"
#include "runtime/context.hpp"

namespace widegrid::runtime {

/// A table keeps its storage while its pages have bindings enough. Else it is read from folded textures,
/// which hold far more, and if those do not suffice it moves to the host. An accum is always in buffers, and
/// takes the bindings that are left. Throws InputError.
std::vector<codegen::Table> place_tables(Context& context, const std::vector<Parameter>& parameters,
                                         const Call& call);

}  // namespace widegrid::runtime
