// Shapes and boxes. Axes are in NumPy's order: the last one is contiguous.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace widegrid {

using Shape = std::vector<uint64_t>;

/// The most axes of an array, as in NumPy.
inline constexpr uint32_t max_rank = 64;

/// The cells from `start`, `shape` of them along each axis.
struct Box {
    Shape start;
    Shape shape;

    bool operator==(const Box&) const = default;
};

/// The product of the axes. Throws InputError past 2^62.
uint64_t cell_count(const Shape& shape);
/// Reads "20000x30000"; "()" is the shape with no axes.
Shape parse_shape(std::string_view text);
std::string format_shape(const Shape& shape);

/// Reads "4096", "512MiB" or "1.5 GB".
uint64_t parse_bytes(std::string_view text);
/// "128 MiB", "5.96 GiB".
std::string format_bytes(uint64_t bytes);

/// Cuts a shape into boxes of at most `max_cells` that follow one another in memory, and visits them in
/// order.
void for_each_slab(const Shape& shape, uint64_t max_cells, const std::function<void(const Box&)>& visit);

}  // namespace widegrid
