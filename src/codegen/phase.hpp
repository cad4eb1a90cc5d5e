// The user's functions in a shader: their declarations, with the holes filled, and calls to them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "codegen/access.hpp"
#include "codegen/shader.hpp"
#include "codegen/writer.hpp"

namespace widegrid::codegen {

/// The user's declarations and the pass's phases.
Shader declare_phases(const Job& job, const Pass& pass);

struct Call {
    uint32_t phase = 0;
    std::vector<std::string> taps;
    /// Where rows are shared: the results of each row helper, for each of its rows.
    std::vector<std::vector<std::string>> rows;
    Place place;
    /// The axes along which the place may be a periodic image of the cell.
    std::array<bool, 3> wrapped{};
    std::string iteration;
    /// Whether the cell is real, for phases that must not see padding. Empty if it always is.
    std::string valid;
    bool clear = false;  ///< For roaming reads: see wg_Place.
};

/// Emits a call for one cell, and gives the cell's new value for each of the phase's writes.
std::vector<Cell> call_phase(const Job& job, const Call& call, Writer& out);

/// An expression that calls a row helper of the phase. It reads only its own taps, and none of the rows.
std::string call_row_helper(const Job& job, const lang::RowHelper& helper, Call call, Writer& out);

}  // namespace widegrid::codegen
