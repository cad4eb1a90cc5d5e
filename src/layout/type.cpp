#include "widegrid/type.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "layout/numerals.hpp"
#include "layout/suggest.hpp"
#include "widegrid/error.hpp"

namespace widegrid {
namespace {

struct ScalarInfo {
    std::string_view name;
    uint32_t size;
    Scalar seen;
};

// In the order of the enum.
constexpr std::array<ScalarInfo, 13> scalars{{
    {"f32", 4, Scalar::f32},
    {"i32", 4, Scalar::i32},
    {"u32", 4, Scalar::u32},
    {"bool", 1, Scalar::boolean},
    {"u8", 1, Scalar::u32},
    {"i8", 1, Scalar::i32},
    {"u16", 2, Scalar::u32},
    {"i16", 2, Scalar::i32},
    {"f16", 2, Scalar::f32},
    {"unorm8", 1, Scalar::f32},
    {"f64", 8, Scalar::f64},
    {"i64", 8, Scalar::i64},
    {"u64", 8, Scalar::u64},
}};

const ScalarInfo& info(Scalar scalar) {
    return scalars.at(static_cast<size_t>(scalar));
}

void check_leaves(uint64_t count) {
    if (count == 0) throw InputError("a cell must hold at least one value");
    if (count > Type::max_leaves) {
        throw InputError(fmt::format(
            "a cell may hold at most {} values; make the long part an axis of the array", Type::max_leaves));
    }
}

// What stands between `open` and a closing '>', if `text` has that form.
std::optional<std::string_view> inside(std::string_view text, std::string_view open) {
    if (!text.starts_with(open) || !text.ends_with('>')) return std::nullopt;
    return text.substr(open.size(), text.size() - open.size() - 1);
}

std::optional<Type> parse_compact(std::string_view text) {
    if (const auto scalar = find_scalar(text)) return Type(*scalar);
    for (uint32_t count = 2; count <= 4; ++count) {
        const std::string vec = fmt::format("vec{}", count);
        if (text == vec + "h") return Type::vector(Scalar::f16, count);
        for (const Scalar scalar : {Scalar::f32, Scalar::i32, Scalar::u32}) {
            if (text == vec + to_string(scalar).front()) return Type::vector(scalar, count);
        }
        if (const auto scalar = find_scalar(inside(text, vec + "<").value_or(""))) {
            return Type::vector(*scalar, count);
        }
    }
    const std::string_view arguments = inside(text, "array<").value_or("");
    const size_t comma = arguments.rfind(',');
    if (comma == std::string_view::npos) return std::nullopt;
    const auto element = parse_compact(arguments.substr(0, comma));
    const auto count = read_whole(arguments.substr(comma + 1));
    if (!element || !count) return std::nullopt;
    return Type::array(*element, *count);
}

}  // namespace

std::string_view to_string(Scalar scalar) {
    return info(scalar).name;
}

std::optional<Scalar> find_scalar(std::string_view name) {
    const auto found = std::ranges::find(scalars, name, &ScalarInfo::name);
    if (found == scalars.end()) return std::nullopt;
    return static_cast<Scalar>(found - scalars.begin());
}

uint32_t size_of(Scalar scalar) {
    return info(scalar).size;
}

Scalar seen_as(Scalar scalar) {
    return info(scalar).seen;
}

struct Type::Node {
    Kind kind = Kind::scalar;
    std::optional<Type> element;
    uint32_t count = 1;
    std::string name;
    std::vector<Field> fields;
    std::vector<Leaf> leaves;
    uint32_t size = 0;

    void append(const Type& part) {
        check_leaves(leaves.size() + part.leaves().size());
        for (const Leaf& leaf : part.leaves()) leaves.push_back({leaf.scalar, size + leaf.offset});
        size += part.size();
    }

    static Type repeat(Kind kind, const Type& element, uint64_t count) {
        check_leaves(count);
        Node node{.kind = kind, .element = element, .count = static_cast<uint32_t>(count)};
        for (uint64_t i = 0; i < count; ++i) node.append(element);
        return Type(std::make_shared<const Node>(std::move(node)));
    }
};

Type::Type(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

Type::Type(Scalar scalar)
    : node_(std::make_shared<const Node>(Node{.leaves = {{scalar, 0}}, .size = size_of(scalar)})) {}

Type Type::vector(Scalar scalar, uint32_t count) {
    if (count < 2 || count > 4)
        throw InputError(fmt::format("a vector has 2 to 4 components, not {}", count));
    return Node::repeat(Kind::vector, scalar, count);
}

Type Type::array(const Type& element, uint64_t count) {
    return Node::repeat(Kind::array, element, count);
}

Type Type::record(std::string name, std::vector<Field> fields) {
    Node node{.kind = Kind::record, .name = std::move(name), .fields = std::move(fields)};
    check_leaves(node.fields.size());
    for (const Field& field : node.fields) {
        if (std::ranges::count(node.fields, field.name, &Field::name) > 1) {
            throw InputError(fmt::format("a struct has two fields named '{}'", field.name));
        }
        node.append(field.type);
    }
    return Type(std::make_shared<const Node>(std::move(node)));
}

Type Type::parse(std::string_view text) {
    constexpr size_t longest = 256;
    if (text.size() > longest)
        throw InputError(fmt::format("a type's name has at most {} characters", longest));
    std::string compact(text);
    std::erase_if(compact, [](unsigned char c) { return std::isspace(c) != 0; });
    if (const auto type = parse_compact(compact)) return *type;
    std::vector<std::string> names;
    names.reserve(scalars.size());
    for (const ScalarInfo& scalar : scalars) names.emplace_back(scalar.name);
    throw InputError(fmt::format("'{}' is not a type: use one of {}, or vecN<T> or array<T, N> of them{}",
                                 text, fmt::join(names, " "), did_you_mean(text, names)));
}

Type::Kind Type::kind() const {
    return node_->kind;
}

Scalar Type::scalar() const {
    return node_->leaves.front().scalar;
}

const Type& Type::element() const {
    const std::optional<Type>& element = node_->element;
    return element ? *element : *this;
}

uint32_t Type::count() const {
    return node_->count;
}

const std::string& Type::name() const {
    return node_->name;
}

std::span<const Field> Type::fields() const {
    return node_->fields;
}

std::span<const Leaf> Type::leaves() const {
    return node_->leaves;
}

uint32_t Type::size() const {
    return node_->size;
}

bool Type::operator==(const Type& other) const {
    return node_ == other.node_ ||
           (kind() == other.kind() && scalar() == other.scalar() && count() == other.count() &&
            node_->element == other.node_->element && node_->fields == other.node_->fields);
}

std::string to_string(const Type& type) {
    switch (type.kind()) {
        case Type::Kind::scalar: return std::string(to_string(type.scalar()));
        case Type::Kind::vector: return fmt::format("vec{}<{}>", type.count(), to_string(type.scalar()));
        case Type::Kind::array: return fmt::format("array<{}, {}>", to_string(type.element()), type.count());
        case Type::Kind::record: break;
    }
    std::vector<std::string> fields;
    for (const Field& field : type.fields()) fields.push_back(field.name + ": " + to_string(field.type));
    return fmt::format("{}{}{{{}}}", type.name(), type.name().empty() ? "" : " ", fmt::join(fields, ", "));
}

}  // namespace widegrid
