#include "layout/box.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "widegrid/error.hpp"

namespace widegrid {

Box whole_box(const Shape& shape) {
    return {Shape(shape.size(), 0), shape};
}

Box intersect(const Box& a, const Box& b) {
    Box both = a;
    for (size_t axis = 0; axis < a.start.size(); ++axis) {
        both.start[axis] = std::max(a.start[axis], b.start[axis]);
        const uint64_t end = std::min(a.start[axis] + a.shape[axis], b.start[axis] + b.shape[axis]);
        both.shape[axis] = end - std::min(end, both.start[axis]);
    }
    return both;
}

void check_inside(const Box& box, const Shape& shape) {
    bool inside = box.start.size() == shape.size() && box.shape.size() == shape.size();
    for (size_t axis = 0; inside && axis < shape.size(); ++axis) {
        inside = box.start[axis] <= shape[axis] && box.shape[axis] <= shape[axis] - box.start[axis];
    }
    if (!inside) {
        throw InputError(fmt::format("a box of {} from ({}) is not inside an array of {}",
                                     format_shape(box.shape), fmt::join(box.start, ", "),
                                     format_shape(shape)));
    }
}

Shape index_in(const Box& box, uint64_t position) {
    Shape index = box.start;
    for (size_t axis = index.size(); axis-- > 0; position /= box.shape[axis]) {
        index[axis] += position % box.shape[axis];
    }
    return index;
}

uint64_t position_in(const Box& box, const Shape& index) {
    uint64_t position = 0;
    for (size_t axis = 0; axis < index.size(); ++axis) {
        position = (position * box.shape[axis]) + index[axis] - box.start[axis];
    }
    return position;
}

uint64_t run_length(const Box& inner, const Box& outer) {
    uint64_t length = 1;
    for (size_t axis = inner.shape.size(); axis-- > 0;) {
        length *= inner.shape[axis];
        if (inner.shape[axis] != outer.shape[axis]) break;
    }
    return length;
}

}  // namespace widegrid
