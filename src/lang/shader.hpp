// Plain WGSL shaders: the mistakes that a WebGPU implementation explains badly, or cannot survive.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "lang/source.hpp"
#include "layout/texel_formats.hpp"
#include "widegrid/diagnostic.hpp"

namespace widegrid::lang {

using TexelSupportOf = std::function<TexelSupport(const TexelFormat&)>;

/// Whether the text has a compute entry point and no @kernel function.
bool is_plain_shader(std::string_view source);

/// Checks storage textures and their stores. With no error, the text is safe to give to WebGPU, which may
/// still refuse it.
std::vector<Diagnostic> inspect_shader(const Source& source, const TexelSupportOf& support);

}  // namespace widegrid::lang
