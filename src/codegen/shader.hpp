// The code generator: a job and a pass give a WGSL compute shader.
//
// A shader computes one region of one page. It knows the page only through its Frame, so one shader serves
// every page and every shape.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codegen/job.hpp"
#include "layout/paging.hpp"
#include "widegrid/error.hpp"
#include "widegrid/limits.hpp"

namespace widegrid::codegen {

inline constexpr std::string_view entry_point = "wg_main";
inline constexpr uint32_t max_strip = 8192;
/// GPUs keep textures in small tiles. Stores run at half speed unless neighbouring invocations cover two
/// rows, with no more than this many in each.
inline constexpr uint32_t texture_row_lanes = 16;

/// The schedule cannot run this job under these limits.
class UnfitSchedule : public InputError {
public:
    UnfitSchedule(const Schedule& schedule, std::string_view reason);
};

struct Port {
    uint32_t grid = 0;
    bool reads = false;
    bool halo = false;  ///< Whether it is read outside the region that the pass computes.
    bool spare =
        false;  ///< Whether it is written to other pages, because the pass still reads the old cells.
};

/// A binding for grids.
struct Binding {
    bool writes = false;
    const TexelFormat* format = nullptr;  ///< Null for a buffer.
    /// Where bindings are too few, it shows a scratch buffer with copies of its grids' pages, end to end.
    bool scratch = false;
    std::vector<Port> ports;
};

/// A grid that would get a copy of another, which goes to its spare. It takes the other's old pages instead.
struct Handover {
    uint32_t from = 0;
    uint32_t to = 0;
};

/// What running a pass takes. It is cheap to work out, unlike the text.
struct Outline {
    std::vector<Binding> bindings;
    std::vector<Handover> handovers;
    /// Into Job::tables. Their slots are the next bindings.
    std::vector<uint32_t> tables;
    bool logs = false;  ///< Whether the log of reads is the last binding.
    PagingNeeds needs;
    /// The grid's last axes that the shader tells apart.
    uint32_t axes = 1;
    /// Whether it treats a page as one row, padding and margins included.
    bool flat = false;
    std::optional<size_t> walk;  ///< The axis that a fused workgroup walks along.
    /// The cells that an invocation computes in a step, or in a turn of the walk.
    uint32_t cells = 0;
    /// With an exchange, the cells that a workgroup stores; along the axis it walks, that is Frame::strip.
    /// Without, the cells that an invocation stores.
    Extent tile{1, 1, 1};
    /// With an exchange, the cells that a workgroup computes besides, along each axis.
    Extent overlap{};
    uint32_t invocations = 0;
    uint64_t workgroup_bytes = 0;
    /// The values that an invocation keeps from turn to turn.
    uint32_t registers = 0;
    /// The values that it takes from other invocations in a turn.
    uint32_t fetches = 0;
    /// The operations of a cell and a step that shared rows make needless.
    uint64_t spared = 0;
    uint64_t uniform_bytes = 0;

    [[nodiscard]] bool writes_texture() const;
};

/// Throws UnfitSchedule.
Outline outline(const Job& job, const Pass& pass, const Limits& limits);

struct Shader {
    std::string wgsl;
    std::vector<std::optional<lang::Span>> origins;  ///< What the user wrote for each line.
};

Shader generate(const Job& job, const Pass& pass, const Limits& limits);

}  // namespace widegrid::codegen
