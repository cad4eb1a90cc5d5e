// Whether a checkpoint belongs to a call.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/checkpoint_record.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid::io {

/// The record of a call before its first step. Reads every input.
CheckpointRecord describe_call(const Kernel& kernel, std::string_view source, const Arguments& arguments,
                               const RunOptions& options);

/// What differs, as in "alpha was 0.1, and is now 0.2". `finished` says that no step is left to run.
std::optional<std::string> find_change(const Kernel& kernel, const CheckpointRecord& saved,
                                       const CheckpointRecord& call, bool finished);

}  // namespace widegrid::io
