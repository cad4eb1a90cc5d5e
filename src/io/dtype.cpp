#include "io/dtype.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <ranges>
#include <utility>

#include "layout/convert.hpp"
#include "layout/text.hpp"
#include "widegrid/error.hpp"

namespace widegrid::io {
namespace {

using Kind = Literal::Kind;

constexpr uint64_t max_cell_bytes = uint64_t{1} << 20;

struct Code {
    std::string_view name;
    Scalar scalar;
};

// Reading takes the first entry with a name, and writing the first with a scalar.
constexpr std::array<Code, 14> codes{{
    {"b1", Scalar::boolean},
    {"u1", Scalar::u8},
    {"i1", Scalar::i8},
    {"u2", Scalar::u16},
    {"i2", Scalar::i16},
    {"u4", Scalar::u32},
    {"i4", Scalar::i32},
    {"u8", Scalar::u64},
    {"i8", Scalar::i64},
    {"f2", Scalar::f16},
    {"f4", Scalar::f32},
    {"f8", Scalar::f64},
    {"u1", Scalar::unorm8},
    {"?", Scalar::boolean},
}};

std::string_view why_refused(std::string_view code) {
    switch (code.empty() ? ' ' : code.front()) {
        case 'c': return "complex numbers; save the real and imaginary parts as a last axis of two floats";
        case 'O': return "pickled Python objects, not numbers";
        case 'S':
        case 'U': return "strings, not numbers";
        case 'M':
        case 'm': return "dates or durations; save them as int64";
        case 'V': return "raw bytes, not numbers";
        case 'f': return "floats of an unsupported size; save them as float64";
        default: return "an unknown type";
    }
}

uint32_t checked_size(uint64_t bytes) {
    if (bytes > max_cell_bytes) {
        throw InputError(fmt::format("a record may take at most {}", format_bytes(max_cell_bytes)));
    }
    return static_cast<uint32_t>(bytes);
}

std::string_view without_order(std::string_view descr) {
    return descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
}

Dtype parse_scalar(std::string_view descr) {
    const auto code = std::ranges::find(codes, without_order(descr), &Code::name);
    if (code == codes.end()) {
        throw InputError(
            fmt::format("its dtype {} is for {}", in_quotes(descr), why_refused(without_order(descr))));
    }
    const uint32_t size = size_of(code->scalar);
    return {code->scalar, size, {{0, size > 1 && descr.starts_with('>')}}};
}

void append(Dtype& whole, const Dtype& part) {
    for (const Dtype::Place& place : part.places) {
        whole.places.push_back({whole.size + place.offset, place.big_endian});
    }
    whole.size = checked_size(uint64_t{whole.size} + part.size);
    if (whole.places.size() > Type::max_leaves) {
        throw InputError(fmt::format("a record may hold at most {} values", Type::max_leaves));
    }
}

Dtype repeated(Dtype element, const Literal& axes) {
    const Shape shape = axes.kind == Kind::integer ? Shape{axes.number} : parse_axes(axes);
    for (const uint64_t count : std::views::reverse(shape)) {
        Dtype whole{.type = sequence_of(element.type, count)};
        for (uint64_t i = 0; i < count; ++i) append(whole, element);
        element = std::move(whole);
    }
    return element;
}

Dtype parse_record(const Literal& list) {
    Dtype record;
    std::vector<Field> fields;
    for (const Literal& entry : list.items) {
        if (entry.items.size() < 2 || entry.items.size() > 3) {
            throw InputError("the header is damaged: a field is not (name, dtype) or (name, dtype, shape)");
        }
        // A field with a title is named by (title, name).
        const Literal& label = entry.items[0];
        const std::string& name = label.items.size() == 2 ? label.items[1].text : label.text;
        const std::string_view code = without_order(entry.items[1].text);
        if (name.empty() && code.starts_with('V') && entry.items.size() == 2) {
            append(record, {.size = checked_size(parse_literal(code.substr(1), Encoding::utf8).number)});
            continue;
        }
        Dtype field = parse_dtype(entry.items[1]);
        if (entry.items.size() == 3) field = repeated(std::move(field), entry.items[2]);
        append(record, field);
        fields.push_back({name, field.type});
    }
    record.type = Type::record("", std::move(fields));
    return record;
}

template <size_t Size, bool Reverse>
void move_scalars(const std::byte* from, size_t from_stride, std::byte* to, size_t to_stride, size_t count) {
    for (size_t i = 0; i < count; ++i, from += from_stride, to += to_stride) {
        std::array<std::byte, Size> given{};
        std::array<std::byte, Size> ordered{};
        std::memcpy(given.data(), from, Size);
        for (size_t b = 0; b < Size; ++b) ordered[b] = given[Reverse ? Size - 1 - b : b];
        std::memcpy(to, ordered.data(), Size);
    }
}

template <bool Reverse>
auto mover(uint32_t size) {
    switch (size) {
        case 1: return &move_scalars<1, Reverse>;
        case 2: return &move_scalars<2, Reverse>;
        case 4: return &move_scalars<4, Reverse>;
        default: return &move_scalars<8, Reverse>;
    }
}

}  // namespace

bool Dtype::packed() const {
    return size == type.size() && std::ranges::none_of(places, &Place::big_endian);
}

void Dtype::pack(std::span<const std::byte> stored, std::span<std::byte> cells) const {
    // Each leaf takes its own trip through the cells, so they go in blocks that stay in the cache.
    const size_t block = std::max<size_t>((size_t{128} << 10) / size, 1);
    const size_t count = stored.size() / size;
    for (size_t start = 0; start < count; start += block) {
        for (size_t i = 0; i < places.size(); ++i) {
            const Leaf& leaf = type.leaves()[i];
            const uint32_t bytes = size_of(leaf.scalar);
            const auto move = places[i].big_endian ? mover<true>(bytes) : mover<false>(bytes);
            move(&stored[(start * size) + places[i].offset], size,
                 &cells[(start * type.size()) + leaf.offset], type.size(), std::min(block, count - start));
        }
    }
}

Dtype parse_dtype(const Literal& descr) {
    if (descr.kind == Kind::string) return parse_scalar(descr.text);
    if (descr.kind == Kind::list) return parse_record(descr);
    if (descr.kind == Kind::tuple && descr.items.size() == 2) {
        return repeated(parse_dtype(descr.items[0]), descr.items[1]);
    }
    throw InputError("the header is damaged: 'descr' is not a dtype");
}

Shape parse_axes(const Literal& tuple) {
    if (tuple.kind != Kind::tuple ||
        std::ranges::any_of(tuple.items, [](const Literal& axis) { return axis.kind != Kind::integer; })) {
        throw InputError("the header is damaged: a shape is not a tuple of whole numbers");
    }
    if (tuple.items.size() > max_rank) throw InputError(fmt::format("a shape has at most {} axes", max_rank));
    Shape shape(tuple.items.size());
    std::ranges::transform(tuple.items, shape.begin(), &Literal::number);
    return shape;
}

std::string format_dtype(const Type& type) {
    if (type.kind() == Type::Kind::scalar) {
        return fmt::format("'{}{}'", type.size() == 1 ? '|' : '<',
                           std::ranges::find(codes, type.scalar(), &Code::scalar)->name);
    }
    std::vector<std::string> fields;
    for (const Field& field : type.fields()) {
        const Items items = items_of(field.type);
        fields.push_back(fmt::format("({}, {}{})", python_string(field.name), format_dtype(items.type),
                                     items.axes.empty() ? "" : ", " + format_axes(items.axes)));
    }
    return fmt::format("[{}]", fmt::join(fields, ", "));
}

std::string format_axes(const Shape& shape) {
    return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

}  // namespace widegrid::io
