// A program bound to arrays: all that its shaders depend on, apart from the schedule.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lang/program.hpp"
#include "layout/form.hpp"
#include "layout/region.hpp"
#include "widegrid/parameter.hpp"
#include "widegrid/schedule.hpp"

namespace widegrid::codegen {

/// A distinct in, out or inout array. These come first among the arrays of a call.
struct Grid {
    std::string name;
    Form form;
};

/// An array as a table, or as an accum.
struct Table {
    std::string name;
    uint32_t array = 0;
    bool accum = false;
    Form form;
    uint32_t slots = 1;       ///< Bindings for its pages. An accum with more pages has the pass repeated.
    bool paged = false;       ///< Whether it may have more than one page.
    bool streamed = false;    ///< Whether it is on the host. Then a table's reads go through a log.
    uint32_t gibibytes = 0;   ///< Its size, rounded down.
    bool huge = false;        ///< Whether coordinates need more than 31 bits.
    uint32_t first_word = 0;  ///< Of its TableFrame.
};

std::optional<uint32_t> find_table(const std::vector<Table>& tables, uint32_t array, bool accum);

/// How one parameter is bound.
struct Use {
    std::string name;
    Type type;
    uint32_t grid = 0;  ///< The number of its array.
    uint32_t rank = 0;
    Mode outer_mode{};            ///< Of the first axis at rank 4.
    std::array<Mode, 3> modes{};  ///< By axis of the folded grid.
    /// Where its value, or its boundary's fill, starts among the frame's values. Each leaf takes whole words.
    uint32_t first_word = 0;
    bool has_words = false;
    std::optional<uint32_t> shape_word;  ///< Where the shape of a table or accum is.
    std::optional<uint32_t> table;       ///< Into Job::tables, as is the next.
    std::optional<uint32_t> accum;       ///< Unset also if its contributions are dropped.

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
    std::vector<Table> tables;
    std::vector<Use> uses;  ///< By parameter.
    uint32_t rank = 0;
    uint32_t value_words = 0;
    /// The widest groups that the rows of callers' buffers and textures allow without a copy.
    uint32_t aligned_width = 16;
    /// Whether shaders see the grids whole, not in slabs or as a rank's share.
    bool whole = false;
    bool borrows = false;  ///< Whether some grid is in a caller's buffer or texture.
    /// Whether the device's own conversion to f16 rounds as widegrid promises.
    bool packs_f16 = false;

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
    /// The taps that see memory, not the result of an earlier one of the phases.
    [[nodiscard]] std::vector<lang::Tap> loads(Phases range) const;
    /// The grids of those, by grid.
    [[nodiscard]] std::vector<bool> loaded(Phases range) const;
    [[nodiscard]] bool asks_shape_of(uint32_t parameter) const;
    /// The tables and accums that the phases use, in order.
    [[nodiscard]] std::vector<uint32_t> tables_of(Phases range) const;
    [[nodiscard]] bool accumulates(Phases range) const;
    /// The table that Schedule::sweeps divides, if the job can be swept.
    [[nodiscard]] const Table* swept_table() const;
    /// Whether the phases read a table that is on the host.
    [[nodiscard]] bool logs(Phases range) const;
    /// A page, a cell, and the words of the largest such cell.
    [[nodiscard]] uint32_t log_entry_words() const;
    /// Whether a fused pass computes the phase's row helpers once for each row.
    [[nodiscard]] bool shares_rows(const lang::Phase& phase) const;
    /// Whether the phases must run on real cells alone, never on padding or on the overlap of tiles.
    [[nodiscard]] bool needs_real_cells(Phases range) const;
    /// Whether some array is both changed and reached at any position. Then each phase is a pass of its own.
    [[nodiscard]] bool is_entangled() const;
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
    Extent held{};        ///< The length of the axis that a thin exchange holds whole; 0 for the others.

    auto operator<=>(const Pass&) const = default;
};

}  // namespace widegrid::codegen
