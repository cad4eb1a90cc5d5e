#include "lang/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "lang/builtins.hpp"
#include "lang/source.hpp"
#include "lang/types.hpp"

namespace widegrid::lang {
namespace {

std::unordered_set<std::string_view> split(std::string_view words) {
    std::unordered_set<std::string_view> set;
    while (!words.empty()) {
        const size_t length = std::min(words.find(' '), words.size());
        set.insert(words.substr(0, length));
        words.remove_prefix(std::min(length + 1, words.size()));
    }
    return set;
}

bool is_texel_format(std::string_view name) {
    return (name.starts_with('r') || name.starts_with("bgra")) &&
           name.find_first_of("0123456789") != std::string_view::npos &&
           (name.ends_with("norm") || name.ends_with("int") || name.ends_with("float"));
}

bool is_reserved(std::string_view name) {
    static const auto words = split(
        "NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become "
        "binding_array cast catch class co_await co_return co_yield coherent column_major common compile "
        "compile_fragment concept const_cast consteval constexpr constinit crate debugger decltype delete "
        "demote demote_to_helper do dynamic_cast enum explicit export extends extern external fallthrough "
        "filter final finally friend from fxgroup get goto groupshared highp impl implements import inline "
        "instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut mutable "
        "namespace new nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null "
        "nullptr of operator package packoffset partition pass patch pixelfragment precise precision "
        "premerge priv protected pub public readonly ref regardless register reinterpret_cast require "
        "resource restrict self set shared sizeof smooth snorm static static_assert static_cast std "
        "subroutine super target template this thread_local throw trait try type typedef typeid typename "
        "typeof union unless unorm unsafe unsized use using varying virtual volatile wgsl where with "
        "writeonly yield "
        // Only wgpu-native refuses these.
        "signed unsigned "
        // Predeclared, besides the types and functions that kernels may use.
        "array arrayLength bitcast ptr function private workgroup uniform storage read write read_write "
        "handle push_constant immediate");
    return words.contains(name) || is_keyword(name) || named_types().contains(name) ||
           generic_shape(name) != nullptr || find_builtin(name) != nullptr || !instead_of(name).empty() ||
           is_texel_format(name);
}

std::string to_ascii(std::string_view name) {
    std::string ascii;
    while (!name.empty()) {
        const auto [code, bytes] = first_character(name);
        ascii +=
            bytes == 1 ? std::string(1, name.front()) : fmt::format("u{:04x}", static_cast<uint32_t>(code));
        name.remove_prefix(bytes);
    }
    return ascii;
}

}  // namespace

bool is_keyword(std::string_view word) {
    static const auto words = split(
        "alias break case const const_assert continue continuing default diagnostic discard else enable "
        "false fn for if let loop override requires return struct switch true var while");
    return words.contains(word);
}

std::string Names::take(std::string_view wanted) {
    std::string stem = to_ascii(wanted);
    // A numeric suffix on "wg" would make it one of the generator's names.
    if (stem == "wg" || stem.starts_with("wg_") || stem.starts_with("__") || is_reserved(stem))
        stem.insert(0, "my_");
    return distinct(stem);
}

std::string Names::take_own(std::string_view wanted) {
    return distinct(to_ascii(wanted));
}

std::string Names::distinct(const std::string& stem) {
    std::string name = stem;
    const auto& earlier = outer_ == nullptr || taken_.contains(stem) ? taken_ : outer_->taken_;
    uint32_t suffix = earlier.contains(stem) ? earlier.at(stem) : 1;
    while (taken_.contains(name) || (outer_ != nullptr && outer_->taken_.contains(name))) {
        name = fmt::format("{}_{}", stem, ++suffix);
    }
    taken_[name] = 1;
    taken_[stem] = suffix;
    return name;
}

}  // namespace widegrid::lang
