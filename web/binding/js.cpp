#include "js.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "layout/text.hpp"

namespace widegrid::web {
namespace {

constexpr int max_depth = 32;
constexpr size_t max_items = size_t{1} << 20;
constexpr double max_exact = 9007199254740992.0;

bool is(const val& value, const char* type) {
    return value.typeOf() == val(type);
}

std::string text_of(const val& value) {
    return val::global("String")(value).as<std::string>();
}

void check_depth(const Js& js, int depth) {
    if (depth > max_depth)
        throw InputError(fmt::format("'{}' nests more than {} deep", js.name(), max_depth));
}

Value value_at(const Js& js, int depth) {
    check_depth(js, depth);
    const val& raw = js.raw();
    if (raw.isNumber()) {
        const auto number = raw.as<double>();
        const bool whole = std::abs(number) <= max_exact && number == std::floor(number);
        return whole && !(number == 0 && std::signbit(number)) ? Value(static_cast<int64_t>(number))
                                                               : Value(number);
    }
    if (is(raw, "boolean")) return raw.isTrue();
    if (is(raw, "bigint")) return Value::parse(text_of(raw));
    if (js.is_list()) {
        Value::List items;
        for (const Js& item : js.items()) items.push_back(value_at(item, depth + 1));
        return items;
    }
    if (!js.given() || !is(raw, "object") || js.is_resource() || raw.instanceof(val::global("Promise")))
        js.refuse("a number, a list or an object of numbers");
    Value::Record fields;
    for (const std::string& key : js.keys()) fields.emplace_back(key, value_at(js[key], depth + 1));
    return fields;
}

Type type_at(const Js& js, int depth) {
    check_depth(js, depth);
    if (js.raw().isString()) return Type::parse(js.as<std::string>());
    if (!js.given() || !is(js.raw(), "object")) js.refuse("a type, such as 'f32' or 'vec4<u8>'");
    if (depth == 0 && js.keys() == std::vector<std::string>{"type"})
        js.refuse("the type itself, such as 'f32'");
    std::vector<Field> fields;
    for (const std::string& key : js.keys()) fields.push_back({key, type_at(js[key], depth + 1)});
    return Type::record("Record", fields);
}

}  // namespace

Js::Js(val value, std::string name) : value_(std::move(value)), name_(std::move(name)) {}
Js::Js(const Js& other) = default;
Js& Js::operator=(const Js& other) = default;
Js::~Js() = default;

bool Js::given() const {
    return !value_.isUndefined() && !value_.isNull();
}

bool Js::is_list() const {
    // An object of options, arguments or fields may have a `length` too.
    return given() && is(value_, "object") && value_["length"].isNumber() &&
           (value_.isArray() || val::global("ArrayBuffer").call<bool>("isView", value_));
}

bool Js::is_resource() const {
    return given() && value_["kind"].isString() && value_["handle"].isNumber();
}

Js Js::operator[](std::string_view key) const {
    const std::string name(key);
    return {given() ? value_[name] : val::undefined(), name};
}

std::vector<Js> Js::items() const {
    if (!is_list()) refuse("a list");
    const auto count = value_["length"].as<size_t>();
    if (count > max_items) refuse(fmt::format("a list of at most {} items", max_items));
    std::vector<Js> result;
    result.reserve(count);
    for (size_t i = 0; i < count; ++i) result.emplace_back(value_[i], fmt::format("{}[{}]", name_, i));
    return result;
}

std::vector<std::string> Js::keys() const {
    std::vector<std::string> result;
    if (!given()) return result;
    if (!is(value_, "object") || is_list() || is_resource()) refuse("an object");
    const val names = val::global("Object").call<val>("keys", value_);
    for (size_t i = 0, count = names["length"].as<size_t>(); i < count; ++i)
        result.push_back(names[i].as<std::string>());
    return result;
}

size_t Js::choice(std::span<const char* const> names) const {
    const auto found =
        value_.isString() ? std::find(names.begin(), names.end(), value_.as<std::string>()) : names.end();
    if (found == names.end())
        refuse(fmt::format("one of '{}'", fmt::join(names.begin(), names.end(), "', '")));
    return static_cast<size_t>(found - names.begin());
}

Value Js::value() const {
    return value_at(*this, 0);
}

int64_t Js::whole(int64_t least, int64_t most) const {
    if (!value_.isNumber() && !is(value_, "bigint")) refuse("a whole number");
    const Value given = value_.isNumber() && value_.as<double>() == 0 ? Value(0) : value();
    const auto* const number = std::get_if<int64_t>(&given.data());
    if (number == nullptr) refuse("a whole number");
    if (*number < least) refuse(fmt::format("at least {}", least));
    if (*number > most) refuse(fmt::format("at most {}", most));
    return *number;
}

void Js::refuse(std::string_view wanted) const {
    const std::string found = value_.isString()                   ? in_quotes(value_.as<std::string>())
                              : is(value_, "function")            ? "a function"
                              : !given() || !is(value_, "object") ? text_of(value_)
                              : value_.instanceof(val::global("Promise")) ? "a promise; await it first"
                              : is_resource() ? "a widegrid " + value_["kind"].as<std::string>()
                              : is_list()     ? "a list"
                                              : "an object";
    throw InputError(fmt::format("'{}' must be {}, not {}", name_, wanted, found));
}

void read(const Js& js, bool& target) {
    if (!is(js.raw(), "boolean")) js.refuse("true or false");
    target = js.raw().isTrue();
}

void read(const Js& js, double& target) {
    if (!js.raw().isNumber()) js.refuse("a number");
    target = js.raw().as<double>();
}

void read(const Js& js, float& target) {
    target = static_cast<float>(js.as<double>());
}

void read(const Js& js, std::string& target) {
    if (!js.raw().isString()) js.refuse("a string");
    target = js.raw().as<std::string>();
}

void read(const Js& js, Value& target) {
    target = js.value();
}

void read(const Js& js, Type& target) {
    target = type_at(js, 0);
}

void read(const Js& js, Scalar& target) {
    const auto type = js.as<Type>();
    if (type.kind() != Type::Kind::scalar) js.refuse("a type of single numbers");
    target = type.scalar();
}

void read(const Js& js, Boundary& target) {
    const bool plain = js.raw().isString() || js.is_list();
    const auto modes = (plain ? js : js["modes"]).as<std::vector<std::string>>();
    target = Boundary::parse(fmt::format("{}", fmt::join(modes, ",")));
    if (!plain) js["fill"].into(target.fill);
}

void read(const Js& js, Progress& target) {
    if (!js.given()) return;
    target = [report = js.raw()](double done) {
        if (!report(done).isTrue()) throw Cancelled();
    };
}

// engine.ts has already taken these two.
Options::Options(const Js& js) : js_(js), known_{"onProgress", "signal"} {
    static_cast<void>(js.keys());  // Refuses a number or a list before any option is missed.
}

Options::~Options() = default;

Js Options::operator[](std::string_view key) {
    known_.push_back(key);
    return js_[key];
}

void Options::done() const {
    for (const std::string& key : js_.keys()) {
        if (!std::ranges::contains(known_, key))
            throw InputError(
                fmt::format("there is no option {}; there are {}", in_quotes(key), fmt::join(known_, ", ")));
    }
}

Out::Out(bool value) : value_(value) {}
Out::Out(double value) : value_(value) {}
Out::Out(std::string_view text) : value_(std::string(text)) {}

Out::Out(const Shape& shape) : value_(val::array()) {
    for (const uint64_t side : shape) push(value_, side);
}

Out::Out(const Value& value) {
    std::visit(
        [&]<class T>(const T& data) {
            if constexpr (std::same_as<T, Value::Record>) {
                value_ = val::object();
                for (const auto& [name, field] : data) value_.set(name, Out(field).raw());
            } else if constexpr (std::same_as<T, Value::List>) {
                value_ = val::array();
                for (const Value& item : data) push(value_, item);
            } else if (std::integral<T> && std::abs(static_cast<double>(data)) >= max_exact) {
                value_ = val::global("BigInt")(to_string(value));
            } else {
                value_ = Out(data).raw();
            }
        },
        value.data());
}

val object(std::initializer_list<std::pair<const char*, Out>> fields) {
    val result = val::object();
    for (const auto& [name, field] : fields) result.set(name, field.raw());
    return result;
}

void push(const val& list, const Out& item) {
    list.call<void>("push", item.raw());
}

val heap_view(std::span<const std::byte> bytes) {
    return val(emscripten::typed_memory_view(bytes.size(), reinterpret_cast<const uint8_t*>(bytes.data())));
}

}  // namespace widegrid::web
