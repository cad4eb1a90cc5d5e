// Long runs that survive the end of their process.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "widegrid/kernel.hpp"

namespace widegrid {

struct CheckpointOptions {
    std::filesystem::path
        folder;            ///< Made if need be. Files in it that are not the checkpoint's are left alone.
    double seconds = 600;  ///< About how long to run between two checkpoints.
};

struct CheckpointedRun {
    RunReport report;            ///< `steps` counts from the start of the run, and `passes` only this call.
    uint64_t resumed_steps = 0;  ///< Those that the checkpoint already held.
};

/// Does what kernel(arguments, options) does, and saves the written arrays at intervals and at the end. Give
/// the arrays as they are before the first step: if the folder holds a checkpoint, the run goes on from
/// there.
///
/// `source` is the kernel's. Throws InputError if another run uses the folder, or if its checkpoint is
/// damaged, is of a newer format, is past `options.steps`, or has another kernel, value, boundary or input.
CheckpointedRun run_with_checkpoints(const Kernel& kernel, std::string_view source,
                                     const Arguments& arguments, const RunOptions& options,
                                     const CheckpointOptions& checkpoints);

}  // namespace widegrid
