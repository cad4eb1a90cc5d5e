// From a call to what the code generator and the shaders need of it.
#pragma once

#include <cstdint>
#include <vector>

#include "codegen/job.hpp"
#include "runtime/call.hpp"
#include "runtime/context.hpp"

namespace widegrid::runtime {

/// A job with the call's grids and tables, and nothing else yet. Completes the call's signature, and moves
/// accums into buffers. Throws InputError.
codegen::Job place_arrays(Context& context, const std::vector<Parameter>& parameters, Call& call);

/// Completes that job. Throws InputError.
codegen::Job job_of(codegen::Job job, const std::vector<Parameter>& parameters, const Call& call,
                    lang::Program program);

/// The values and fills, as the frame holds them. Throws InputError if one does not fit its type.
std::vector<uint32_t> words_of(const codegen::Job& job, const Call& call);

}  // namespace widegrid::runtime
