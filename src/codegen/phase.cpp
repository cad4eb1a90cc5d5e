#include "codegen/phase.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "codegen/leaf.hpp"
#include "codegen/roaming.hpp"
#include "codegen/tables.hpp"
#include "layout/rounding.hpp"

namespace widegrid::codegen {
namespace {

// WGSL guarantees 1023 members to a struct, so more taps than this go into several.
constexpr size_t taps_per_struct = 1000;

bool is_split(const lang::Phase& phase) {
    return phase.taps.size() > taps_per_struct;
}

std::string tap_name(const Job& job, const lang::Phase& phase, size_t tap) {
    return fmt::format("{}_{}", job.uses[phase.taps[tap].parameter].name, tap);
}

std::string index_type(const Job& job) {
    return job.rank == 1 ? "u32" : fmt::format("vec{}<u32>", job.rank);
}

void declare_taps(const Job& job, const lang::Phase& phase, size_t first, Writer& out) {
    for (size_t tap = first; tap < std::min(first + taps_per_struct, phase.taps.size()); ++tap) {
        const auto& [parameter, leaf, offset] = phase.taps[tap];
        const Use& use = job.uses[parameter];
        out.line("{}: {}, // {}[{}]{}", tap_name(job, phase, tap), carrier(use.type.leaves()[leaf].scalar),
                 use.name, fmt::join(std::span(offset).last(std::clamp(job.rank, 1U, 3U)), ", "),
                 use.type.leaves().size() > 1 ? fmt::format(", leaf {}", leaf) : "");
    }
}

void declare_rows(const lang::Phase& phase, Writer& out) {
    out.open("struct wg_Rows_" + phase.name);
    for (size_t i = 0; i < phase.row_helpers.size(); ++i) {
        const lang::RowHelper& helper = phase.row_helpers[i];
        out.line("helper{}: array<{}, {}>, // {}", i, helper.type, helper.rows.size(), helper.function);
    }
    out.close();
}

void declare_cell(const Job& job, const lang::Phase& phase, bool shares_rows, Writer& out) {
    if (shares_rows) declare_rows(phase, out);
    const size_t parts = is_split(phase) ? ceil_div(phase.taps.size(), taps_per_struct) : 0;
    for (size_t part = 0; part < parts; ++part) {
        out.open(fmt::format("struct wg_Taps{}_{}", part, phase.name));
        declare_taps(job, phase, part * taps_per_struct, out);
        out.close();
    }
    out.open("struct wg_Cell_" + phase.name);
    for (size_t part = 0; part < parts; ++part) out.line("taps{0}: wg_Taps{0}_{1},", part, phase.name);
    if (parts == 0) declare_taps(job, phase, 0, out);
    if (shares_rows) out.line("rows: wg_Rows_{},", phase.name);
    if (phase.roams) out.line("place: wg_Place,");
    if (phase.uses_index) out.line("index: {},", index_type(job));
    if (phase.uses_index64) out.line("index64: vec2<u32>,");
    if (phase.uses_iteration || phase.taps.empty()) out.line("iteration: u32,");
    out.close();
}

// Calls `visit(write, scalar, member)` for each member of the phase's result.
template <class Visit>
void for_each_result(const Job& job, const lang::Phase& phase, const Visit& visit) {
    size_t member = 0;
    for (size_t write = 0; write < phase.writes.size(); ++write) {
        const Use& use = job.uses[phase.writes[write]];
        for (const Leaf& leaf : use.type.leaves())
            visit(write, leaf.scalar, fmt::format("{}_{}", use.name, member++));
    }
}

void declare_result(const Job& job, const lang::Phase& phase, Writer& out) {
    if (phase.writes.empty()) return;
    out.open("struct wg_Result_" + phase.name);
    for_each_result(job, phase, [&](size_t, Scalar scalar, const std::string& member) {
        out.line("{}: {},", member, carrier(scalar));
    });
    out.close();
}

std::string fill(const Job& job, const lang::Phase& phase, const lang::Hole& hole) {
    using Kind = lang::Hole::Kind;
    switch (hole.kind) {
        case Kind::tap: {
            const std::string part =
                is_split(phase) ? fmt::format("taps{}.", hole.index / taps_per_struct) : "";
            return "wg_cell." + part + tap_name(job, phase, hole.index);
        }
        case Kind::value: return frame_value(job.uses[hole.index], hole.leaf);
        case Kind::index: return "wg_cell.index";
        case Kind::shape: return "wg_frame.shape." + std::string("xyzw", job.rank);
        case Kind::index64: return "wg_cell.index64";
        case Kind::iteration: return "wg_cell.iteration";
        case Kind::table_read: return lookup_function(job.uses[hole.index], std::nullopt);
        case Kind::table_shape: return table_shape(job.uses[hole.index]);
        case Kind::accumulate:
            return lookup_function(job.uses[hole.index], static_cast<lang::Combine>(hole.leaf));
        case Kind::roaming_read:
        case Kind::shifted_value: return roaming_function(job.uses[hole.index], hole.leaf);
        case Kind::cell_type: return "wg_Cell_" + phase.name;
        case Kind::result_type: return "wg_Result_" + phase.name;
    }
    throw InternalError("an unknown kind of hole");
}

// Each line is credited to the first piece on it that has an origin.
void append(Shader& shader, std::string_view text, const std::optional<lang::Span>& origin) {
    for (const char c : text) {
        if (c == '\n') {
            shader.origins.emplace_back();
        } else if (c != ' ' && !shader.origins.back()) {
            shader.origins.back() = origin;
        }
    }
    shader.wgsl += text;
}

std::string index_of(const Job& job, const Call& call, Writer& out) {
    std::vector<std::string> parts;
    if (job.rank == 4) parts.push_back(out.let("index", fmt::format("wg_unfold({})", call.place[0])));
    for (uint32_t i = job.rank == 4 ? 2 : 0; i < job.rank; ++i) {
        const uint32_t axis = i + 3 - job.rank;
        std::string part =
            fmt::format("wg_frame.origin[{}] + u32({} - wg_frame.low[{}])", i, call.place[axis], axis);
        if (call.wrapped[axis])
            part += fmt::format(" - wg_laps({}, {}) * wg_frame.shape[{}]", call.place[axis], axis, i);
        parts.push_back(out.let("index", part));
    }
    return fmt::format("{}({})", index_type(job), fmt::join(parts, ", "));
}

std::string index64_of(const Job& job, const Call& call) {
    std::string index = fmt::format("wg_index64(vec3({}))", fmt::join(in_three_axes(call.place), ", "));
    constexpr std::array<std::string_view, 3> spans{"wg_multiply64(wg_frame.flat_slice, wg_frame.shape[0])",
                                                    "wg_frame.flat_slice", "wg_frame.flat_row"};
    for (size_t axis = 3 - std::min(job.rank, 3U); axis < 3; ++axis) {
        if (call.wrapped[axis])
            index = fmt::format("wg_unlap64({}, wg_laps({}, {}), {})", index, call.place[axis], axis,
                                spans[axis]);
    }
    return index;
}

std::string rows_of(const lang::Phase& phase, const Call& call) {
    std::vector<std::string> arrays;
    for (const std::vector<std::string>& results : call.rows) {
        if (!results.empty()) arrays.push_back(fmt::format("array({})", fmt::join(results, ", ")));
    }
    return fmt::format("wg_Rows_{}({})", phase.name, fmt::join(arrays, ", "));
}

std::string cell_of(const Job& job, const Call& call, Writer& out) {
    const lang::Phase& phase = job.program->phases[call.phase];
    std::vector<std::string> members;
    if (!is_split(phase)) members = call.taps;
    for (size_t first = 0; is_split(phase) && first < call.taps.size(); first += taps_per_struct) {
        const auto part =
            std::span(call.taps).subspan(first, std::min(taps_per_struct, call.taps.size() - first));
        members.push_back(
            fmt::format("wg_Taps{}_{}({})", first / taps_per_struct, phase.name, fmt::join(part, ", ")));
    }
    if (!call.rows.empty()) members.push_back(rows_of(phase, call));
    if (phase.roams) {
        members.push_back(
            fmt::format("wg_Place(vec3({}), {})", fmt::join(in_three_axes(call.place), ", "), call.clear));
    }
    if (phase.uses_index) members.push_back(index_of(job, call, out));
    if (phase.uses_index64) members.push_back(index64_of(job, call));
    if (phase.uses_iteration || phase.taps.empty()) members.push_back(call.iteration);
    return fmt::format("wg_Cell_{}({})", phase.name, fmt::join(members, ", "));
}

}  // namespace

Shader declare_phases(const Job& job, const Pass& pass) {
    Shader shader{.origins = {std::nullopt}};
    for (const lang::Piece& piece : job.program->declarations) append(shader, piece.text, piece.origin);
    for (const lang::Phase& phase : job.phases(pass.phases)) {
        const bool shares_rows =
            pass.schedule.exchange != Exchange::memory && pass.schedule.thin == 0 && job.shares_rows(phase);
        Writer types;
        declare_cell(job, phase, shares_rows, types);
        declare_result(job, phase, types);
        append(shader, "\n" + types.text() + "\n", std::nullopt);
        for (const lang::Piece& piece : phase.code) {
            std::string text = piece.hole ? fill(job, phase, *piece.hole) : piece.text;
            if (piece.call && shares_rows)
                text = fmt::format("wg_cell.rows.helper{}[{}]", piece.call->helper, piece.call->row);
            append(shader, text, piece.origin);
        }
    }
    return shader;
}

std::vector<Cell> call_phase(const Job& job, const Call& call, Writer& out) {
    const lang::Phase& phase = job.program->phases[call.phase];
    const std::string expression = fmt::format("{}({})", phase.function, cell_of(job, call, out));
    if (phase.writes.empty()) {
        out.line("if ({}) {{ {}; }}", call.valid.empty() ? "true" : call.valid, expression);
        return {};
    }
    const std::string result = out.fresh(phase.name);
    if (call.valid.empty()) {
        out.line("let {} = {};", result, expression);
    } else {
        out.line("var {} = wg_Result_{}();", result, phase.name);
        out.line("if ({}) {{ {} = {}; }}", call.valid, result, expression);
    }
    std::vector<Cell> cells(phase.writes.size());
    for_each_result(job, phase, [&](size_t write, Scalar, const std::string& member) {
        cells[write].push_back(result + "." + member);
    });
    return cells;
}

std::string call_row_helper(const Job& job, const lang::RowHelper& helper, Call call, Writer& out) {
    call.rows = {{}};
    return fmt::format("{}({})", helper.function, cell_of(job, call, out));
}

}  // namespace widegrid::codegen
