#include "widegrid/value.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "layout/cast.hpp"
#include "layout/suggest.hpp"
#include "layout/text.hpp"
#include "widegrid/error.hpp"

namespace widegrid {
namespace {

using List = Value::List;
using Record = Value::Record;

bool is_number(const Value& value) {
    return !std::holds_alternative<List>(value.data()) && !std::holds_alternative<Record>(value.data());
}

template <class T>
void pack_number(T number, Scalar scalar, std::byte* to, const std::string& what) {
    const Scalar given = type_of<T>().scalar();
    const auto* from = reinterpret_cast<const std::byte*>(&number);
    if (cast_scalars({given, from, 0}, {scalar, to, 0}, 1).done == 0) {
        throw InputError(
            fmt::format("{}: {} does not fit {}", what, format_scalar(given, from), describe_range(scalar)));
    }
}

void pack_leaf(const Value& value, const Leaf& leaf, std::byte* cell, const std::string& what) {
    std::visit(
        [&]<class T>(const T& number) {
            if constexpr (std::is_arithmetic_v<T>) pack_number(number, leaf.scalar, cell + leaf.offset, what);
        },
        value.data());
}

void pack_value(const Value& value, const Type& type, std::byte* to, const std::string& what);

void pack_record(const Record& record, const Type& type, std::byte* to, const std::string& what) {
    if (type.kind() != Type::Kind::record) {
        throw InputError(fmt::format("{}: {} has no named fields", what, to_string(type)));
    }
    std::vector<std::string> names;
    for (const Field& field : type.fields()) names.push_back(field.name);
    for (const auto& [name, unused] : record) {
        if (std::ranges::contains(names, name)) continue;
        throw InputError(fmt::format("{}: {} has no field {}{}", what, to_string(type), in_quotes(name),
                                     did_you_mean(name, names)));
    }
    for (const Field& field : type.fields()) {
        const auto count = std::ranges::count(record, field.name, &Record::value_type::first);
        if (count != 1) {
            throw InputError(fmt::format("{}: the field '{}' of {} is {}", what, field.name, to_string(type),
                                         count == 0 ? "missing" : "given twice"));
        }
        const auto given = std::ranges::find(record, field.name, &Record::value_type::first);
        pack_value(given->second, field.type, to, what + "." + field.name);
        to += field.type.size();
    }
}

void pack_list(const List& list, const Type& type, std::byte* to, const std::string& what) {
    const auto item = [&](size_t i) { return fmt::format("{}[{}]", what, i); };
    const std::span<const Leaf> leaves = type.leaves();
    const bool flat = std::ranges::all_of(list, is_number);
    if (flat && list.size() == leaves.size()) {
        for (size_t i = 0; i < list.size(); ++i) pack_leaf(list[i], leaves[i], to, item(i));
        return;
    }
    const bool record = type.kind() == Type::Kind::record;
    const size_t parts = record ? type.fields().size() : type.count();
    if (flat || list.size() != parts) {
        const size_t wanted = flat ? leaves.size() : parts;
        throw InputError(fmt::format("{}: {} takes {} value{}, not {}", what, to_string(type), wanted,
                                     wanted == 1 ? "" : "s", list.size()));
    }
    for (size_t i = 0; i < parts; ++i) {
        const Type& part = record ? type.fields()[i].type : type.element();
        pack_value(list[i], part, to, item(i));
        to += part.size();
    }
}

void pack_value(const Value& value, const Type& type, std::byte* to, const std::string& what) {
    if (const auto* record = std::get_if<Record>(&value.data())) {
        pack_record(*record, type, to, what);
    } else if (const auto* list = std::get_if<List>(&value.data())) {
        pack_list(*list, type, to, what);
    } else {
        for (const Leaf& leaf : type.leaves()) pack_leaf(value, leaf, to, what);
    }
}

// Moves `offset` past the leaves that it reads.
Value read_value(const Type& type, const std::byte* object, const size_t*& offset) {
    if (type.kind() == Type::Kind::scalar) {
        const Scalar scalar = type.scalar();
        const std::byte* from = object + *offset++;
        if (scalar == Scalar::boolean) return read_as<bool>(scalar, from);
        if (scalar == Scalar::u64) return read_as<uint64_t>(scalar, from);
        if (is_integer(scalar)) return read_as<int64_t>(scalar, from);
        return read_as<double>(scalar, from);
    }
    if (type.kind() == Type::Kind::record) {
        Record record;
        for (const Field& field : type.fields())
            record.emplace_back(field.name, read_value(field.type, object, offset));
        return record;
    }
    List list;
    for (uint32_t i = 0; i < type.count(); ++i) list.push_back(read_value(type.element(), object, offset));
    return list;
}

}  // namespace

Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

Value Value::read(const HostLayout& layout, const std::byte* object) {
    const size_t* offset = layout.offsets.data();
    return read_value(layout.type, object, offset);
}

std::vector<std::byte> Value::pack(const Type& type, std::string_view what) const {
    std::vector<std::byte> cell(type.size());
    pack_value(*this, type, cell.data(), std::string(what));
    return cell;
}

std::string to_string(const Value& value) {
    return std::visit(
        []<class T>(const T& data) {
            std::vector<std::string> parts;
            if constexpr (std::same_as<T, List>) {
                for (const Value& item : data) parts.push_back(to_string(item));
                return fmt::format("[{}]", fmt::join(parts, ", "));
            } else if constexpr (std::same_as<T, Record>) {
                for (const auto& [name, field] : data) parts.push_back(name + ": " + to_string(field));
                return fmt::format("{{{}}}", fmt::join(parts, ", "));
            } else {
                return fmt::format("{}", data);
            }
        },
        value.data());
}

}  // namespace widegrid
