// The uniforms of one dispatch. This is the host's twin of wg_Frame in library.wgsl, which explains them.
#pragma once

#include <array>
#include <cstdint>

namespace widegrid::codegen {

struct Frame {
    std::array<int32_t, 3> low{};
    uint32_t pitch = 0;
    std::array<int32_t, 3> high{};
    uint32_t slice = 0;
    std::array<int32_t, 3> first{};
    uint32_t capacity = 0;
    std::array<int32_t, 3> end{};
    uint32_t iteration = 0;
    std::array<int32_t, 3> stored{};
    uint32_t steps = 0;
    std::array<uint32_t, 3> lanes{1, 1, 1};
    int32_t strip = 0;
    std::array<uint32_t, 4> origin{};
    std::array<uint32_t, 4> shape{};
    uint64_t flat_origin = 0;
    uint64_t flat_row = 0;
    uint64_t flat_slice = 0;
    uint32_t taper = 0;
    uint32_t backward = 0;
    uint32_t stores = 1;
    uint32_t log_first = 0;
    uint32_t sweep = 0;
    uint32_t zero = 0;
    std::array<int32_t, 3> own_low{};
    uint32_t log_start = 0;
    std::array<int32_t, 3> own_high{};
    uint32_t log_entries = 0;
    std::array<uint32_t, 4> lane_scales{};
    // The values follow.
};

static_assert(sizeof(Frame) == 224);

/// The fixed-point 1 of Frame::lane_scales. Quotients by up to 1024 are exact for all lanes.
inline constexpr uint32_t lane_scale = 1U << 20;

/// The twin of wg_Table in lookups.wgsl. These lie among the values.
struct TableFrame {
    std::array<uint32_t, 4> shape{};
    std::array<uint32_t, 4> shape_high{};
    std::array<uint32_t, 3> core{};
    uint32_t pitch = 0;
    std::array<uint32_t, 3> margin{};
    uint32_t slice = 0;
    std::array<uint32_t, 3> counts{};
    uint32_t capacity = 0;
    uint32_t first_page = 0;
    uint32_t replicas = 1;
    uint32_t first_flag = 0;
    uint32_t padding = 0;
};

/// An edge of the grid that is farther than this from a page is placed at this distance. It exceeds any
/// reach.
inline constexpr int64_t horizon = int64_t{1} << 22;

}  // namespace widegrid::codegen
