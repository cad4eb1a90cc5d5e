// The types in a plain shader, as far as they are certain. Nothing here refuses a shader.
#pragma once

#include <optional>
#include <vector>

#include "lang/syntax.hpp"
#include "layout/texel_formats.hpp"

namespace widegrid::lang {

/// A call of textureStore. What is not known is null.
struct TextureStore {
    const Expr* call = nullptr;
    const Expr* texture = nullptr;    ///< Its type as written, with aliases followed.
    TypeRef value = nullptr;          ///< A scalar, a vector or a matrix.
    std::optional<Span> declaration;  ///< Of the value, if that is a name.
};

std::vector<TextureStore> find_texture_stores(const File& file);

/// For `texture_storage_2d<format, access>` and its like. Otherwise null.
const TexelFormat* storage_format(const Expr& type);
/// Whether a type is `texture_2d<T>` or one of its like.
bool is_sampled_texture(const Expr& type);

}  // namespace widegrid::lang
