#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "layout/cast.hpp"
#include "widegrid/array.hpp"

namespace widegrid::ops {

/// The number in an array of one scalar cell, such as a reduction's result. Waits for the device.
inline double number_in(const Array& single) {
    const Scalar type = single.type().scalar();
    std::array<std::byte, 8> cell{};
    single.read_bytes(single.box(), std::span(cell).first(size_of(type)));
    return read_as<double>(type, cell.data());
}

}  // namespace widegrid::ops
