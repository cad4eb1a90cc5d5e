// WGSL's built-in functions: what they accept, and their values for constant arguments.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "lang/constant.hpp"
#include "lang/types.hpp"

namespace widegrid::lang {

struct Builtin {
    std::string_view name;
    /// A letter for each parameter. Generic, all of one type T: `T` scalar or vector, `V` vector, `3` vec3,
    /// `M` matrix, `Q` square matrix. Following T: `S` its scalar, `X` T or S, `I` i32s in its shape, `C`
    /// bool or bools in its shape. Fixed: `u` u32, `a` vec4f, `b` vec2f, `c` vec4i, `d` vec4u, `i` i32.
    std::string_view parameters;
    /// As above, or `t` for T transposed, `m` for modf's struct and `e` for frexp's.
    char result = 'T';
    uint32_t bases = 0;  ///< A bit for each Base that T may have.
    uint32_t cost = 1;   ///< About how many scalar operations each component takes.
};

std::span<const Builtin> builtins();
const Builtin* find_builtin(std::string_view name);
/// For a part of WGSL that makes no sense in a kernel, what to use instead. Otherwise empty.
std::string_view instead_of(std::string_view name);

struct Actual {
    TypeRef type = nullptr;
    Span span;
};

struct Overload {
    std::vector<TypeRef> parameters;
    TypeRef result = nullptr;
};

/// Fails if the arguments do not suit. The overload is abstract only if `may_be_abstract`.
Overload choose_overload(const Builtin& builtin, std::span<const Actual> arguments, bool may_be_abstract,
                         Types& types, Span call);

/// The leaves of the result. The arguments have the overload's types.
Numbers fold_builtin(std::string_view name, std::span<const TypedConstant> arguments, TypeRef result);

/// Whether WGSL refuses the call for its constant arguments, although it has a meaning at run time.
bool has_refused_constants(std::string_view name, std::span<const TypedConstant> arguments);

}  // namespace widegrid::lang
