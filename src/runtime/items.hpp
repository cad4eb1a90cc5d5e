// Running one of the library's fixed shaders over a range of items.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "runtime/context.hpp"

namespace widegrid::runtime {

/// A shader with 64 invocations a workgroup and only writable bindings. Its uniforms are the first item of a
/// dispatch, the end of its items, and up to 14 more words.
struct ItemShader {
    std::string_view wgsl;
    std::string_view entry;
    double item_bytes = 0;  ///< Read and written for each item.
    /// If set, the last binding is a texture, whose format and channel type the text calls $FORMAT and
    /// $CHANNEL.
    const TexelFormat* format = nullptr;
};

void run_items(Context& context, const ItemShader& shader, int64_t items,
               std::initializer_list<int64_t> words, std::span<const gpu::Window> windows);

}  // namespace widegrid::runtime
