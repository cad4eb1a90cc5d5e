// What a picture shows of its array: a plane of cells, each of some numbers.
//
// A rectangle, of the plane or of a picture, is a Region with one slice.
#pragma once

#include <cstdint>

#include "layout/region.hpp"
#include "widegrid/picture.hpp"

namespace widegrid::view {

inline constexpr size_t y_axis = 1;
inline constexpr int64_t word_bits = 32;

constexpr Region rectangle(int64_t top, int64_t left, int64_t bottom, int64_t right) {
    return {{0, top, left}, {1, bottom, right}};
}

struct Subject {
    /// Throws InputError if the array cannot be shown in the style.
    explicit Subject(const Picture& picture);

    [[nodiscard]] Scalar scalar() const { return array.type().scalar(); }
    [[nodiscard]] Region plane() const { return rectangle(0, 0, rows, columns); }
    /// The columns of the plane that one of the array's holds.
    [[nodiscard]] int64_t packing() const { return show == Show::bits ? word_bits : 1; }
    /// Whether it is a single row of numbers, which is drawn as a graph.
    [[nodiscard]] bool is_graph() const { return axes == 1 && has_scale(); }
    [[nodiscard]] bool has_scale() const { return show == Show::values || show == Show::magnitude; }
    /// Where a row and column of the array's own cells are, without an axis of components.
    [[nodiscard]] Shape index_of(int64_t row, int64_t column) const;
    /// The same in its folded grid.
    [[nodiscard]] Extent place_of(int64_t row, int64_t column) const;

    Array array;
    Style style;
    Show show;  ///< Never automatic.
    uint32_t components = 1;
    bool component_axis = false;  ///< The components lie along the last axis, not within a cell.
    size_t axes = 0;              ///< The others.
    int64_t rows = 1;
    int64_t columns = 1;
    uint64_t slice = 0;
    /// The axes of the folded grid along which rows and columns follow one another.
    size_t down = y_axis;
    size_t across = x_axis;
    int64_t row_stride = 1;  ///< More only where a volume's first axes are folded into one.

private:
    void find_components();
    void find_plane();
};

}  // namespace widegrid::view
