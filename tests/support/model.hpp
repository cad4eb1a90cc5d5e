// A kernel call as data, from which come both its text and its right result.
//
// Each stored leaf is a hash of a weighted sum of terms, in wrapping u32 arithmetic. Every term has its own
// weight, so reading any wrong cell changes the result.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "support/grid.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid::test {

enum class Access : uint8_t { none, in, out, inout };

struct Term {
    enum class Kind : uint8_t { cell, index, shape, index64, iteration, value };

    Kind kind = Kind::cell;
    uint32_t weight = 1;
    uint32_t grid = 0;
    uint32_t leaf = 0;            ///< Of a cell; or the axis of index() or shape(); or the part of the value.
    std::vector<int32_t> offset;  ///< Empty for the cell itself, written without brackets.
    bool shifted = false;         ///< Whether the text spells the last offset by way of the @const.
};

struct Store {
    uint32_t grid = 0;
    uint32_t leaf = 0;
    std::vector<Term> terms;  ///< A 64-bit leaf has one, which it copies.
};

struct Phase {
    std::vector<Access> access;  ///< For each grid.
    std::vector<Store> stores;
};

struct Edge {
    std::vector<Mode> modes{Mode::reflect};
    Codes fill;  ///< For each leaf.
};

/// One grid parameter.
struct Operand {
    Type type;
    uint32_t array = 0;             ///< Operands that alias have the same one.
    std::optional<Mode> attribute;  ///< Its @boundary.
    std::optional<Edge> edge;       ///< Its entry in RunOptions::boundaries.
};

struct Model {
    Shape shape;
    std::vector<Operand> operands;
    std::vector<Phase> phases;
    std::optional<std::vector<Mode>> boundary;  ///< RunOptions::boundary.
    uint64_t steps = 1;
    uint64_t first_step = 0;
    std::vector<uint32_t> value;  ///< A vec2<u32> value parameter.
    int32_t shift = 0;            ///< A @const parameter.
};

/// How a hash becomes a value to store: `(hash % modulus + bias) * scale`, which overshoots a narrow type's
/// range on both sides. A modulus of 0 means that all 32 bits are stored.
struct Spread {
    uint32_t modulus = 0;
    int32_t bias = 0;
    float scale = 1;
};

Spread spread_of(Scalar scalar);

/// Spells a type, and adds the structs that it needs.
std::string spell(const Type& type, std::set<std::string>& structs);
Boundary boundary_of(const Edge& edge, const Type& type);

std::string kernel_text(const Model& model);
Arguments arguments_of(const Model& model, const std::vector<Array>& arrays);
RunOptions options_of(const Model& model);

}  // namespace widegrid::test
