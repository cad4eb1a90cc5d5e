#include "runtime/copy.hpp"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "copy.wgsl.hpp"
#include "copy_texels.wgsl.hpp"
#include "layout/rounding.hpp"
#include "runtime/items.hpp"
#include "runtime/texture_copy.hpp"

namespace widegrid::runtime {
namespace {

// Runs of bytes, spaced evenly along three dimensions.
struct Runs {
    int64_t length = 0;
    int64_t from = 0;
    int64_t to = 0;
    Extent count{};
    Extent from_stride{};
    Extent to_stride{};

    [[nodiscard]] bool aligned_to(int64_t bytes) const {
        int64_t all = length | from | to;
        for (size_t i = 0; i < 3; ++i) all |= count[i] > 1 ? from_stride[i] | to_stride[i] : 0;
        return all % bytes == 0;
    }
};

// The runs of `planes` equal planes from `plane` on, joined where they touch.
Runs runs_of(const View& from, const View& to, const Region& region, const Plane& plane, int64_t planes) {
    const auto strides = [&](const View& view) {
        return Extent{view.room[2] * plane.size, view.room[1] * view.room[2] * plane.size,
                      view.capacity * plane.size};
    };
    const Extent size = region.size();
    // Whole rows take their padding along, which lets them join.
    const bool whole_rows = !from.partial && !to.partial && from.room[2] == to.room[2] &&
                            size[2] == from.region.size()[2] && size[2] == to.region.size()[2];
    Runs runs{.length = (whole_rows ? to.room[2] : size[2]) * plane.size,
              .from = from.offset(plane, region.low),
              .to = to.offset(plane, region.low),
              .count = {size[1], size[0], planes},
              .from_stride = strides(from),
              .to_stride = strides(to)};
    for (size_t i = 0; i < 3; ++i) {
        if (runs.from_stride[i] != runs.length || runs.to_stride[i] != runs.length) continue;
        runs.length *= std::exchange(runs.count[i], 1);
    }
    return runs;
}

std::vector<Runs> runs_of(const View& from, const View& to, const Region& region) {
    std::vector<Runs> all;
    for (auto first = from.planes.begin(); first != from.planes.end();) {
        const auto end = std::find_if(first, from.planes.end(),
                                      [&](const Plane& plane) { return plane.size != first->size; });
        all.push_back(runs_of(from, to, region, *first, end - first));
        first = end;
    }
    return all;
}

bool suits_copy_commands(const Runs& runs) {
    constexpr int64_t long_run = int64_t{1} << 20;
    return runs.aligned_to(4) && (volume(runs.count) == 1 || runs.length >= long_run);
}

void copy_by_commands(Context& context, const gpu::Window& from, const gpu::Window& to, const Runs& runs) {
    for_each_block({.high = runs.count}, {1, 1, 1}, [&](const Region& run) {
        const auto part = [&](const gpu::Window& window, int64_t start, const Extent& stride) {
            for (size_t i = 0; i < 3; ++i) start += run.low[i] * stride[i];
            return gpu::Window{window.resource, window.offset + start, static_cast<uint64_t>(runs.length)};
        };
        context.queue.copy(part(from, runs.from, runs.from_stride), part(to, runs.to, runs.to_stride));
    });
}

void copy_by_shader(Context& context, const gpu::Window& from, const gpu::Window& to, const Runs& runs) {
    const bool blocks = runs.aligned_to(16);
    const TexelFormat* format = to.resource->dimensions().format;
    if (!blocks && runs.aligned_to(4) && volume(runs.count) == 1) {
        run_items(context, {wgsl::copy, "copy_stretch", 64}, ceil_div(runs.length, 2048) * 64,
                  {0, runs.length, 0, 0, 0, runs.from, 0, 0, 0, runs.to}, std::array{from, to});
        return;
    }
    const int64_t item_bytes = blocks ? 16 : 4;
    // A run that is not aligned may touch one word more than its length needs.
    const int64_t items_per_run = runs.aligned_to(4) ? runs.length / item_bytes : (runs.length + 6) / 4;
    const int64_t items = items_per_run * volume(runs.count);
    static const std::string with_texels = std::string(wgsl::copy).append(wgsl::copy_texels);
    run_items(context,
              {format != nullptr ? std::string_view(with_texels) : wgsl::copy,
               format != nullptr ? "copy_texels"
               : blocks          ? "copy_blocks"
                                 : "copy_words",
               2.0 * static_cast<double>(item_bytes), format},
              items,
              {items_per_run, runs.length, runs.from_stride[0], runs.from_stride[1], runs.from_stride[2],
               runs.from, runs.to_stride[0], runs.to_stride[1], runs.to_stride[2], runs.to, runs.count[0],
               runs.count[1], runs.count[2]},
              std::array{from, to});
}

// Copy commands would go through scratch memory, and are far slower.
bool suits_texel_shader(const Limits& limits, const View& from, const View& to,
                        const std::vector<Runs>& all) {
    if (from.medium != Medium::buffer || to.medium != Medium::folded ||
        limits.max_storage_textures_per_shader_stage == 0)
        return false;
    const TexelFormat& format = *to.window.resource->dimensions().format;
    return format.bytes == 16 &&
           std::ranges::all_of(all, [](const Runs& runs) { return runs.aligned_to(16); });
}

// Copies through a scratch buffer that is laid out like `middle`.
void bounce(Context& context, const View& from, View middle, const View& to, const Region& region) {
    const gpu::Memory::Lease scratch = allocate_scratch(context, static_cast<int64_t>(middle.bytes()));
    middle.window = {scratch.get(), 0, middle.bytes()};
    middle.staging = false;
    if (from.staging) {
        context.queue.copy(from.window, middle.window);
    } else {
        copy_cells(context, from, middle, region);
    }
    if (to.staging) {
        context.queue.copy(middle.window, to.window);
    } else {
        copy_cells(context, middle, to, region);
    }
}

}  // namespace

View View::compact(std::span<const Plane> planes, const Region& region, int64_t pitch) {
    const Extent room{region.size()[0], region.size()[1], pitch};
    return {.planes = planes, .region = region, .room = room, .capacity = round_up(volume(room), 16)};
}

uint64_t View::bytes() const {
    return static_cast<uint64_t>(capacity) * (planes.back().offset + planes.back().size);
}

int64_t View::offset(const Plane& plane, const Extent& at) const {
    const Extent local = at - region.low;
    return start + (capacity * plane.offset) +
           (((((local[0] * room[1]) + local[1]) * room[2]) + local[2]) * plane.size);
}

gpu::Memory::Lease allocate_scratch(Context& context, int64_t bytes) {
    const auto size = static_cast<uint64_t>(bytes);
    return context.memory.allocate_scratch(
        std::max(size, std::min(std::bit_ceil(size), context.staging.max_bytes())));
}

void copy_cells(Context& context, const View& from, const View& to, const Region& region) {
    const bool textures = from.medium != Medium::buffer || to.medium != Medium::buffer;
    const std::vector<Runs> all = runs_of(from, to, region);
    // A GPU's copy commands reach a third of a shader's rate; a CPU's are plain memcpy.
    const bool commands = from.staging || to.staging || context.device.adapter().kind == AdapterKind::cpu;
    if (commands && !textures && from.window.resource != to.window.resource &&
        std::ranges::all_of(all, suits_copy_commands)) {
        for (const Runs& runs : all) copy_by_commands(context, from.window, to.window, runs);
    } else if (from.staging || to.staging) {
        bounce(context, from, from.staging ? from : to, to, region);
    } else if (textures && !suits_texel_shader(context.limits(), from, to, all)) {
        copy_texture_cells(context, from, to, region);
    } else if (from.window == to.window) {
        bounce(context, from, View::compact(from.planes, region, region.size()[2]), to, region);
    } else {
        for (const Runs& runs : all) copy_by_shader(context, from.window, to.window, runs);
    }
}

}  // namespace widegrid::runtime
