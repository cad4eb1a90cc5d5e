#include "runtime/converted.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "layout/cast.hpp"
#include "layout/convert.hpp"
#include "runtime/context.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid::runtime {

namespace {

// The bits of whole numbers that a type holds in full.
int whole_bits(Scalar scalar) {
    switch (scalar) {
        case Scalar::boolean: return 1;
        case Scalar::f16: return 11;
        case Scalar::f32: return 24;
        default: return static_cast<int>(8 * size_of(scalar)) - (to_string(scalar).starts_with('i') ? 1 : 0);
    }
}

// Whether every value fits, so that no cell needs the host's check.
bool widens(const Type& from, const Type& to) {
    if (from.kind() != to.kind() || from.count() != to.count() || size_of(to.scalar()) == 8 ||
        (from.kind() != Type::Kind::scalar && from.kind() != Type::Kind::vector))
        return false;
    const Scalar a = from.scalar();
    const Scalar b = to.scalar();
    if (a == Scalar::f16) return b == Scalar::f32;
    const bool loses_sign = to_string(a).starts_with('i') && to_string(b).starts_with('u');
    return b != Scalar::unorm8 && (is_integer(a) || a == Scalar::boolean) && !loses_sign &&
           whole_bits(a) <= whole_bits(b);
}

Array widened(const Array& array, const Type& type) {
    const Array result(array.device(), array.shape(), type);
    const std::string source = fmt::format("@kernel fn widen(a: in<{0}>, b: out<{1}>) {{ b = {1}(a); }}",
                                           to_string(array.type()), to_string(type));
    (*array.device().context().kernel(source, "widen.wgsl"))({{"a", array}, {"b", result}},
                                                             {.tuning = Tuning::never});
    return result;
}

}  // namespace

Array converted(const Array& array, const Type& type, const std::string& what) {
    if (widens(array.type(), type)) return widened(array, type);
    constexpr uint64_t slab_bytes = uint64_t{16} << 20;
    const Conversion conversion(array.type(), array.shape(), type, what);
    Array result(array.device(), conversion.shape(), type);
    std::vector<std::byte> from;
    std::vector<std::byte> to;
    for_each_slab(result.shape(), slab_bytes / type.size(), [&](const Box& box) {
        const Box source = conversion.source_box(box);
        from.resize(cell_count(source.shape) * array.type().size());
        to.resize(cell_count(box.shape) * type.size());
        array.read_bytes(source, from);
        if (conversion(box, from, to)) array.device().note(conversion.rounding_note());
        result.write_bytes(box, to);
    });
    return result;
}

}  // namespace widegrid::runtime
