// What a caller gives for a kernel's value or @const parameter.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "widegrid/host.hpp"
#include "widegrid/type.hpp"

namespace widegrid {

/// A number, a list of values (for a vector or array), or named values (for a struct).
class Value {
public:
    using List = std::vector<Value>;
    using Record = std::vector<std::pair<std::string, Value>>;
    using Data = std::variant<bool, int64_t, uint64_t, double, List, Record>;

    // NOLINTBEGIN(google-explicit-constructor)
    template <std::same_as<bool> T>
    Value(T value) : data_(value) {}
    template <std::signed_integral T>
    Value(T value) : data_(int64_t{value}) {}
    template <std::unsigned_integral T>
        requires(!std::same_as<T, bool>)
    Value(T value) : data_(uint64_t{value}) {}
    template <std::floating_point T>
    Value(T value) : data_(static_cast<double>(value)) {}
    template <class T>
    Value(const std::vector<T>& values) : data_(List(values.begin(), values.end())) {}
    template <class T, size_t N>
    Value(const std::array<T, N>& values) : data_(List(values.begin(), values.end())) {}
    Value(Record fields) : data_(std::move(fields)) {}
    template <HasFields T>
    Value(const T& object) : Value(read(layout_of<T>(), reinterpret_cast<const std::byte*>(&object))) {}
    // NOLINTEND(google-explicit-constructor)

    // Not inline: GCC's -Wmaybe-uninitialized misfires on nested variants.
    Value(const Value& other);
    Value(Value&& other) noexcept;
    Value& operator=(const Value& other);
    Value& operator=(Value&& other) noexcept;
    ~Value();

    /// Reads "0.1", "true", "1,2,3", "[[1,2],[3,4]]" or "{mass: 2, position: [0,1]}".
    static Value parse(std::string_view text);

    [[nodiscard]] const Data& data() const { return data_; }

    /// The value as one packed cell of `type`. One number fills a whole vector or array. Floats round; any
    /// other value that does not fit throws InputError, whose message starts with `what`.
    [[nodiscard]] std::vector<std::byte> pack(const Type& type, std::string_view what) const;

    bool operator==(const Value&) const = default;

private:
    static Value read(const HostLayout& layout, const std::byte* object);

    Data data_;
};

std::string to_string(const Value& value);

}  // namespace widegrid
