// A program bound to arrays: all that its shaders depend on, apart from the schedule.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "lang/program.hpp"
#include "layout/region.hpp"
#include "widegrid/parameter.hpp"
#include "widegrid/schedule.hpp"

namespace widegrid::codegen {

/// One distinct array of a call. Parameters that are given the same array share a grid.
struct Grid {
    std::string name;
    Type type;
};

/// How one parameter is bound.
struct Use {
    std::string name;
    Type type;
    uint32_t grid = 0;
    std::array<Mode, 3> modes{};  ///< By axis of the folded grid.
    /// Where its value, or its boundary's fill, starts among the frame's values. Each leaf takes whole words.
    uint32_t first_word = 0;
    bool has_words = false;

    [[nodiscard]] uint32_t word_of(uint32_t leaf) const;
};

/// Consecutive phases.
struct Phases {
    uint32_t first = 0;
    uint32_t count = 0;

    auto operator<=>(const Phases&) const = default;
};

struct Job {
    std::shared_ptr<const lang::Program> program;
    std::vector<Grid> grids;
    std::vector<Use> uses;  ///< By parameter.
    uint32_t rank = 0;
    uint32_t value_words = 0;

    [[nodiscard]] Phases all() const { return {0, static_cast<uint32_t>(program->phases.size())}; }
    [[nodiscard]] std::span<const lang::Phase> phases(Phases range) const;
    [[nodiscard]] uint32_t grid_of(const lang::Tap& tap) const { return uses[tap.parameter].grid; }

    /// Whether any of the phases has a property, such as &lang::Phase::unbounded.
    [[nodiscard]] bool any(Phases range, bool lang::Phase::* property) const;
    /// The farthest that any of the phases reads along each axis.
    [[nodiscard]] Extent reach(Phases range) const;
    /// The axes along which some array is read past its edge with `wrap`.
    [[nodiscard]] std::array<bool, 3> periodic() const;
    /// By grid.
    [[nodiscard]] std::vector<bool> written(Phases range) const;
    /// Whether no cell depends on what a step writes to another. Steps then fuse without any exchange.
    [[nodiscard]] bool cells_are_independent() const;
    /// A step, cut into the fewest passes that each take their neighbours from memory.
    [[nodiscard]] std::vector<Phases> direct_passes() const;
};

/// One trip through the arrays.
struct Pass {
    Phases phases;
    Schedule schedule;
    uint32_t ragged = 0;  ///< The length of the last axis, modulo the width. Matters only with an exchange.

    auto operator<=>(const Pass&) const = default;
};

}  // namespace widegrid::codegen
