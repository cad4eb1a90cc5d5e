// C++ types as cells: numbers, arrays of them, and structs whose fields have been listed.
//
//     template <>
//     struct widegrid::Fields<Body> {
//         static constexpr std::tuple list{field("place", &Body::place), field("mass", &Body::mass)};
//     };
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "widegrid/type.hpp"

namespace widegrid {

/// Specialise it with a `list` of field(...). Members that are not listed are left out of the cell.
template <class Struct>
struct Fields {};

template <class T>
concept HasFields = requires { Fields<T>::list; };

template <class Struct, class T>
struct Member {
    std::string_view name;  ///< As in the kernel.
    T Struct::* pointer;
};

template <class Struct, class T>
constexpr Member<Struct, T> field(std::string_view name, T Struct::* pointer) {
    return {name, pointer};
}

/// Where the leaves of a cell lie in a C++ object.
struct HostLayout {
    struct Part;

    Type type;
    size_t size = 0;                 ///< With padding.
    std::vector<size_t> offsets{0};  ///< Of each leaf.

    /// A vector for 2 to 4 numbers, else an array.
    static HostLayout sequence(const HostLayout& element, size_t count);
    static HostLayout record(size_t size, const std::vector<Part>& parts);
};

struct HostLayout::Part {
    std::string_view name;
    size_t offset = 0;
    HostLayout layout;
};

template <class T>
const HostLayout& layout_of();

namespace detail {

template <class T>
constexpr Scalar scalar_of() {
    static_assert(sizeof(T) <= 8, "no element type has more than 64 bits");
    constexpr bool sign = std::is_signed_v<T>;
    if (std::is_same_v<T, bool>) return Scalar::boolean;
    if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Scalar::f32 : Scalar::f64;
    if (sizeof(T) == 1) return sign ? Scalar::i8 : Scalar::u8;
    if (sizeof(T) == 2) return sign ? Scalar::i16 : Scalar::u16;
    if (sizeof(T) == 4) return sign ? Scalar::i32 : Scalar::u32;
    return sign ? Scalar::i64 : Scalar::u64;
}

template <class Struct, class Owner, class T>
HostLayout::Part part_of(const Struct& object, const Member<Owner, T>& member) {
    const auto* start = reinterpret_cast<const std::byte*>(&object);
    const auto* at = reinterpret_cast<const std::byte*>(&(object.*member.pointer));
    return {member.name, static_cast<size_t>(at - start), layout_of<T>()};
}

template <class T>
HostLayout make_layout() {
    static_assert(std::is_trivially_copyable_v<T>, "cells are copied as bytes");
    if constexpr (std::is_arithmetic_v<T>) {
        return {scalar_of<T>(), sizeof(T)};
    } else if constexpr (HasFields<T>) {
        const T object{};
        const auto record = [&](const auto&... members) {
            return HostLayout::record(sizeof(T), {part_of(object, members)...});
        };
        return std::apply(record, Fields<T>::list);
    } else if constexpr (std::is_array_v<T>) {
        return HostLayout::sequence(layout_of<std::remove_extent_t<T>>(), std::extent_v<T>);
    } else {
        static_assert(requires { typename T::value_type; }, "specialise widegrid::Fields for this struct");
        return HostLayout::sequence(layout_of<typename T::value_type>(), std::tuple_size_v<T>);
    }
}

}  // namespace detail

template <class T>
const HostLayout& layout_of() {
    static const HostLayout layout = detail::make_layout<std::remove_cv_t<T>>();
    return layout;
}

/// The type of a number, of a std::array or C array (a vector if it has 2 to 4 numbers), or of a struct with
/// Fields, whose fields come in the order of their list.
template <class T>
Type type_of() {
    return layout_of<T>().type;
}

}  // namespace widegrid
