// What a reduction computes, apart from how its work is laid out.
//
// A monoid is WGSL that works on partial results, each held in a vec4<u32> called Acc:
//
//     const IDENTITY: Acc
//     fn lift(bits: vec2<u32>, index: vec2<u32>) -> Acc      one cell of the type In, and its position
//     fn combine(a: Acc, b: Acc) -> Acc                      in either order
//     fn finish(acc: Acc, count: vec2<u32>) -> vec2<u32>     the bits of an Out, for that many cells
#pragma once

#include <string_view>

#include "ops/shader.hpp"
#include "widegrid/reduce.hpp"

namespace widegrid::ops {

inline constexpr int64_t acc_bytes = 16;

struct Monoid {
    Shader shader;  ///< With no entry point yet.
    Scalar result = Scalar::f32;
    bool has_parts = false;  ///< Whether a few cells can be added as a Part, which is cheaper than an Acc.
};

/// Whether it is a kind of sum, and so has a value for no cells.
bool adds(Reduction reduction);

/// Throws InputError if the device cannot add such cells.
Monoid monoid_of(Reduction reduction, Scalar cell, const Features& features);

/// Throws KernelError.
Monoid monoid_of(const Operator& combine, Scalar cell, const Features& features);

Type acc_type();

}  // namespace widegrid::ops
