// What one cell of an array holds.
//
// A type is a tree of vectors, arrays and structs over scalars. Its scalars, depth first, are its leaves.
// In host memory a cell is packed: its leaves follow one another, little-endian, with no padding.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace widegrid {

enum class Scalar : uint8_t { f32, i32, u32, boolean, u8, i8, u16, i16, f16, unorm8, f64, i64, u64 };

/// The name that kernels use: "f32", "bool", "unorm8".
std::string_view to_string(Scalar scalar);
std::optional<Scalar> find_scalar(std::string_view name);
uint32_t size_of(Scalar scalar);
/// The type that a kernel sees: u32 for u8, f32 for f16 and unorm8, and so on.
Scalar seen_as(Scalar scalar);

struct Leaf {
    Scalar scalar;
    uint32_t offset;  ///< Bytes from the start of the packed cell.
};

struct Field;

class Type {
public:
    enum class Kind : uint8_t { scalar, vector, array, record };

    /// The most leaves in one type.
    static constexpr uint32_t max_leaves = 4096;

    Type(Scalar scalar = Scalar::f32);  // NOLINT(google-explicit-constructor)
    static Type vector(Scalar scalar, uint32_t count);
    static Type array(const Type& element, uint64_t count);
    static Type record(std::string name, std::vector<Field> fields);
    /// Reads "f32", "vec4<u8>", "vec2f" or "array<f16, 9>".
    static Type parse(std::string_view text);

    [[nodiscard]] Kind kind() const;
    [[nodiscard]] Scalar scalar() const;                  ///< Of the first leaf.
    [[nodiscard]] const Type& element() const;            ///< Of a vector or array.
    [[nodiscard]] uint32_t count() const;                 ///< Of a vector or array.
    [[nodiscard]] const std::string& name() const;        ///< Of a record.
    [[nodiscard]] std::span<const Field> fields() const;  ///< Of a record.
    [[nodiscard]] std::span<const Leaf> leaves() const;
    [[nodiscard]] uint32_t size() const;  ///< Bytes of a packed cell.

    /// Records are equal when their fields are, whatever the records are called.
    bool operator==(const Type& other) const;

private:
    struct Node;
    explicit Type(std::shared_ptr<const Node> node);
    std::shared_ptr<const Node> node_;
};

struct Field {
    std::string name;
    Type type;

    bool operator==(const Field&) const = default;
};

/// "f32", "vec4<u8>", "array<f32, 9>", "Particle {position: vec2<f32>, mass: f32}".
std::string to_string(const Type& type);

}  // namespace widegrid
