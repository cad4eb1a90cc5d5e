#include "ops/distance/line_pass.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "distance_fill.wgsl.hpp"
#include "distance_hull.wgsl.hpp"
#include "distance_line.wgsl.hpp"
#include "distance_probe.wgsl.hpp"
#include "distance_root.wgsl.hpp"
#include "distance_search.wgsl.hpp"
#include "layout/rounding.hpp"
#include "ops/shader.hpp"

namespace widegrid::ops::distance {
namespace {

constexpr int64_t most_narrow_side = 32767;
constexpr int64_t most_band = 32768;
constexpr int64_t usual_band = 256;
constexpr int64_t most_chunk = 8;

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

Shader line_shader(const Problem& problem, size_t axis, bool reads_marks, int64_t lanes) {
    const auto& spacing = problem.spacing;
    Shader shader("distance", wgsl::distance_line);
    shader.constant("LANES", lanes)
        .constant("AXIS", static_cast<int64_t>(axis))
        .constant("MASK_AXIS", static_cast<int64_t>(problem.mask_axis))
        .constant("MARKS", reads_marks ? 1 : 0)
        .constant("WIDE", problem.wide() ? 1 : 0)
        .constant("WEIGHTED", spacing[0] != spacing[1] || spacing[1] != spacing[2] ? 1 : 0);
    return shader;
}

}  // namespace

bool Problem::wide() const {
    return std::ranges::max(grid) > most_narrow_side;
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

LinePass::LinePass(Operation& operation, const Problem& problem, size_t axis, int64_t most_cells)
    : context_(&operation.context()), problem_(problem), axis_(axis) {
    const int64_t length = problem.grid[axis];
    const int64_t wanted = std::clamp(static_cast<int64_t>(std::sqrt(length)), usual_band, most_band);
    band_ = std::min(round_up(ceil_div(length, ceil_div(length, wanted)), most_chunk),
                     round_down(most_cells, most_chunk));
    segment_ = length <= most_cells ? length : round_down(most_cells, band_);
    kept_ =
        Block::make(*context_, Scalar::u32, segment_ < length ? most_cells * problem.entry_bytes() / 4 : 1);
}

bool LinePass::reads_marks() const {
    return axis_ == problem_.middle_axis || problem_.grid[problem_.middle_axis] == 1;
}

std::vector<int64_t> LinePass::job(const Region& from, const Extent& source_strides, const Region& to,
                                   const Extent& target_strides) const {
    const Extent size = to.size();
    const int64_t sources = from.size()[axis_];
    const int64_t length = problem_.grid[axis_];
    std::vector<int64_t> words{volume(size) / size[axis_], length, band_};
    const auto add = [&](const Extent& vector, int64_t next) {
        words.insert(words.end(), {vector[0], vector[1], vector[2], next});
    };
    Extent low = to.low;
    low[axis_] = 0;
    add(low, size[axis_ == 2 ? 1 : 2]);
    add(source_strides, ceil_div(sources, band_));
    add(target_strides, ceil_div(size[axis_], band_) + 1);
    add({from.low[axis_], sources, to.low[axis_]}, size[axis_]);
    add({from.low[axis_] > 0 ? 1 : 0, from.high[axis_] < length ? 1 : 0, problem_.negative ? 1 : 0}, 0);

    const std::array spacings{problem_.spacing[problem_.mask_axis], problem_.spacing[problem_.middle_axis],
                              problem_.spacing[axis_]};
    for (const double spacing : spacings) {
        // Scaling by a power of two keeps simple spacings exact.
        const double scaled = std::ldexp(spacing, -std::ilogb(std::ranges::max(problem_.spacing)));
        words.push_back(std::bit_cast<uint32_t>(static_cast<float>(scaled * scaled)));
    }
    words.push_back(0);
    for (const double spacing : spacings) std::ranges::copy(real_square(spacing), std::back_inserter(words));
    return words;
}

void LinePass::run(const Region& from, const Strided& source, const Region& to, const Strided& target,
                   const std::vector<Block>& indices) {
    const int64_t targets = to.size()[axis_];
    const int64_t lines = volume(to.size()) / targets;
    const int64_t bands = lines * ceil_div(from.size()[axis_], band_);
    const int64_t probe_count = lines * (ceil_div(targets, band_) + 1);
    const int64_t entry_bytes = problem_.entry_bytes();
    const std::vector<int64_t> words = job(from, source.strides, to, target.strides);
    const Block hulls = Block::make(*context_, Scalar::u32, volume(from.size()) * entry_bytes / 4);
    const Block sizes = Block::make(*context_, Scalar::u32, bands);
    const Block probes = Block::make(*context_, Scalar::u32, probe_count);
    const double work = traffic(2 * entry_bytes * volume(from.size()));
    const int64_t lanes = lanes_within(context_->limits(), problem_.wide() ? 64 : 128);
    const auto shader = [&] { return line_shader(problem_, axis_, reads_marks(), lanes); };

    shader()
        .include(wgsl::distance_hull)
        .run(*context_, ceil_div(bands, lanes), words, {source.block.window, hulls.window, sizes.window},
             work);
    shader()
        .include(wgsl::distance_search)
        .include(wgsl::distance_probe)
        .constant("CHUNK", 1)
        .run(*context_, ceil_div(probe_count, lanes), words, {hulls.window, sizes.window, probes.window},
             work / 4);

    const bool last = axis_ == problem_.last_axis;
    const int64_t length = problem_.grid[axis_];
    const int64_t chunk = std::min(most_chunk, static_cast<int64_t>(std::bit_ceil<uint64_t>(length)));
    Shader fill = shader();
    fill.include(wgsl::distance_search)
        .include(wgsl::distance_fill)
        .constant("CHUNK", chunk)
        .constant("SEGMENTS", segment_ < length ? 1 : 0)
        .constant("LAST", last ? 1 : 0)
        .workgroup_bytes((chunk * (lanes + 2) * entry_bytes) + (16 * lanes));
    if (last) {
        fill.include(wgsl::distance_root)
            .constant("SAMPLED", problem_.spacing != std::array{1.0, 1.0, 1.0} ? 1 : 0)
            .constant("F64", problem_.type == Scalar::f64 ? 1 : 0)
            .constant("INDICES", problem_.indices);
    }
    std::vector windows{hulls.window, sizes.window, probes.window, kept_.window, target.block.window};
    for (const Block& block : indices) windows.push_back(block.window);
    fill.run(*context_, ceil_div(lines * ceil_div(targets, chunk), lanes), words, windows, 2 * work);
}

}  // namespace widegrid::ops::distance
