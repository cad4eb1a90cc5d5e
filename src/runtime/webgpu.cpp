#include "widegrid/webgpu.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "layout/rounding.hpp"
#include "runtime/array_state.hpp"
#include "runtime/team/team.hpp"

namespace widegrid {
namespace {

using runtime::Context;
using runtime::Pages;

// Pages without padding or margins. Where the shape allows, each starts where a binding may.
Paging dense_paging(const Shape& shape, const Form& form, const Limits& limits) {
    const Extent grid = fold(shape);
    if (volume(grid) == 0) return {};
    const auto alignment = static_cast<int64_t>(limits.min_storage_buffer_offset_alignment);
    const auto most_cells = [&](int64_t slack) {
        const int64_t cells = (static_cast<int64_t>(max_page_bytes(limits)) - slack) / form.cell_bytes();
        return std::min(round_down(cells, 16), max_page_side);
    };
    choose_paging({1, 1, 1}, form.needs(), limits);  // Throws if not even a cell fits.
    Extent core = contiguous_block(grid, most_cells(0));
    const size_t axis = grid[0] > 1 ? 0 : grid[1] > 1 ? 1 : x_axis;
    const int64_t layer = volume(grid) / grid[axis];
    if (core != grid)
        core[axis] =
            round_down(most_cells(0) / layer, alignment / std::gcd(alignment, layer * form.cell_bytes()));
    if (core[axis] == 0) core = contiguous_block(grid, most_cells(alignment));
    return {.grid = grid, .core = core, .pitch = core[x_axis]};
}

}  // namespace

Device adopt(WGPUDevice device, WGPUAdapter adapter, const DeviceOptions& options) {
    return Device(std::make_shared<Context>(options, device, adapter));
}

WGPUDevice handle_of(const Device& device) {
    return runtime::working_device(device).context().device.raw();
}

Array wrap(const Device& device, WGPUBuffer buffer, const Shape& shape, const Type& type, uint64_t offset) {
    runtime::refuse_team(device, "wrapping a buffer");
    Context& context = device.context();
    const std::scoped_lock lock(context.mutex);
    auto resource = std::make_unique<gpu::Resource>(context.device, buffer);
    const Form form = Form::like_wgsl(type);
    if (offset % context.limits().min_storage_buffer_offset_alignment != 0) {
        throw InputError(fmt::format("the offset {} is not a multiple of minStorageBufferOffsetAlignment={}",
                                     offset, context.limits().min_storage_buffer_offset_alignment));
    }
    if (offset > resource->size() ||
        cell_count(shape) > round_down(resource->size() - offset, 4) / form.cell_bytes()) {
        throw InputError(fmt::format(
            "a buffer of {} bytes does not hold {} cells of {} bytes, in whole words, from offset {}",
            resource->size(), format_shape(shape), form.cell_bytes(), offset));
    }
    const Paging paging = dense_paging(shape, form, context.limits());
    return runtime::make_array(
        device, shape, Pages(context, paging, form, context.memory.borrow(std::move(resource)), offset));
}

Array wrap(const Device& device, WGPUTexture texture) {
    runtime::refuse_team(device, "wrapping a texture");
    Context& context = device.context();
    const std::scoped_lock lock(context.mutex);
    auto resource = std::make_unique<gpu::Resource>(context.device, texture);
    const TexelFormat* format = resource->dimensions().format;
    const Extent size = resource->dimensions().texels;
    const Scalar channel = format->channel.value();
    Form form =
        Form::in_buffer(format->channels == 1 ? Type(channel) : Type::vector(channel, format->channels));
    form.medium = Medium::image;
    form.format = format;
    form.read_write = context.texel_support(*format) == TexelSupport::read_write;
    const Paging paging{.grid = size, .core = size, .pitch = size[x_axis]};
    return runtime::make_array(device, last_axes(size, size[0] > 1 ? 3 : 2),
                               Pages(context, paging, form, context.memory.borrow(std::move(resource)), 0));
}

std::vector<Page> pages_of(const Array& array) {
    runtime::refuse_team(array.device(), "listing pages");
    Context& context = array.device().context();
    const std::scoped_lock lock(context.mutex);
    array.state().move_to_device();
    array.state().handed_out = true;
    context.queue.flush();
    const Pages& pages = array.state().pages;
    const Paging& paging = pages.paging();
    const size_t rank = array.shape().size();
    std::vector<Page> listed;
    for (int64_t page = 0; page < paging.pages(); ++page) {
        const gpu::Window window = pages.window(page);
        listed.push_back(
            {.box = {last_axes(paging.owned(page).low, rank), last_axes(paging.owned(page).size(), rank)},
             .corner = last_axes(paging.margin, rank),
             .room = last_axes(paging.room(), rank),
             .buffer = window.resource->buffer(),
             .offset = window.offset,
             .size = window.size,
             .texture = window.resource->texture(),
             .folded = pages.form().medium == Medium::folded,
             .planes = static_cast<uint32_t>(pages.form().planes.size()),
             .capacity = static_cast<uint64_t>(paging.capacity())});
    }
    return listed;
}

}  // namespace widegrid
