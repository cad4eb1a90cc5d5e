#include <fmt/format.h>

#include "binding.hpp"

namespace widegrid::python {
namespace {

constexpr int most_depth = 32;

Value value_at(nb::handle object, int depth) {
    if (depth > most_depth) throw InputError(fmt::format("a value nests more than {} deep", most_depth));
    if (nb::isinstance<nb::bool_>(object)) return nb::cast<bool>(object);
    if (nb::isinstance<nb::float_>(object)) return nb::cast<double>(object);
    if (nb::isinstance<nb::int_>(object)) {
        if (int64_t whole = 0; nb::try_cast(object, whole)) return whole;
        if (uint64_t whole = 0; nb::try_cast(object, whole)) return whole;
        return nb::cast<double>(nb::float_(object));
    }
    if (nb::isinstance<nb::list>(object) || nb::isinstance<nb::tuple>(object)) {
        Value::List items;
        for (const nb::handle item : object) items.push_back(value_at(item, depth + 1));
        return items;
    }
    const bool is_dict = nb::isinstance<nb::dict>(object);
    const nb::object names = is_dict
                                 ? nb::borrow(object)
                                 : nb::getattr(nb::getattr(object, "dtype", nb::none()), "names", nb::none());
    if (!names.is_none()) {
        Value::Record fields;
        for (const nb::handle name : names)
            fields.emplace_back(nb::str(name).c_str(), value_at(object[name], depth + 1));
        return fields;
    }
    if (nb::hasattr(object, "tolist")) return value_at(object.attr("tolist")(), depth + 1);
    throw InputError(
        fmt::format("a value is a number, a list or a dict, not {}", nb::type_name(object.type()).c_str()));
}

}  // namespace

Value to_value(nb::handle object) {
    return value_at(object, 0);
}

nb::object from_value(const Value& value) {
    return std::visit(
        []<class T>(const T& data) -> nb::object {
            if constexpr (std::same_as<T, Value::Record>) {
                nb::dict fields;
                for (const auto& [name, field] : data) fields[name.c_str()] = from_value(field);
                return fields;
            } else {
                return nb::cast(data);
            }
        },
        value.data());
}

}  // namespace widegrid::python
