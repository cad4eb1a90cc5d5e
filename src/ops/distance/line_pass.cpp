#include "ops/distance/line_pass.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "distance_cost.wgsl.hpp"
#include "distance_line.wgsl.hpp"
#include "distance_probes.wgsl.hpp"
#include "distance_root.wgsl.hpp"
#include "distance_search.wgsl.hpp"
#include "distance_store.wgsl.hpp"
#include "layout/rounding.hpp"

namespace widegrid::ops::distance {
namespace {

constexpr int64_t most_narrow_side = 32768;
constexpr int64_t most_radix = 32;
constexpr int64_t most_share = 4;
constexpr int64_t most_local_bytes = 16384;
// Fewer workgroups would leave a GPU partly idle.
constexpr int64_t enough_groups = 1024;
constexpr int64_t spilled_team = 2;
constexpr int64_t quads_step = 64;

int64_t word(bool flag) {
    return flag ? 1 : 0;
}

// The square of a spacing as a Real of distance_root.wgsl, with 63 or 64 digits.
std::array<int64_t, 4> real_square(double spacing) {
    int power = 0;
    const double fraction = std::frexp(spacing, &power);
    const double high = fraction * fraction;
    const double low = std::fma(fraction, fraction, -high);
    const uint64_t digits = static_cast<uint64_t>(std::ldexp(high, 64)) +
                            static_cast<uint64_t>(std::llround(std::ldexp(low, 64)));
    return {static_cast<int64_t>(digits & 0xffffffff), static_cast<int64_t>(digits >> 32), (2 * power) - 64,
            0};
}

}  // namespace

int64_t Problem::far() const {
    int64_t sum = 1;
    for (const int64_t side : grid)
        sum += (std::min(side, most_narrow_side) - 1) * (std::min(side, most_narrow_side) - 1);
    return sum;
}

bool Problem::wide() const {
    // A key adds two squared positions to a cost.
    const int64_t last = round_up(std::ranges::max(grid), 4) - 1;
    return last >= most_narrow_side || far() + (2 * last * last) >= UINT32_MAX;
}

Type Problem::way_type() const {
    return wide() ? Type::vector(Scalar::u32, 2) : Type(Scalar::u32);
}

Extent strides_of(const Extent& size, const std::array<size_t, 3>& order) {
    Extent strides{};
    strides[order[2]] = 1;
    strides[order[1]] = size[order[2]];
    strides[order[0]] = size[order[2]] * size[order[1]];
    return strides;
}

void reserve(runtime::Context& context, Block& block, const Type& type, int64_t cells) {
    if (block.scratch && block.capacity >= cells) return;
    block = {};
    block = Block::make(context, type, cells);
}

LinePass::LinePass(Operation& operation, const Problem& problem, size_t axis, int64_t most_cells)
    : context_(&operation.context()),
      problem_(problem),
      axis_(axis),
      segment_(std::min(problem.grid[axis], most_cells)),
      radix_(std::min(most_radix, static_cast<int64_t>(std::bit_ceil<uint64_t>(segment_)))) {}

LinePass::Layout LinePass::layout_for(int64_t lines) const {
    // An odd pitch keeps neighbouring lines in different banks.
    Layout layout{.pitch = ceil_div(segment_, 4) | 1,
                  .probes = segment_ > radix_ ? ceil_div(segment_, radix_) + 2 : 0};
    const int64_t room = std::min<int64_t>(
        most_local_bytes, static_cast<int64_t>(context_->limits().max_compute_workgroup_storage_size));
    const int64_t quads = round_down(room / (quad_bytes() + 1), 16);
    // There is room for a probe beside every four quads.
    const int64_t share = std::max(layout.pitch, 4 * layout.probes);
    const int64_t fitting = quads / share;
    const int64_t most_lines = fitting > 0 ? fitting : spilled_team;
    layout.team = static_cast<int64_t>(
        std::bit_floor<uint64_t>(std::clamp<int64_t>(lines / enough_groups, 1, most_lines)));
    if (fitting == 0) return layout;
    // Less memory lets more workgroups run at once. Few sizes keep the shaders few.
    layout.local_quads = std::min(quads, round_up(layout.team * share, quads_step));
    layout.local_probes = layout.local_quads / 4;
    return layout;
}

Shader LinePass::shader_for(const Layout& layout) const {
    const bool last = axis_ == problem_.last_axis;
    Shader shader("distance", wgsl::distance_line);
    shader.include(wgsl::distance_cost)
        .include(wgsl::distance_search)
        .include(wgsl::distance_store)
        .constant("LANES", lanes_within(context_->limits()))
        .constant("PROBED", word(layout.probes > 0))
        .constant("RADIX", radix_)
        .constant("SHARE", std::min(most_share, radix_))
        .constant("LOCAL_QUADS", layout.local_quads)
        .constant("LOCAL_PROBES", layout.local_probes)
        .constant("AXIS", static_cast<int64_t>(axis_))
        .constant("MASK_AXIS", static_cast<int64_t>(problem_.mask_axis))
        .constant("MARKS", word(!last || problem_.grid[problem_.middle_axis] == 1))
        .constant("WIDE", word(problem_.wide()))
        .constant("WEIGHTED", word(problem_.weighted()))
        .constant("STEPS", word(problem_.sampled() || problem_.indices > 0))
        .constant("SEGMENTS", word(segment_ < problem_.grid[axis_]))
        .constant("LAST", word(last))
        .workgroup_bytes((layout.local_quads * quad_bytes()) + (layout.local_probes * 4));
    if (layout.probes > 0) shader.include(wgsl::distance_probes);
    if (last) {
        shader.include(wgsl::distance_root)
            .constant("SAMPLED", word(problem_.sampled()))
            .constant("SHORT_ROOT", word(!problem_.sampled() && !problem_.wide()))
            .constant("F64", word(problem_.type == Scalar::f64))
            .constant("INDICES", problem_.indices);
    }
    return shader;
}

std::vector<int64_t> LinePass::job(const Layout& layout, const Region& from, const Extent& source_strides,
                                   const Region& to, const Extent& target_strides) const {
    const Extent size = to.size();
    const int64_t length = problem_.grid[axis_];
    std::vector<int64_t> words{volume(size) / size[axis_], length, std::countr_zero<uint64_t>(layout.team)};
    const auto add = [&](const Extent& vector, int64_t next) {
        words.insert(words.end(), {vector[0], vector[1], vector[2], next});
    };
    Extent low = to.low;
    low[axis_] = 0;
    add(low, size[axis_ == 2 ? 1 : 2]);
    add(source_strides, layout.pitch);
    add(target_strides, ceil_div(size[axis_], radix_));
    add({from.low[axis_], from.size()[axis_], to.low[axis_]}, size[axis_]);
    add({word(from.low[axis_] > 0), word(from.high[axis_] < length), word(problem_.negative)},
        problem_.far());

    const std::array spacings{problem_.spacing[problem_.mask_axis], problem_.spacing[problem_.middle_axis],
                              problem_.spacing[axis_]};
    for (const double spacing : spacings) {
        // Scaling by a power of two keeps simple spacings exact.
        const double scaled = std::ldexp(spacing, -std::ilogb(std::ranges::max(problem_.spacing)));
        words.push_back(std::bit_cast<uint32_t>(static_cast<float>(scaled * scaled)));
    }
    int64_t widest_gap = 1;
    while (widest_gap * radix_ < size[axis_]) widest_gap *= radix_;
    words.push_back(widest_gap);
    for (const double spacing : spacings) std::ranges::copy(real_square(spacing), std::back_inserter(words));
    return words;
}

void LinePass::run(const Region& from, const Strided& source, const Region& to, const Strided& target,
                   const std::vector<Block>& indices) {
    const int64_t lines = volume(to.size()) / to.size()[axis_];
    const Layout layout = layout_for(lines);
    const int64_t spilled = layout.local_quads > 0 ? 0 : lines;
    reserve(*context_, heights_, Scalar::u32, spilled * layout.pitch * quad_bytes() / 4);
    reserve(*context_, probes_, Scalar::u32, spilled * layout.probes);
    const int64_t kept = segment_ < problem_.grid[axis_] ? volume(to.size()) : 0;
    reserve(*context_, kept_, Scalar::u32, kept * problem_.cell_bytes() / 4);
    std::vector windows{source.block.window, heights_.window, probes_.window, kept_.window,
                        target.block.window};
    for (const Block& block : indices) windows.push_back(block.window);
    shader_for(layout).run(*context_, ceil_div(lines, layout.team),
                           job(layout, from, source.strides, to, target.strides), windows,
                           traffic(4 * problem_.cell_bytes() * lines * segment_));
}

}  // namespace widegrid::ops::distance
