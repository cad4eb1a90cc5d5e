#include "lang/types.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "lang/bounds.hpp"
#include "lang/source.hpp"

namespace widegrid::lang {
namespace {

static_assert(static_cast<int>(Base::u64) == static_cast<int>(Scalar::u64));
constexpr size_t base_count = static_cast<size_t>(Base::abstract_float) + 1;

// Scalars, vectors and matrices, by base, columns and rows.
class Shapes {
public:
    Shapes() {
        for (size_t index = 0; index < base_count; ++index) {
            for (uint32_t columns = 1; columns <= 4; ++columns) {
                for (uint32_t rows = 1; rows <= 4; ++rows) define(static_cast<Base>(index), columns, rows);
            }
        }
    }

    DataType& at(Base base, uint32_t columns, uint32_t rows) {
        return all_.at((((static_cast<size_t>(base) * 4) + columns - 1) * 4) + rows - 1);
    }

private:
    void define(Base base, uint32_t columns, uint32_t rows) {
        const Base seen = is_abstract(base) ? base : static_cast<Base>(seen_as(static_cast<Scalar>(base)));
        DataType& type = at(base, columns, rows);
        type = {.base = base, .seen = &at(seen, columns, rows), .leaves = columns * rows};
        if (type.leaves == 1) return;
        const bool matrix = columns > 1;
        type.kind = matrix ? TypeKind::matrix : TypeKind::vector;
        type.count = matrix ? columns : rows;
        type.element = &at(base, 1, matrix ? rows : 1);
        type.nesting = matrix ? 2 : 1;
    }

    std::array<DataType, base_count * 16> all_;
};

void check_size(uint64_t leaves, uint32_t nesting, Span where) {
    if (leaves > max_type_leaves) {
        fail(where, fmt::format("this type is too large: a type holds at most {} numbers", max_type_leaves));
    }
    if (nesting > max_type_nesting) fail(where, fmt::format("types nest at most {} deep", max_type_nesting));
}

}  // namespace

bool is_float(Base base) {
    return base == Base::f32 || base == Base::f64 || base == Base::abstract_float;
}

bool is_integer(Base base) {
    return base == Base::i32 || base == Base::i64 || base == Base::abstract_int || is_unsigned(base);
}

bool is_unsigned(Base base) {
    return base == Base::u32 || base == Base::u64;
}

bool is_abstract(Base base) {
    return base == Base::abstract_int || base == Base::abstract_float;
}

bool is_64_bit(Base base) {
    return base == Base::f64 || base == Base::i64 || base == Base::u64;
}

Base concrete(Base base) {
    if (base == Base::abstract_int) return Base::i32;
    return base == Base::abstract_float ? Base::f32 : base;
}

std::optional<Base> common_base(Base a, Base b) {
    const auto widens = [](Base from, Base to) {
        return from == to || (from == Base::abstract_int && to != Base::boolean) ||
               (from == Base::abstract_float && is_float(to));
    };
    if (widens(a, b)) return b;
    if (widens(b, a)) return a;
    return std::nullopt;
}

TypeRef DataType::part(uint32_t index) const {
    return (kind == Kind::record ? members[index].type : element)->seen;
}

uint32_t DataType::first_leaf(uint32_t index) const {
    return kind == Kind::record ? members[index].first_leaf : index * element->leaves;
}

TypeRef matrix_type(Base base, uint32_t columns, uint32_t rows) {
    static Shapes shapes;
    return &shapes.at(base, columns, rows);
}

TypeRef vector_type(Base base, uint32_t count) {
    return matrix_type(base, 1, count);
}

TypeRef scalar_type(Base base) {
    return vector_type(base, 1);
}

const std::map<std::string, TypeRef, std::less<>>& named_types() {
    static const auto table = [] {
        std::map<std::string, TypeRef, std::less<>> names;
        for (size_t index = 0; index <= static_cast<size_t>(Base::u64); ++index) {
            const TypeRef type = scalar_type(static_cast<Base>(index));
            names.emplace(to_string(type), type);
        }
        for (const auto& [letter, base] :
             {std::pair{'f', Base::f32}, {'h', Base::f16}, {'i', Base::i32}, {'u', Base::u32}}) {
            for (uint32_t rows = 2; rows <= 4; ++rows) {
                names.emplace(fmt::format("vec{}{}", rows, letter), vector_type(base, rows));
                for (uint32_t columns = 2; columns <= 4 && !is_integer(base); ++columns) {
                    names.emplace(fmt::format("mat{}x{}{}", columns, rows, letter),
                                  matrix_type(base, columns, rows));
                }
            }
        }
        return names;
    }();
    return table;
}

TypeRef generic_shape(std::string_view name) {
    if (!name.starts_with("vec") && !name.starts_with("mat")) return nullptr;
    const auto found = named_types().find(std::string(name) + 'f');
    return found == named_types().end() ? nullptr : found->second;
}

TypeRef Types::array(TypeRef element, uint64_t count, Span where) {
    check_size(std::min<uint64_t>(count, max_type_leaves + 1) * element->leaves, element->nesting + 1, where);
    auto& type = derived_[{element, count}];
    if (!type) {
        type = std::make_shared<DataType>(DataType{.kind = TypeKind::array,
                                                   .base = element->base,
                                                   .count = static_cast<uint32_t>(count),
                                                   .element = element,
                                                   .leaves = static_cast<uint32_t>(count) * element->leaves,
                                                   .nesting = element->nesting + 1});
        type->seen = array(element->seen, count, where);
    }
    return type.get();
}

TypeRef Types::pointer(TypeRef pointee) {
    auto& type = derived_[{pointee, 0}];
    if (!type) {
        type = std::make_shared<DataType>(DataType{.kind = TypeKind::pointer, .element = pointee});
        type->seen = type.get();
    }
    return type.get();
}

TypeRef Types::record(const std::string& name, std::vector<Member> members, Span where) {
    if (const auto found = records_.find(name); found != records_.end()) return found->second.get();
    DataType type{
        .kind = TypeKind::record, .base = members.front().type->seen->base, .leaves = 0, .name = name};
    for (Member& member : members) {
        member.first_leaf = type.leaves;
        type.leaves += member.type->leaves;
        type.nesting = std::max(type.nesting, member.type->nesting + 1);
        check_size(type.leaves, type.nesting, where);
    }
    type.count = static_cast<uint32_t>(members.size());
    type.members = std::move(members);
    const auto& stored = records_[name] = std::make_shared<DataType>(std::move(type));
    return stored->seen = stored.get();
}

TypeRef Types::with_base(TypeRef type, Base base) {
    if (type->base == base) return type;
    if (type->scalar_or_vector()) return vector_type(base, type->count);
    if (type->is(TypeKind::matrix)) return matrix_type(base, type->count, type->element->count);
    return type->is(TypeKind::array) ? array(with_base(type->element, base), type->count, {}) : type;
}

bool converts(TypeRef from, TypeRef to) {
    if (from == to) return true;
    if (!is_abstract(from->base) || from->kind != to->kind || from->count != to->count) return false;
    if (from->is(TypeKind::scalar)) return common_base(from->base, to->base) == to->base;
    return converts(from->element, to->element);
}

std::string to_string(TypeRef type) {
    const std::string_view base = to_string(static_cast<Scalar>(concrete(type->base)));
    switch (type->kind) {
        case TypeKind::scalar: return std::string(base);
        case TypeKind::vector: return fmt::format("vec{}<{}>", type->count, base);
        case TypeKind::matrix: return fmt::format("mat{}x{}<{}>", type->count, type->element->count, base);
        case TypeKind::array: return fmt::format("array<{}, {}>", to_string(type->element), type->count);
        case TypeKind::pointer: return fmt::format("ptr<function, {}>", to_string(type->element));
        case TypeKind::record: break;
    }
    return type->name;
}

std::string conversion_help(TypeRef from, TypeRef to) {
    if (from->is(TypeKind::pointer) && from->element == to) return "read through the pointer with '*'";
    if (to->is(TypeKind::pointer) && to->element == from) return "take the variable's address with '&'";
    if (!from->scalar_or_vector() || !to->scalar_or_vector()) return {};
    std::string constructor = to_string(to);
    if (to->count > 1 && (to->base == Base::f32 || to->base == Base::i32 || to->base == Base::u32)) {
        constructor = fmt::format("vec{}{}", to->count, to_string(to->element).front());
    }
    if (from->count == to->count) return fmt::format("convert with {}(...)", constructor);
    if (from->count == 1) return fmt::format("{}(...) repeats one value in every component", constructor);
    if (from->count < to->count)
        return fmt::format("add the missing components with {}(..., ...)", constructor);
    return fmt::format("choose among the components, as with .{}", std::string_view("xyzw", to->count));
}

std::string origin_note(std::string_view name, TypeRef type) {
    return fmt::format("'{}' is {} from here", name, to_string(type));
}

Type stored_type(TypeRef type, Span where) {
    if (type->leaves > Type::max_leaves) {
        fail(where,
             fmt::format("{} holds {} numbers, and a cell or an argument holds at most {}", to_string(type),
                         type->leaves, Type::max_leaves),
             "make the long part an axis of the array");
    }
    switch (type->kind) {
        case TypeKind::scalar: return static_cast<Scalar>(type->base);
        case TypeKind::vector: return Type::vector(static_cast<Scalar>(type->base), type->count);
        case TypeKind::array: return Type::array(stored_type(type->element, where), type->count);
        case TypeKind::pointer: fail(where, "a @kernel function cannot take a pointer", "use inout<T>");
        case TypeKind::matrix:
            fail(where, "a cell or an argument cannot hold a matrix",
                 fmt::format("use array<{}, {}>, and build the matrix from these columns",
                             to_string(type->element), type->count));
        case TypeKind::record: break;
    }
    std::vector<Field> fields;
    fields.reserve(type->members.size());
    for (const Member& member : type->members)
        fields.push_back({member.name, stored_type(member.type, where)});
    return Type::record(type->name, std::move(fields));
}

}  // namespace widegrid::lang
