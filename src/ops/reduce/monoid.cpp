#include "ops/reduce/monoid.hpp"

#include <array>

#include "layout/enum_names.hpp"
#include "reduce_extreme.wgsl.hpp"
#include "reduce_float_sum.wgsl.hpp"
#include "reduce_integer_sum.wgsl.hpp"
#include "reduce_quotient.wgsl.hpp"

namespace widegrid {

std::string_view to_string(Reduction reduction) {
    return enum_name(reduction);
}

namespace ops {
namespace {

Monoid extreme(Reduction reduction, Scalar cell) {
    const bool position = reduction == Reduction::argmin || reduction == Reduction::argmax;
    Shader shader("a reduction", wgsl::reduce_extreme);
    shader.constant("LEAST", reduction == Reduction::min || reduction == Reduction::argmin ? 1 : 0)
        .constant("POSITION", position ? 1 : 0)
        .constant("RANKS", size_of(cell) < 8 ? 1 : 0);
    return {shader, position ? Scalar::i64 : cell};
}

Monoid sum(Reduction reduction, Scalar cell, const Features& features) {
    const bool mean = reduction == Reduction::mean;
    const bool count = reduction == Reduction::count;
    const bool floating = !count && (seen_as(cell) == Scalar::f32 || cell == Scalar::f64);
    if (floating && cell == Scalar::f64 && !features.float64)
        throw InputError(
            "this device cannot add f64; convert the array to f32 (on the command line, --type f32)");
    Shader shader("a sum", floating ? wgsl::reduce_float_sum : wgsl::reduce_integer_sum);
    shader.constant("MEAN", mean ? 1 : 0).constant("COUNT", count ? 1 : 0).constant("RANKS", 0);
    if (floating) return {shader, cell == Scalar::unorm8 ? Scalar::f32 : cell};
    if (mean) return {shader.include(wgsl::reduce_quotient), Scalar::f64};
    return {shader, !count && to_string(cell).starts_with('u') ? Scalar::u64 : Scalar::i64};
}

}  // namespace

bool adds(Reduction reduction) {
    return reduction == Reduction::sum || reduction == Reduction::mean || reduction == Reduction::count;
}

Monoid monoid_of(Reduction reduction, Scalar cell, const Features& features) {
    Monoid monoid = adds(reduction) ? sum(reduction, cell, features) : extreme(reduction, cell);
    monoid.shader.scalar("In", cell).scalar("Out", monoid.result);
    monoid.has_parts = adds(reduction) && size_of(cell) < 8;
    return monoid;
}

Type acc_type() {
    return Type::vector(Scalar::u32, 4);
}

}  // namespace ops
}  // namespace widegrid
