// Turns packed cells of one type into those of another, on the host.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "widegrid/shape.hpp"
#include "widegrid/type.hpp"

namespace widegrid {

struct LeafPair {
    Leaf from;
    Leaf to;
    std::string field;  ///< The way to the leaf: ".position[1]".
};

/// Each leaf of `to` with its counterpart, whatever their scalars. Nothing if field names or lengths differ.
std::optional<std::vector<LeafPair>> pair_leaves(const Type& from, const Type& to);

/// Vectors and arrays count as last axes, so f32 of shape HxWx3 and vec3<f32> of shape HxW become each other.
/// Records match by field name. Numbers follow cast.hpp, except that unorm8 counts as its byte, from 0 to
/// 255, to and from integer types.
class Conversion {
public:
    /// `what` names the source in messages. Throws InputError if the types or the shape do not match.
    Conversion(const Type& from, const Shape& from_shape, const Type& to, std::string what);

    /// Of the result.
    [[nodiscard]] const Shape& shape() const { return shape_; }
    /// The same values in the source's shape, widened to whole cells where the box holds only part of one.
    [[nodiscard]] Box source_box(const Box& result_box) const;
    /// The reverse of source_box, for a box that holds whole cells of the result.
    [[nodiscard]] Box result_box(const Box& source_box) const;
    /// Whether the bytes stay as they are.
    [[nodiscard]] bool keeps_bytes() const;

    /// Fills `to` from the cells of source_box(result_box), and returns whether some value was rounded.
    /// Throws InputError with the index of a value that does not fit.
    bool operator()(const Box& result_box, std::span<const std::byte> from, std::span<std::byte> to) const;
    [[nodiscard]] std::string rounding_note() const;

private:
    // An item is what is left of a cell once its vectors and arrays are axes: a scalar or a record.
    bool convert_items(const Box& items, uint64_t first, const std::byte* from, std::byte* to,
                       size_t count) const;
    [[noreturn]] void refuse(const LeafPair& move, const Box& items, uint64_t item,
                             const std::byte* value) const;

    Type from_;
    Type to_;
    std::string what_;
    Shape shape_;
    Shape item_shape_;
    size_t from_rank_ = 0;
    size_t from_item_size_ = 0;
    size_t to_item_size_ = 0;
    std::vector<LeafPair> moves_;
};

/// A type with its outer vectors and arrays taken off as axes.
struct Items {
    Shape axes;
    Type type;  ///< A scalar or a record.
};

Items items_of(const Type& type);

/// One more axis in a type: a vector for 2 to 4 scalars, else an array.
Type sequence_of(const Type& element, uint64_t count);

}  // namespace widegrid
