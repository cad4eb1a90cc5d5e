#include "widegrid/view.hpp"

#include <algorithm>

#include "runtime/copy.hpp"
#include "view/painter.hpp"
#include "widegrid/webgpu.hpp"

namespace widegrid {

Array render(const Picture& picture, const ViewOptions& options) {
    const view::Subject subject(picture);
    const view::Frame frame(subject, options);
    const Device& device = picture.array.device();
    runtime::Context& context = device.context();
    Array result(device, {static_cast<uint64_t>(frame.height), static_cast<uint64_t>(frame.width)},
                 Type::vector(Scalar::unorm8, 4), Storage::buffer);
    const view::Painter painter(subject, frame, WGPUTextureFormat_RGBA8Unorm);

    const Region all = view::rectangle(0, 0, frame.height, frame.width);
    const int64_t side =
        std::min(painter.tile_side(), static_cast<int64_t>(context.limits().max_texture_dimension_2d));
    const Extent size = intersect(all, view::rectangle(0, 0, side, side)).size();
    gpu::Dimensions dimensions = gpu::Dimensions::texture(*find_texel_format(Scalar::unorm8, 4), size);
    dimensions.drawn = true;
    const gpu::Memory::Lease texture = context.memory.allocate(dimensions, gpu::Memory::Contents::any);
    for_each_block(all, size, [&](const Region& pixels) {
        painter.paint({texture->view(), pixels});
        const ops::Block block = ops::open(result, pixels);
        const std::span<const Plane> planes = block.form->planes;
        copy_cells(context,
                   {.window = {texture.get(), 0, texture->size()},
                    .planes = planes,
                    .region = pixels,
                    .room = size,
                    .capacity = volume(size),
                    .medium = Medium::image,
                    .partial = true},
                   {.window = block.window,
                    .planes = planes,
                    .region = pixels,
                    .room = pixels.size(),
                    .capacity = block.capacity,
                    .partial = true},
                   pixels);
        ops::write(result, pixels, block);
    });
    context.queue.release();
    return result;
}

void draw(const Picture& picture, const RenderTarget& target, const Viewport& viewport) {
    if (target.view == nullptr) throw InputError("the target's view is null");
    const view::Subject subject(picture);
    const view::Frame frame(subject, {target.width, target.height, viewport});
    view::Painter(subject, frame, target.format)
        .paint({target.view, view::rectangle(0, 0, frame.height, frame.width)});
}

std::pair<double, double> range_of(const Picture& picture) {
    const view::Subject subject(picture);
    const view::Scale scale(subject, view::Pieces(subject));
    return {scale.low, scale.high};
}

}  // namespace widegrid
