// The types of WGSL values. Equal types are one object, so they are compared by address.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lang/program.hpp"
#include "widegrid/type.hpp"

namespace widegrid::lang {

/// The values of Scalar, then the types of literals without a suffix.
enum class Base : uint8_t {
    f32,
    i32,
    u32,
    boolean,
    u8,
    i8,
    u16,
    i16,
    f16,
    unorm8,
    f64,
    i64,
    u64,
    abstract_int,
    abstract_float,
};

bool is_float(Base base);
bool is_integer(Base base);
bool is_unsigned(Base base);
bool is_abstract(Base base);
bool is_64_bit(Base base);
/// What an abstract type becomes when nothing else decides.
Base concrete(Base base);
/// The type that both convert to automatically.
std::optional<Base> common_base(Base a, Base b);

struct DataType;
using TypeRef = const DataType*;

struct Member {
    std::string name;
    TypeRef type = nullptr;  ///< As declared, so perhaps narrow.
    uint32_t first_leaf = 0;
};

struct DataType {
    enum class Kind : uint8_t { scalar, vector, matrix, array, record, pointer };

    Kind kind = Kind::scalar;
    Base base = Base::f32;      ///< Of the first leaf.
    uint32_t count = 1;         ///< Components, columns, elements or members.
    TypeRef element = nullptr;  ///< Component, column, element or pointee.
    TypeRef seen = nullptr;     ///< With narrow scalars widened. Expressions have only such types.
    uint32_t leaves = 1;
    uint32_t nesting = 0;
    std::string name;
    std::vector<Member> members;

    [[nodiscard]] bool is(Kind other) const { return kind == other; }
    [[nodiscard]] bool scalar_or_vector() const { return kind == Kind::scalar || kind == Kind::vector; }
    /// The seen type of a component, column, element or member, and the first of its leaves.
    [[nodiscard]] TypeRef part(uint32_t index) const;
    [[nodiscard]] uint32_t first_leaf(uint32_t index) const;
};

using TypeKind = DataType::Kind;

TypeRef scalar_type(Base base);
/// A scalar if `count` is 1.
TypeRef vector_type(Base base, uint32_t count);
TypeRef matrix_type(Base base, uint32_t columns, uint32_t rows);
/// "f32", "u8", "vec3f", "mat2x2f": every predeclared name that is a whole type.
const std::map<std::string, TypeRef, std::less<>>& named_types();
/// For "vec3" or "mat2x4", that shape in f32. Otherwise null.
TypeRef generic_shape(std::string_view name);

/// Owns the types that are not predeclared. A copy shares those made so far.
class Types {
public:
    TypeRef array(TypeRef element, uint64_t count, Span where);
    TypeRef pointer(TypeRef pointee);
    /// Records are told apart by name.
    TypeRef record(const std::string& name, std::vector<Member> members, Span where);
    /// The same shape over another scalar. Records and pointers stay as they are.
    TypeRef with_base(TypeRef type, Base base);

private:
    std::map<std::pair<TypeRef, uint64_t>, std::shared_ptr<DataType>> derived_;
    std::map<std::string, std::shared_ptr<DataType>> records_;
};

/// Whether a value of one type is accepted where the other is expected.
bool converts(TypeRef from, TypeRef to);
/// Advice on turning one into the other, or nothing.
std::string conversion_help(TypeRef from, TypeRef to);
/// The note at the declaration of a name that has the wrong type.
std::string origin_note(std::string_view name, TypeRef type);
/// As a user would write it. Abstract types are named by what they become.
std::string to_string(TypeRef type);
/// The type as a cell or an argument. Fails for one that cannot be.
Type stored_type(TypeRef type, Span where);

}  // namespace widegrid::lang
