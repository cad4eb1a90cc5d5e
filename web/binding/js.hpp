// JavaScript's values, read as the library's. A value of the wrong kind is an InputError that names it.
#pragma once

#include <emscripten/val.h>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "layout/enum_names.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid::web {

using emscripten::val;

class Js {
public:
    /// `name` is for messages.
    Js(val value, std::string name);
    Js(const Js& other);
    Js& operator=(const Js& other);
    ~Js();

    [[nodiscard]] const val& raw() const { return value_; }
    [[nodiscard]] const std::string& name() const { return name_; }
    /// Whether it is neither undefined nor null.
    [[nodiscard]] bool given() const;
    /// Whether it is an array or a typed array.
    [[nodiscard]] bool is_list() const;
    /// Whether it is an array, a kernel or another object of widegrid's.
    [[nodiscard]] bool is_resource() const;

    /// A field. Those of a value that is not given are not given.
    Js operator[](std::string_view key) const;
    [[nodiscard]] std::vector<Js> items() const;
    [[nodiscard]] std::vector<std::string> keys() const;

    /// The place of a text among `names`.
    [[nodiscard]] size_t choice(std::span<const char* const> names) const;

    /// By the overloads of `read`.
    template <class T>
    [[nodiscard]] T as() const {
        T result{};
        read(*this, result);
        return result;
    }
    /// Leaves `target` as it is unless the value is given.
    template <class T>
    void into(T& target) const {
        if (given()) read(*this, target);
    }
    [[nodiscard]] Value value() const;
    [[nodiscard]] int64_t whole(int64_t least, int64_t most) const;

    /// "NAME must be `wanted`, not VALUE".
    [[noreturn]] void refuse(std::string_view wanted) const;

private:
    val value_;
    std::string name_;
};

void read(const Js& js, bool& target);
void read(const Js& js, double& target);
void read(const Js& js, float& target);
void read(const Js& js, std::string& target);
void read(const Js& js, Value& target);
/// "vec4<u8>", or {mass: "f32", position: "vec2f"} for a record.
void read(const Js& js, Type& target);
void read(const Js& js, Scalar& target);
/// "wrap", "constant:1,wrap", or {modes, fill}.
void read(const Js& js, Boundary& target);
/// The function that engine.ts makes of `onProgress` and `signal`.
void read(const Js& js, Progress& target);

/// By its name.
template <class Enum>
    requires std::is_enum_v<Enum>
void read(const Js& js, Enum& target) {
    if (js.given()) target = static_cast<Enum>(js.choice(enum_names<Enum>));
}

template <std::integral T>
void read(const Js& js, T& target) {
    constexpr auto most =
        std::min<uint64_t>(std::numeric_limits<T>::max(), std::numeric_limits<int64_t>::max());
    target = static_cast<T>(js.whole(std::numeric_limits<T>::min(), static_cast<int64_t>(most)));
}

template <class T>
void read(const Js& js, std::optional<T>& target) {
    if (js.given()) target = js.as<T>();
}

/// A single value counts as a list of one.
template <class T>
void read(const Js& js, std::vector<T>& target) {
    target.clear();
    for (const Js& item : js.is_list() ? js.items() : std::vector{js}) target.push_back(item.as<T>());
}

template <class T>
void read(const Js& js, std::map<std::string, T>& target) {
    for (const std::string& key : js.keys()) target[key] = js[key].as<T>();
}

/// An object of options. Ask for each, then call done(), which refuses any other.
class Options {
public:
    explicit Options(const Js& js);
    ~Options();

    Js operator[](std::string_view key);
    void done() const;

private:
    Js js_;
    std::vector<std::string_view> known_;
};

/// A field of an object that goes to JavaScript. Integers become numbers, not BigInts.
class Out {
public:
    // NOLINTBEGIN(google-explicit-constructor)
    Out(val value) : value_(std::move(value)) {}
    Out(bool value);
    Out(double value);
    template <std::integral T>
    Out(T value) : Out(static_cast<double>(value)) {}
    Out(const char* text) : Out(std::string_view(text)) {}
    Out(const std::string& text) : Out(std::string_view(text)) {}
    Out(std::string_view text);
    Out(const Shape& shape);
    /// 64-bit integers past 2^53 become BigInts.
    Out(const Value& value);
    // NOLINTEND(google-explicit-constructor)

    [[nodiscard]] const val& raw() const { return value_; }

private:
    val value_;
};

val object(std::initializer_list<std::pair<const char*, Out>> fields);
void push(const val& list, const Out& item);

/// A view of the wasm heap, which holds until the next allocation or wait.
val heap_view(std::span<const std::byte> bytes);

}  // namespace widegrid::web
