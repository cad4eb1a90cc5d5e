#pragma once

#include <concepts>
#include <type_traits>

namespace widegrid {

template <std::integral T>
constexpr T ceil_div(T value, std::type_identity_t<T> step) {
    return (value + step - 1) / step;
}

template <std::integral T>
constexpr T round_up(T value, std::type_identity_t<T> step) {
    return ceil_div(value, step) * step;
}

template <std::integral T>
constexpr T round_down(T value, std::type_identity_t<T> step) {
    return value / step * step;
}

/// The remainder in [0, step), also of a negative value.
template <std::signed_integral T>
constexpr T floor_mod(T value, std::type_identity_t<T> step) {
    return ((value % step) + step) % step;
}

template <std::signed_integral T>
constexpr T floor_div(T value, std::type_identity_t<T> step) {
    return (value - floor_mod(value, step)) / step;
}

}  // namespace widegrid
