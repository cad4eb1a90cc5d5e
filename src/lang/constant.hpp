// Values known at compile time, and WGSL's arithmetic on them.
#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "lang/operators.hpp"
#include "lang/types.hpp"

namespace widegrid::lang {

/// One scalar. A float is held as a double, and an integer is extended to 64 bits by its signedness.
struct Number {
    uint64_t bits = 0;

    static Number of_real(double value) { return {std::bit_cast<uint64_t>(value)}; }
    static Number of_integer(int64_t value) { return {static_cast<uint64_t>(value)}; }
    static Number of_bool(bool value) { return {value ? 1U : 0U}; }
    [[nodiscard]] double real() const { return std::bit_cast<double>(bits); }
    [[nodiscard]] int64_t integer() const { return static_cast<int64_t>(bits); }
};

using Numbers = std::vector<Number>;

/// The leaves of a value, or nothing for a value that is known only at run time. Parts share storage.
class Constant {
public:
    Constant() = default;
    explicit Constant(Numbers leaves) : leaves_(std::make_shared<const Numbers>(std::move(leaves))) {}

    explicit operator bool() const { return leaves_ != nullptr; }
    Number operator[](uint32_t leaf) const { return (*leaves_)[first_ + leaf]; }
    [[nodiscard]] std::span<const Number> leaves(uint32_t count) const {
        return {leaves_->data() + first_, count};
    }
    /// The part that starts at `leaf`.
    [[nodiscard]] Constant from(uint32_t leaf) const {
        Constant part = *this;
        part.first_ += leaf;
        return part;
    }

private:
    std::shared_ptr<const Numbers> leaves_;
    uint32_t first_ = 0;
};

struct TypedConstant {
    TypeRef type = nullptr;
    Constant value;

    /// A scalar stands for each component of a vector.
    Number operator[](uint32_t leaf) const { return value[type->leaves == 1 ? 0 : leaf]; }
};

/// Rounds a float, or wraps an integer, to `base`.
Number narrow(Number number, Base base);
/// WGSL's `T(x)`. Nothing if an abstract number does not fit.
std::optional<Number> convert(Number number, Base from, Base to);
bool is_finite(TypeRef type, const Constant& value);

/// A scalar operation with its run-time meaning. Nothing if an abstract integer overflows.
std::optional<Number> fold(Op op, Base base, Number left, Number right = {});
/// The product of two matrices, or of a matrix and a vector.
Numbers fold_product(const TypedConstant& left, const TypedConstant& right);

/// For messages: "-3", "0.5".
std::string to_string(Number number, Base base);

}  // namespace widegrid::lang
