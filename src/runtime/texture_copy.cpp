#include "runtime/texture_copy.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "layout/rounding.hpp"

namespace widegrid::runtime {
namespace {

constexpr int64_t row_alignment = 256;

// One copy command between a texture and a scratch buffer.
struct Patch {
    Extent origin;
    Extent size;
    int64_t offset = 0;
    int64_t row_bytes = 0;
};

struct Hull {
    View view;  // Of the scratch buffer, which it does not have yet.
    Region wanted;
    int64_t bytes = 0;
    bool exact = false;  // Whether it holds no cells but the wanted ones.
    std::vector<Patch> patches;
};

// The views here have one plane.
int64_t cell_bytes(const View& view) {
    return view.planes.front().size;
}

int64_t texel_bytes(const View& texture) {
    return texture.window.resource->dimensions().format->bytes;
}

int64_t texel_cells(const View& texture) {
    return texel_bytes(texture) / std::gcd(texel_bytes(texture), cell_bytes(texture));
}

// The whole texels of an image that hold a region.
Region in_whole_texels(const View& image, Region region) {
    const int64_t start = image.region.low[x_axis];
    region.low[x_axis] = start + round_down(region.low[x_axis] - start, texel_cells(image));
    region.high[x_axis] = start + round_up(region.high[x_axis] - start, texel_cells(image));
    return region;
}

Extent texel_at(const View& image, const Extent& cell) {
    Extent at = cell - image.region.low;
    at[x_axis] = ((image.room[x_axis] * image.planes.front().offset) + (at[x_axis] * cell_bytes(image))) /
                 texel_bytes(image);
    return at;
}

Extent texels_of(const View& image, const Region& whole) {
    return texel_at(image, whole.high) - texel_at(image, whole.low);
}

template <class Visit>
void for_each_image_hull(const View& image, const Region& region, int64_t most_bytes, const Visit& visit) {
    const Region whole = in_whole_texels(image, region);
    const int64_t step = row_alignment / std::gcd(row_alignment, cell_bytes(image));
    const int64_t most = round_down(most_bytes / cell_bytes(image), step);
    const Extent padded{whole.size()[0], whole.size()[1], round_up(whole.size()[2], step)};
    for_each_block(whole, contiguous_block(padded, most), [&](const Region& block) {
        const Extent room{block.size()[0], block.size()[1], round_up(block.size()[2], step)};
        const Region wanted = intersect(block, region);
        visit(Hull{.view = {.planes = image.planes, .region = block, .room = room},
                   .wanted = wanted,
                   .bytes = volume(room) * cell_bytes(image),
                   .exact = intersect(block, image.region) == wanted,
                   .patches = {{texel_at(image, block.low), texels_of(image, block), 0,
                                room[2] * cell_bytes(image)}}});
    });
}

// A run of a folded texture's texels, as rectangles.
std::vector<Patch> patches_of(const View& folded, int64_t first, int64_t end) {
    const Extent& size = folded.window.resource->dimensions().texels;
    const int64_t row_bytes = size[2] * texel_bytes(folded);
    std::vector<Patch> patches;
    for (int64_t texel = first; texel < end; texel += volume(patches.back().size)) {
        const Extent origin{texel / size[2] / size[1], texel / size[2] % size[1], texel % size[2]};
        Extent extent{1, 1, std::min(size[2] - origin[2], end - texel)};
        if (extent[2] == size[2] && row_bytes % row_alignment == 0)
            extent[1] = std::min(size[1] - origin[1], (end - texel) / size[2]);
        patches.push_back({origin, extent, (texel - first) * texel_bytes(folded), row_bytes});
    }
    return patches;
}

template <class Visit>
void for_each_folded_hull(const View& folded, const Region& region, int64_t most_bytes, const Visit& visit) {
    const int64_t texel = texel_bytes(folded);
    const int64_t most = (most_bytes - (2 * texel)) / cell_bytes(folded);
    const Plane& plane = folded.planes.front();
    for_each_block(region, contiguous_block(folded.room, most), [&](const Region& block) {
        const int64_t low = folded.offset(plane, block.low);
        const int64_t high = folded.offset(plane, block.high - Extent{1, 1, 0});
        const int64_t bytes = round_up(high, texel) - round_down(low, texel);
        View view = folded;
        view.start = -round_down(low, texel);
        view.partial = true;
        visit(Hull{view, block, round_up(bytes, 16), bytes == volume(block.size()) * cell_bytes(folded),
                   patches_of(folded, low / texel, ceil_div(high, texel))});
    });
}

// Calls `use(hull, load, store)` with the hull in a scratch buffer, and functions that move it from and to
// the texture.
template <class Use>
void for_each_hull(Context& context, const View& texture, const Region& region, const Use& use) {
    const auto visit = [&](Hull hull) {
        const gpu::Memory::Lease scratch = allocate_scratch(context, hull.bytes);
        hull.view.window = {scratch.get(), 0, static_cast<uint64_t>(hull.bytes)};
        hull.view.medium = Medium::buffer;
        const auto move = [&](bool load) {
            for (const Patch& patch : hull.patches) {
                const gpu::Texels texels{texture.window.resource, patch.origin};
                const gpu::Texels rows{scratch.get(),
                                       {},
                                       static_cast<uint64_t>(patch.offset),
                                       static_cast<uint64_t>(patch.row_bytes)};
                context.queue.copy(load ? texels : rows, load ? rows : texels, patch.size);
            }
        };
        use(hull, [&] { move(true); }, [&] { move(false); });
    };
    const auto most_bytes = static_cast<int64_t>(context.staging.max_bytes());
    if (texture.medium == Medium::image) {
        for_each_image_hull(texture, region, most_bytes, visit);
    } else {
        for_each_folded_hull(texture, region, most_bytes, visit);
    }
}

bool copy_between_images(Context& context, const View& from, const View& to, const Region& region) {
    if (from.medium != Medium::image || to.medium != Medium::image ||
        from.window.resource == to.window.resource ||
        from.window.resource->dimensions().format != to.window.resource->dimensions().format) {
        return false;
    }
    const Region whole = in_whole_texels(to, region);
    if (whole != in_whole_texels(from, region) || intersect(whole, to.region) != region) return false;
    // wgpu aborts on a copy of several layers that were last used in different ways.
    for_each_block(whole, {1, whole.size()[1], whole.size()[2]}, [&](const Region& layer) {
        context.queue.copy({from.window.resource, texel_at(from, layer.low)},
                           {to.window.resource, texel_at(to, layer.low)}, texels_of(to, layer));
    });
    return true;
}

void copy_plane(Context& context, const View& from, const View& to, const Region& region) {
    if (copy_between_images(context, from, to, region)) return;
    if (from.medium != Medium::buffer) {
        for_each_hull(context, from, region, [&](const Hull& hull, const auto& load, const auto&) {
            load();
            copy_cells(context, hull.view, to, hull.wanted);
        });
        return;
    }
    for_each_hull(context, to, region, [&](const Hull& hull, const auto& load, const auto& store) {
        if (!hull.exact) load();
        copy_cells(context, from, hull.view, hull.wanted);
        store();
    });
}

}  // namespace

void copy_texture_cells(Context& context, const View& from, const View& to, const Region& region) {
    for (size_t index = 0; index < from.planes.size(); ++index) {
        View source = from;
        View target = to;
        source.planes = target.planes = from.planes.subspan(index, 1);
        copy_plane(context, source, target, region);
    }
}

}  // namespace widegrid::runtime
