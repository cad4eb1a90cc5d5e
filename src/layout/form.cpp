#include "layout/form.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "layout/rounding.hpp"
#include "widegrid/error.hpp"

namespace widegrid {
namespace {

struct Footprint {
    uint32_t size = 0;
    uint32_t alignment = 1;
};

// Appends the offset of each leaf by WGSL's rules, counted from the start of `type`.
Footprint lay_out(const Type& type, std::vector<uint32_t>& offsets) {
    if (type.kind() == Type::Kind::scalar || type.kind() == Type::Kind::vector) {
        for (const Leaf& leaf : type.leaves()) offsets.push_back(leaf.offset);
        return {type.size(), size_of(type.scalar()) * (type.count() == 3 ? 4 : type.count())};
    }
    Footprint whole;
    const bool record = type.kind() == Type::Kind::record;
    for (size_t i = 0; i < (record ? type.fields().size() : type.count()); ++i) {
        const size_t first = offsets.size();
        const Footprint part = lay_out(record ? type.fields()[i].type : type.element(), offsets);
        const uint32_t start = round_up(whole.size, part.alignment);
        for (size_t leaf = first; leaf < offsets.size(); ++leaf) offsets[leaf] += start;
        whole = {start + part.size, std::max(whole.alignment, part.alignment)};
    }
    return {round_up(whole.size, whole.alignment), whole.alignment};
}

const TexelFormat& format_for(const Type& type, const SupportOf& support) {
    const Scalar scalar = type.scalar();
    const bool uniform =
        std::ranges::all_of(type.leaves(), [&](const Leaf& leaf) { return leaf.scalar == scalar; });
    const Scalar channel = !uniform || size_of(scalar) == 8 ? Scalar::u32
                           : scalar == Scalar::boolean      ? Scalar::u8
                                                            : scalar;
    const bool vector =
        type.kind() != Type::Kind::scalar && size_of(channel) * type.count() == type.size() && uniform;
    const TexelFormat* matching = vector ? find_texel_format(channel, type.count()) : nullptr;
    return matching != nullptr && support(*matching) != TexelSupport::none ? *matching
                                                                           : *find_texel_format(channel, 4);
}

}  // namespace

Form Form::in_buffer(const Type& type) {
    Form form{.type = type};
    bool aligned = true;
    for (const Leaf& leaf : type.leaves()) {
        const uint32_t alignment = std::min(size_of(leaf.scalar), 4U);
        aligned = aligned && leaf.offset % alignment == 0 && type.size() % alignment == 0;
        form.planes.push_back({leaf.offset, size_of(leaf.scalar)});
        form.offsets.push_back(leaf.offset);
    }
    if (type.size() <= 16 && aligned) form.planes = {{0, type.size()}};
    return form;
}

Form Form::like_wgsl(const Type& type) {
    Form form{.type = type};
    const Footprint footprint = lay_out(type, form.offsets);
    form.planes = {{0, round_up(footprint.size, footprint.alignment)}};
    return form;
}

Form Form::in_texture(const Type& type, Medium medium, const SupportOf& support) {
    Form form = in_buffer(type);
    form.medium = medium;
    form.format = &format_for(type, support);
    form.read_write = support(*form.format) == TexelSupport::read_write;
    return form;
}

Form Form::buffered() const {
    return {type, planes, offsets};
}

const Plane& Form::plane_of(uint32_t leaf) const {
    return *std::prev(std::ranges::upper_bound(planes, offsets[leaf], {}, &Plane::offset));
}

uint32_t Form::least_width() const {
    const uint32_t unit = std::max(4U, format != nullptr ? format->bytes : 0);
    uint32_t cells = 1;
    for (const Plane& plane : planes) cells = std::max(cells, unit / std::gcd(plane.size, unit));
    return cells;
}

PagingNeeds Form::needs() const {
    if (medium == Medium::buffer) return {.cell_bytes = cell_bytes()};
    const double texels = static_cast<double>(cell_bytes()) / format->bytes;
    if (medium == Medium::folded) return {.texture_bytes = cell_bytes(), .folded_texels = texels};
    return {.alignment = least_width(), .texture_bytes = cell_bytes(), .image_texels = texels};
}

Form choose_form(const Shape& shape, const Type& type, const Limits& limits, Storage storage,
                 const SupportOf& support) {
    if (storage != Storage::texture) return Form::in_buffer(type);
    constexpr int64_t few_pages = 64;
    Form form = Form::in_texture(type, Medium::image, support);
    const auto paging = shape.size() < 2 ? std::nullopt : try_paging(fold(shape), form.needs(), limits);
    const auto side = static_cast<int64_t>(limits.max_texture_dimension_2d);
    if (!paging ||
        (paging->pages() > few_pages && volume(texture_size(form, *paging, limits)) < side * side / 64)) {
        form.medium = Medium::folded;
    }
    return form;
}

Extent texture_size(const Form& form, const Paging& paging, const Limits& limits) {
    const int64_t texel = form.format->bytes;
    if (form.medium == Medium::image)
        return {paging.room()[0], paging.room()[1], paging.pitch * form.cell_bytes() / texel};
    const int64_t texels = paging.capacity() * form.cell_bytes() / texel;
    const Extent most = fold_size(limits);
    return {ceil_div(texels, most[1] * most[2]), std::min(ceil_div(texels, most[2]), most[1]),
            std::min(texels, most[2])};
}

Plan describe(const Shape& shape, const Form& form, const Paging& paging, const Limits& limits) {
    Plan plan{.shape = shape,
              .type = form.type,
              .page_shape = shape,
              .pages = static_cast<uint64_t>(paging.pages())};
    Packing packing;
    if (form.format != nullptr) {
        plan.storage = Storage::texture;
        plan.format = form.format->name;
        packing.page_bytes = volume(texture_size(form, paging, limits)) * form.format->bytes;
    } else {
        packing = pack_pages(paging, form.cell_bytes(), limits);
    }
    if (plan.pages == 0) return plan;
    if (plan.pages > (uint64_t{1} << 62) / packing.page_bytes) {
        throw InputError(fmt::format("an array of {} {} is past the limit of 2^62 bytes", format_shape(shape),
                                     to_string(form.type)));
    }
    plan.page_shape = last_axes(paging.core, shape.size());
    plan.allocations = ceil_div(plan.pages, packing.per_buffer);
    plan.page_bytes = packing.page_bytes;
    plan.device_bytes = plan.pages * packing.page_bytes;
    if (plan.pages > 1)
        std::tie(plan.limit, plan.limit_value) = binding_limit(paging.grid, form.needs(), limits);
    return plan;
}

Plan plan(const Shape& shape, const Type& type, const Limits& limits, Storage storage) {
    const Form form = choose_form(shape, type, limits, storage, [](const TexelFormat& format) {
        return guaranteed_support(format, false);
    });
    return describe(shape, form, choose_paging(fold(shape), form.needs(), limits), limits);
}

}  // namespace widegrid
