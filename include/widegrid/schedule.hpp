// How a kernel's work is laid over the GPU. A schedule changes the speed, never the meaning.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace widegrid {

/// Where an invocation gets the neighbours that it does not own.
enum class Exchange : uint8_t {
    memory,     ///< From the array. Runs any kernel, but fuses steps only if it reads no neighbours.
    workgroup,  ///< Through workgroup memory. Fuses steps on every device.
    subgroup,   ///< By subgroup shuffles along the last axis. Fuses steps where the device has subgroups.
};

struct Schedule {
    Exchange exchange = Exchange::memory;
    uint32_t steps = 1;   ///< Steps fused into one pass.
    uint32_t width = 4;   ///< Cells that an invocation owns along the last axis.
    uint32_t height = 1;  ///< Cells that it owns along the axis before, unless it walks down that axis.
    uint32_t lanes = 64;  ///< Invocations along the last axis; with `memory`, in the whole workgroup.
    uint32_t rows = 1;    ///< Invocations along the middle axis of a fused volume.
    uint32_t strip = 0;  ///< Cells that a fused workgroup walks along the first axis; 0 fits it to the array.
    uint32_t unroll = 1;    ///< Turns of that walk that are written out in one loop body.
    uint32_t prefetch = 0;  ///< Turns by which loads run ahead.
    /// Trips that each serve the cells whose first read is in one part of the largest table. A GPU reads at
    /// random far faster within 2 GiB than beyond.
    uint32_t sweeps = 1;
    /// 1 suits a short axis. With `memory`, an invocation's cells run on from one row into the next. With an
    /// exchange, it holds the shorter axis of a plane whole, and nothing walks.
    uint32_t thin = 0;

    /// Reads what to_string writes: "subgroup,steps=8,width=4,lanes=32". Missing fields keep their defaults.
    static Schedule parse(std::string_view text);

    auto operator<=>(const Schedule&) const = default;
};

std::string to_string(const Schedule& schedule);

}  // namespace widegrid
