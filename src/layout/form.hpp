// How the cells of an array lie in its pages.
//
// A page is a series of planes. Each holds one byte range of every cell, cell after cell. A small cell is a
// single plane, as on the host. A large one has a plane per leaf, so that neighbouring invocations read
// neighbouring bytes and a kernel loads only the leaves that it uses.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "layout/paging.hpp"
#include "layout/texel_formats.hpp"
#include "widegrid/plan.hpp"
#include "widegrid/type.hpp"

namespace widegrid {

struct Plane {
    uint32_t offset = 0;  ///< The sizes of the planes before it.
    uint32_t size = 0;    ///< Bytes a cell.

    bool operator==(const Plane&) const = default;
};

enum class Medium : uint8_t {
    buffer,  ///< Plane after plane.
    image,   ///< A texture with a row for each row and a layer for each slice. Planes lie side by side.
    folded,  ///< The bytes of a buffer, wrapped into a texture's rows and layers. Any shape fills it well.
};

using SupportOf = std::function<TexelSupport(const TexelFormat&)>;

struct Form {
    Type type;
    std::vector<Plane> planes;      ///< No leaf of up to 32 bits straddles two words of its plane.
    std::vector<uint32_t> offsets;  ///< Of each leaf, counted through the planes.
    Medium medium = Medium::buffer;
    const TexelFormat* format = nullptr;
    bool read_write = true;  ///< Whether one binding may both read and write it.

    static Form in_buffer(const Type& type);
    /// In a buffer, as WGSL lays out array<T>. Narrow scalars are aligned to their size.
    static Form like_wgsl(const Type& type);
    /// In the format that matches a vector if the device has it, else packed into four channels.
    static Form in_texture(const Type& type, Medium medium, const SupportOf& support);
    /// The same cells in a buffer.
    [[nodiscard]] Form buffered() const;

    [[nodiscard]] uint32_t cell_bytes() const { return planes.back().offset + planes.back().size; }
    [[nodiscard]] const Plane& plane_of(uint32_t leaf) const;
    /// The fewest cells that fill whole words, and whole texels, in every plane.
    [[nodiscard]] uint32_t least_width() const;
    [[nodiscard]] PagingNeeds needs() const;

    bool operator==(const Form&) const = default;
};

/// For a new array. A texture is an `image` where that gives pages of a sensible size.
Form choose_form(const Shape& shape, const Type& type, const Limits& limits, Storage storage,
                 const SupportOf& support);

/// The layers, rows and texels of a row in a page's texture.
Extent texture_size(const Form& form, const Paging& paging, const Limits& limits);

Plan describe(const Shape& shape, const Form& form, const Paging& paging, const Limits& limits);

}  // namespace widegrid
