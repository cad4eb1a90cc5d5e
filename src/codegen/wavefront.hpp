// The dataflow of fused steps.
//
// A workgroup owns a tile across the grid and walks along the first axis, one row (or slice) a turn. Each
// phase of each fused step is a stage that runs some rows behind the one before: its lag. What a stage or a
// load gives is a stream. An invocation holds the last few rows of every stream in registers, for its own
// block of the tile, and gets the cells beside its block from other invocations. Tiles overlap by the total
// reach and compute the overlap twice. At rank 1 there is no walk, and all happens in one turn.
// Nor is there in a thin plane, whose short axis lies whole in every block.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "codegen/shader.hpp"

namespace widegrid::codegen {

struct Stream {
    uint32_t grid = 0;
    bool loaded = false;
    int32_t lag = 0;  ///< In turn t it gives row t - lag.
    Extent before{};  ///< How far around the tile's stored cells it must be right.
    Extent after{};
};

/// One leaf of a stream at one position across the walk, counted from the invocation's block.
struct Channel {
    uint32_t stream = 0;
    uint32_t leaf = 0;
    lang::Offset position{};

    auto operator<=>(const Channel&) const = default;
};

/// A channel's value from `age` turns ago.
struct Sample {
    Channel channel;
    int32_t age = 0;

    auto operator<=>(const Sample&) const = default;
};

/// The ages at which a channel is wanted. Its value appears at the youngest, and is kept until the oldest.
struct Ages {
    int32_t youngest = 0;
    int32_t oldest = 0;
};

/// A value outside the block, taken from the invocation that owns it.
struct Fetch {
    Sample wanted;
    Sample source;
    int32_t distance = 0;          ///< The owner's number, less ours.
    std::optional<uint32_t> slot;  ///< In workgroup memory. Unset for a shuffle.
};

struct Stage {
    uint32_t phase = 0;
    uint32_t step = 0;
    int32_t lag = 0;
    std::map<uint32_t, uint32_t> inputs;  ///< From grid to stream.
    std::vector<uint32_t> outputs;        ///< A stream for each of the phase's writes.
    /// Written to workgroup memory before this stage, for it and later ones, by slot. A barrier follows.
    std::vector<Sample> published;
    std::vector<Fetch> fetches;
};

/// The results of a row helper that a stage keeps for each cell, by their offsets along the walk. It computes
/// the last in each turn, and has the others from earlier turns.
struct SharedRows {
    const lang::RowHelper* helper = nullptr;
    int32_t first = 0;
    int32_t last = 0;
};

/// What a tap reads in place of its cell when the cell that it serves is `distance` from an edge.
struct Detour {
    bool at_end = false;
    int32_t distance = 0;
    std::optional<int32_t> offset;  ///< Unset for the constant fill.
};

class Wavefront {
public:
    /// Throws UnfitSchedule.
    Wavefront(const Job& job, const Pass& pass, const Limits& limits);

    /// Along one axis, for the cell at `cell` in the block. Only those that can happen there.
    [[nodiscard]] std::vector<Detour> detours(const lang::Tap& tap, const lang::Offset& cell,
                                              size_t axis) const;
    /// The tap with the boundary of the held axis applied, or nothing if it reads the fill.
    [[nodiscard]] std::optional<lang::Tap> held_tap(lang::Tap tap, const lang::Offset& cell) const;
    /// The same tap in another row.
    [[nodiscard]] lang::Tap in_row(lang::Tap tap, int32_t row) const;
    /// Whether the last axis wraps at a length that puts periodic images out of line with blocks.
    [[nodiscard]] bool ragged_images() const { return periodic[x_axis] && pass_.ragged != 0; }
    /// Whether a position is in the invocation's own block.
    [[nodiscard]] bool owns(const lang::Offset& position) const;
    /// What a stage sees of a tap's leaf at a position.
    [[nodiscard]] Sample sample(const Stage& stage, uint32_t grid, uint32_t leaf,
                                lang::Offset position) const;

    std::optional<size_t> walk;  ///< The axis that workgroups walk along.
    std::optional<size_t> held;  ///< The axis that blocks hold whole.
    size_t first_across = 0;     ///< The first axis of the grid but the walk.
    int32_t width = 1;           ///< Of the groups that are loaded and stored.
    std::array<bool, 3> periodic;
    lang::Offset block{1, 1, 1};
    lang::Offset lanes{1, 1, 1};
    std::vector<lang::Offset> cells;  ///< Of the block, row by row.
    std::vector<Stream> streams;
    std::vector<Stage> stages;
    std::vector<std::vector<SharedRows>> shared;  ///< By phase.
    std::vector<uint32_t> results;                ///< The streams that are stored.
    std::map<Channel, Ages> channels;
    Extent before{};  ///< The overlap of tiles.
    Extent after{};
    uint32_t slots = 0;  ///< The most that one stage publishes.

private:
    // What one phase reads of one grid, detours included.
    struct Reads {
        std::set<std::pair<uint32_t, lang::Offset>> leaves;  // At positions from the block.
        Extent before{};
        Extent after{};
    };

    // What a stage wants of a tap: nothing but room for it, its own row, or those of its detours too.
    enum class Want : uint8_t { reach, row, all };

    [[nodiscard]] std::vector<SharedRows> shared_rows_of(const lang::Phase& phase) const;
    void add_read(const lang::Tap& given, Want want, Reads& reads) const;
    [[nodiscard]] std::map<uint32_t, Reads> reads_of(const lang::Phase& phase,
                                                     const std::vector<SharedRows>& kept) const;
    [[nodiscard]] bool through_memory(const lang::Offset& position) const;
    [[nodiscard]] int32_t least_lag(const Stream& stream, const Reads& reads) const;
    void chain_stages();
    void delay_loads();
    void find_overlap();
    void find_channels();
    void plan_exchanges(uint64_t max_slots);

    const Job& job_;
    const Pass& pass_;
    std::vector<std::map<uint32_t, Reads>> reads_;  // By phase, then grid.
};

}  // namespace widegrid::codegen
