#include "runtime/converted.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "layout/cast.hpp"
#include "layout/convert.hpp"
#include "runtime/context.hpp"
#include "runtime/team/fetch.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid::runtime {

namespace {

// The bits of whole numbers that a type holds in full.
int whole_bits(Scalar scalar) {
    switch (scalar) {
        case Scalar::boolean: return 1;
        case Scalar::f16: return 11;
        case Scalar::f32: return 24;
        default: return static_cast<int>(8 * size_of(scalar)) - (is_signed_integer(scalar) ? 1 : 0);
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
    const bool loses_sign = is_signed_integer(a) && is_integer(b) && !is_signed_integer(b);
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

void convert(const Conversion& conversion, const Part& source, Part& target) {
    constexpr uint64_t slab_bytes = uint64_t{16} << 20;
    std::vector<std::byte> from;
    std::vector<std::byte> to;
    for_each_slab(target.box.shape, slab_bytes / target.cells.type().size(), [&](const Box& slab) {
        const Box box = target.global(slab);
        const Box wanted = conversion.source_box(box);
        from.resize(cell_count(wanted.shape) * source.cells.type().size());
        to.resize(cell_count(box.shape) * target.cells.type().size());
        source.cells.read_bytes(source.local(wanted), from);
        if (conversion(box, from, to)) target.cells.device().note(conversion.rounding_note());
        target.cells.write_bytes(slab, to);
    });
}

}  // namespace

Array converted(const Array& array, const Type& type, const std::string& what) {
    if (widens(array.type(), type)) return widened(array, type);
    const Conversion conversion(array.type(), array.shape(), type, what);
    Array result(array.device(), conversion.shape(), type);
    on_every_rank(array.device(), [&] {
        Part to = part_of(result);
        const Box wanted = conversion.source_box(to.box);
        const Team* team = team_of(array.device());
        const bool alike = team == nullptr ||
                           (!result.shape().empty() && row_unit(array.shape()) == row_unit(result.shape()));
        convert(conversion, alike ? part_of(array) : fetch_part(array, wanted), to);
    });
    return result;
}

}  // namespace widegrid::runtime
