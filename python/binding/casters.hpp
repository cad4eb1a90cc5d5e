// Scalars are their names in Python. Values are numbers, lists and dicts, or NumPy's forms of them.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/string_view.h>

#include <optional>

#include "widegrid/type.hpp"
#include "widegrid/value.hpp"

namespace widegrid::python {

/// Throws InputError.
Value to_value(nanobind::handle object);
nanobind::object from_value(const Value& value);

}  // namespace widegrid::python

namespace nanobind::detail {

template <>
struct type_caster<widegrid::Scalar> {
    NB_TYPE_CASTER(widegrid::Scalar, const_name("str"))

    bool from_python(handle source, uint8_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
        std::string_view name;
        const auto found = try_cast(source, name) ? widegrid::find_scalar(name) : std::nullopt;
        value = found.value_or(widegrid::Scalar::f32);
        return found.has_value();
    }

    static handle from_cpp(widegrid::Scalar scalar, rv_policy policy, cleanup_list* cleanup) noexcept {
        return make_caster<std::string_view>::from_cpp(to_string(scalar), policy, cleanup);
    }
};

template <>
struct type_caster<widegrid::Value> {
    using Value = widegrid::Value;
    static constexpr auto Name = const_name("object");
    template <class T>
    using Cast = movable_cast_t<T>;
    template <class T>
    static constexpr bool can_cast() {
        return true;
    }

    bool from_python(handle source, uint8_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
        try {
            value = widegrid::python::to_value(source);
            return true;
        } catch (const std::exception&) {
            return false;
        }
    }

    static handle from_cpp(const Value& given, rv_policy /*policy*/, cleanup_list* /*cleanup*/) noexcept {
        return widegrid::python::from_value(given).release();
    }

    explicit operator Value*() { return &value; }
    explicit operator Value&() { return value; }
    explicit operator Value&&() { return std::move(value); }

    Value value = 0;
};

}  // namespace nanobind::detail
