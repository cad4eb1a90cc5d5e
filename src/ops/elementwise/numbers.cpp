#include "ops/elementwise/numbers.hpp"

#include <fmt/format.h>

#include <utility>

#include "layout/cast.hpp"

namespace widegrid::ops {
namespace {

// Any whole number, or a float's whole part, as two words of two's complement.
std::string as_words(std::string_view value, Scalar from) {
    if (kind_of(from) == NumberKind::real)
        return fmt::format("words_of_parts(parts_of_{}({}))", to_string(seen_as(from)), value);
    if (size_of(from) == 8) return fmt::format("bitcast<vec2u>({})", value);
    return fmt::format(
        fmt::runtime(kind_of(from) == NumberKind::integer ? "words_of_i32({})" : "vec2u(u32({}), 0u)"),
        value);
}

std::string to_integer(std::string_view value, Scalar from, Scalar to) {
    const std::string_view seen = to_string(seen_as(to));
    if (size_of(to) == 8) return fmt::format("bitcast<{}>({})", seen, as_words(value, from));
    if (size_of(from) == 8) return wrapped(fmt::format("{}({}.x)", seen, as_words(value, from)), to);
    if (kind_of(from) == NumberKind::real)
        return wrapped(fmt::format("{}(word_of_f32({}))", seen, value), to);
    return wrapped(fmt::format("{}({})", seen, value), to);
}

std::string to_float(std::string_view value, Scalar from, Scalar to, const Features& features) {
    const std::string_view seen = to_string(seen_as(to));
    const bool real = kind_of(from) == NumberKind::real;
    // A device's own conversions may flush subnormals, and would round twice on the way to f16.
    const bool narrow = size_of(from) < 8 && size_of(to) < 8;
    if (narrow || (!real && to == Scalar::f64 && features.float64 && from != Scalar::boolean))
        return wrapped(fmt::format("{}({})", seen, value), to);
    const std::string parts = real ? fmt::format("parts_of_{}({})", to_string(seen_as(from)), value)
                                   : fmt::format("parts_of_words({}, {})", as_words(value, from),
                                                 kind_of(from) == NumberKind::integer);
    return fmt::format("{}_of_parts({})", to_string(to), parts);
}

}  // namespace

NumberKind kind_of(Scalar scalar) {
    if (scalar == Scalar::boolean) return NumberKind::boolean;
    if (is_float(scalar)) return NumberKind::real;
    return is_signed_integer(scalar) ? NumberKind::integer : NumberKind::natural;
}

Scalar float_for(Scalar scalar) {
    if (kind_of(scalar) == NumberKind::real) return scalar;
    return size_of(scalar) == 1 ? Scalar::f16 : size_of(scalar) == 2 ? Scalar::f32 : Scalar::f64;
}

Scalar promoted(Scalar a, Scalar b) {
    if (kind_of(a) > kind_of(b)) std::swap(a, b);
    if (a == Scalar::boolean) return b;
    if (kind_of(b) == NumberKind::real) a = float_for(a);
    if (kind_of(a) == kind_of(b) || size_of(a) < size_of(b)) return size_of(a) > size_of(b) ? a : b;
    switch (a) {
        case Scalar::u8: return Scalar::i16;
        case Scalar::u16: return Scalar::i32;
        case Scalar::u32: return Scalar::i64;
        default: return Scalar::f64;
    }
}

std::string wrapped(std::string_view value, Scalar type) {
    if (type == Scalar::boolean || size_of(type) >= 4) return std::string(value);
    return fmt::format("wrap_{}({})", to_string(type), value);
}

std::string converted(std::string_view value, Scalar from, Scalar to, const Features& features) {
    if (from == to) return std::string(value);
    if (from == Scalar::unorm8)
        return converted(fmt::format("u32(round({} * 255.0))", value), Scalar::u8, to, features);
    if (to == Scalar::unorm8)
        return fmt::format("(f32({}) / 255.0)", converted(value, from, Scalar::u8, features));
    if (to == Scalar::boolean) {
        if (kind_of(from) != NumberKind::real) return fmt::format("({} != 0)", value);
        return fmt::format("nonzero_{}({})", to_string(seen_as(from)), value);
    }
    return kind_of(to) == NumberKind::real ? to_float(value, from, to, features)
                                           : to_integer(value, from, to);
}

}  // namespace widegrid::ops
