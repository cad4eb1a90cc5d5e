#include "layout/convert.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "layout/box.hpp"
#include "layout/cast.hpp"
#include "widegrid/error.hpp"

namespace widegrid {
namespace {

// `box` without its last axes, or with those that it lacks taken whole from `shape`.
Box with_rank(Box box, const Shape& shape, size_t rank) {
    for (size_t axis = box.shape.size(); axis < rank; ++axis) box.shape.push_back(shape[axis]);
    box.start.resize(rank, 0);
    box.shape.resize(rank);
    return box;
}

Scalar counted_as(Scalar scalar, Scalar other) {
    return scalar == Scalar::unorm8 && is_integer(other) ? Scalar::u8 : scalar;
}

bool match(const Type& from, uint32_t from_offset, const Type& to, uint32_t to_offset,
           const std::string& field, std::vector<LeafPair>& pairs) {
    using Kind = Type::Kind;
    if (from.kind() == Kind::scalar || to.kind() == Kind::scalar) {
        pairs.push_back({{counted_as(from.scalar(), to.scalar()), from_offset},
                         {counted_as(to.scalar(), from.scalar()), to_offset},
                         field});
        return from.kind() == to.kind();
    }
    if (from.kind() == Kind::record || to.kind() == Kind::record) {
        if (from.fields().size() != to.fields().size()) return false;
        for (const Field& wanted : to.fields()) {
            uint32_t offset = from_offset;
            auto given = from.fields().begin();
            for (; given != from.fields().end() && given->name != wanted.name; ++given) {
                offset += given->type.size();
            }
            if (given == from.fields().end() ||
                !match(given->type, offset, wanted.type, to_offset, field + "." + wanted.name, pairs)) {
                return false;
            }
            to_offset += wanted.type.size();
        }
        return true;
    }
    if (from.count() != to.count()) return false;
    for (uint32_t i = 0; i < to.count(); ++i) {
        if (!match(from.element(), from_offset + (i * from.element().size()), to.element(),
                   to_offset + (i * to.element().size()), fmt::format("{}[{}]", field, i), pairs)) {
            return false;
        }
    }
    return true;
}

}  // namespace

std::optional<std::vector<LeafPair>> pair_leaves(const Type& from, const Type& to) {
    std::vector<LeafPair> pairs;
    if (!match(from, 0, to, 0, "", pairs)) return std::nullopt;
    return pairs;
}

Items items_of(const Type& type) {
    Items items{.type = type};
    while (items.type.kind() == Type::Kind::vector || items.type.kind() == Type::Kind::array) {
        items.axes.push_back(items.type.count());
        items.type = Type(items.type.element());
    }
    return items;
}

Type sequence_of(const Type& element, uint64_t count) {
    const bool vector = element.kind() == Type::Kind::scalar && count >= 2 && count <= 4;
    return vector ? Type::vector(element.scalar(), static_cast<uint32_t>(count))
                  : Type::array(element, count);
}

Conversion::Conversion(const Type& from, const Shape& from_shape, const Type& to, std::string what)
    : from_(from), to_(to), what_(std::move(what)), item_shape_(from_shape), from_rank_(from_shape.size()) {
    const Items source = items_of(from);
    const Items result = items_of(to);
    from_item_size_ = source.type.size();
    to_item_size_ = result.type.size();
    auto pairs = pair_leaves(source.type, result.type);
    if (!pairs) {
        throw InputError(
            fmt::format("{} cannot be converted: records must have the same field names and lengths\n"
                        "  it holds: {}\n  wanted:   {}",
                        what_, to_string(from), to_string(to)));
    }
    moves_ = std::move(*pairs);
    item_shape_.insert(item_shape_.end(), source.axes.begin(), source.axes.end());
    if (item_shape_.size() < result.axes.size() ||
        !std::equal(result.axes.rbegin(), result.axes.rend(), item_shape_.rbegin())) {
        throw InputError(fmt::format("{} holds {} of shape {}, but {} needs a shape that ends in {}", what_,
                                     to_string(source.type), format_shape(item_shape_), to_string(to),
                                     format_shape(result.axes)));
    }
    shape_ = item_shape_;
    shape_.resize(item_shape_.size() - result.axes.size());
}

Box Conversion::source_box(const Box& result_box) const {
    return with_rank(result_box, item_shape_, from_rank_);
}

Box Conversion::result_box(const Box& source_box) const {
    return with_rank(source_box, item_shape_, shape_.size());
}

bool Conversion::keeps_bytes() const {
    return std::ranges::all_of(moves_, [](const LeafPair& move) {
        return move.from.scalar == move.to.scalar && move.from.offset == move.to.offset;
    });
}

bool Conversion::operator()(const Box& result_box, std::span<const std::byte> from,
                            std::span<std::byte> to) const {
    const Box wanted = with_rank(result_box, item_shape_, item_shape_.size());
    const Box given = with_rank(source_box(result_box), item_shape_, item_shape_.size());
    const uint64_t count = cell_count(wanted.shape);
    if (from.size() != cell_count(given.shape) * from_item_size_ || to.size() != count * to_item_size_) {
        throw InternalError(fmt::format("converting {}: the bytes do not match the box", what_));
    }
    const uint64_t run = run_length(wanted, given);
    bool rounded = false;
    for (uint64_t first = 0; first < count; first += run) {
        const uint64_t source = position_in(given, index_in(wanted, first));
        rounded |= convert_items(wanted, first, from.data() + (source * from_item_size_),
                                 to.data() + (first * to_item_size_), static_cast<size_t>(run));
    }
    return rounded;
}

bool Conversion::convert_items(const Box& items, uint64_t first, const std::byte* from, std::byte* to,
                               size_t count) const {
    if (keeps_bytes()) {
        std::copy_n(from, count * to_item_size_, to);
        return false;
    }
    // Each leaf takes its own trip through the items, so they go in blocks that stay in the cache.
    const size_t block = (size_t{128} << 10) / std::max(from_item_size_, to_item_size_);
    bool rounded = false;
    for (size_t start = 0; start < count; start += block) {
        const size_t size = std::min(block, count - start);
        for (const LeafPair& move : moves_) {
            const std::byte* source = from + (start * from_item_size_) + move.from.offset;
            std::byte* target = to + (start * to_item_size_) + move.to.offset;
            const auto [done, inexact] = cast_scalars({move.from.scalar, source, from_item_size_},
                                                      {move.to.scalar, target, to_item_size_}, size);
            if (done < size) refuse(move, items, first + start + done, source + (done * from_item_size_));
            rounded |= inexact;
        }
    }
    return rounded;
}

void Conversion::refuse(const LeafPair& move, const Box& items, uint64_t item, const std::byte* value) const {
    throw InputError(fmt::format(
        "{}: the value {} at [{}]{} does not fit {}", what_, format_scalar(move.from.scalar, value),
        fmt::join(index_in(items, item), ", "), move.field, describe_range(move.to.scalar)));
}

std::string Conversion::rounding_note() const {
    return fmt::format("{}: values were rounded from {} to {}", what_, to_string(from_), to_string(to_));
}

}  // namespace widegrid
