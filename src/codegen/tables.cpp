#include "codegen/tables.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "codegen/leaf.hpp"
#include "codegen/site.hpp"

namespace widegrid::codegen {
namespace {

std::string_view name_of(lang::Combine combine) {
    constexpr std::array<std::string_view, 3> names{"add", "min", "max"};
    return names.at(static_cast<size_t>(combine));
}

Site site_of(const Table& table, uint32_t slot) {
    Site site{.binding = fmt::format("wg_{}{}_{}", table.accum ? "accum" : "table", slot, table.name),
              .name = "value",
              .form = table.form,
              .unit = 16,
              .frame = "table"};
    for (const Plane& plane : table.form.planes) site.unit = std::max(4U, std::gcd(site.unit, plane.size));
    if (table.form.format != nullptr) site.unit = table.form.format->bytes;
    return site;
}

std::string coordinates_type(const Use& use) {
    return use.rank == 1 ? "u32" : fmt::format("vec{}<u32>", use.rank);
}

// Applies the boundary, and emits `page` and the place in it. Runs `outside` for a cell that is not there.
Place locate(const Use& use, const Table& table, bool wide, const std::string& outside, Writer& out) {
    out.line("let table = wg_table({}u);", table.first_word / 4);
    std::vector<std::string> at;
    for (uint32_t axis = 0; axis < use.rank; ++axis) {
        Mode mode = axis + 3 < use.rank ? use.outer_mode : use.modes[axis + 3 - use.rank];
        if (table.accum && mode != Mode::wrap) mode = Mode::constant;
        const std::string given =
            use.rank == 1 ? "vec2(low, high)" : fmt::format("vec2(low[{0}], high[{0}])", axis);
        const std::string length = fmt::format("vec2(table.shape[{0}], {1})", axis,
                                               table.huge ? fmt::format("table.shape_high[{}]", axis) : "0u");
        if (mode == Mode::constant) {
            out.line("if (!wg_less64({}, {})) {{ {} }}", given, length, outside);
            at.push_back(out.let("at", given));
        } else {
            at.push_back(out.let("at", fmt::format("wg_bring_in({}, {}, wg_mode_{}, {})", given, length,
                                                   to_string(mode), wide || table.huge)));
        }
        if (!table.huge) at.back() = fmt::format("vec2({}.x, 0u)", at.back());
    }
    if (use.rank == 4)
        at[1] = out.let("at", fmt::format("wg_add64(wg_multiply64({}, table.shape[1]), {})", at[0], at[1]));
    Place place;
    std::string page = "0u";
    for (uint32_t axis = 3 - std::min(use.rank, 3U); axis < 3; ++axis) {
        const std::string& coordinate = at[axis + use.rank - 3];
        if (!table.paged) {
            place[axis] = out.let("within", fmt::format("i32({}.x)", coordinate));
            continue;
        }
        const std::string parts =
            out.let("parts", fmt::format("wg_divide64({}, table.core[{}])", coordinate, axis));
        place[axis] = out.let("within", fmt::format("i32({}.y + table.margin[{}])", parts, axis));
        page = out.let("page", fmt::format("{} * table.counts[{}] + {}.x", page, axis, parts));
    }
    out.line("let page = {} - table.first_page;", page);
    return place;
}

template <class Emit>
void for_each_slot(const Table& table, Writer& out, const Emit& emit) {
    if (!table.paged && !table.accum) {
        emit(site_of(table, 0));
        return;
    }
    out.open("switch (page)");
    for (uint32_t slot = 0; slot < table.slots; ++slot) {
        out.open(fmt::format("case {}u:", slot));
        emit(site_of(table, slot));
        out.close();
    }
    out.line("default: {{}}");
    out.close();
}

// An entry is the page's flag, the cell, and the cell's words. See runtime/read_log.hpp.
void emit_logged_read(const Job& job, const Table& table, const Place& place, const std::string& type,
                      Writer& out) {
    const Site site = site_of(table, 0);
    const Use layout{.type = table.form.type, .first_word = 2};
    const std::span<const Leaf> leaves = layout.type.leaves();
    const auto word = [&](uint32_t leaf, uint32_t part) {
        return fmt::format("wg_log[entry + {}u]", layout.word_of(leaf) + part);
    };
    const std::string cell = site.cell_index(place, out);
    out.line("let flag = table.first_flag + table.first_page + page;");
    out.line("let entry = wg_log_range.x;");
    out.line("if (entry >= wg_log_range.y) {{ wg_log[0] = 1u; wg_missed = true; return {}(); }}", type);
    out.line("wg_log_range.x += {}u;", job.log_entry_words());
    out.open(fmt::format("if (wg_log[entry] != flag || wg_log[entry + 1u] != {})", cell));
    out.line("if (page != 0u) {{ wg_log[flag] = 1u; wg_missed = true; return {}(); }}", type);
    out.line("wg_log[entry] = flag;");
    out.line("wg_log[entry + 1u] = {};", cell);
    Cell logged;
    for (uint32_t leaf = 0; leaf < leaves.size(); ++leaf) {
        const Scalar scalar = leaves[leaf].scalar;
        const std::string value = site.load_at(place, leaf, out);
        for (uint32_t part = 0; 4 * part < size_of(scalar); ++part)
            out.line("{} = {};", word(leaf, part), encode(scalar, value, part));
        logged.push_back(decode(scalar, [&](uint32_t part) { return word(leaf, part); }));
    }
    out.close();
    out.line("return {}({});", type, fmt::join(logged, ", "));
}

void declare_read(const Job& job, const Use& use, const Table& table, bool wide, uint32_t sweeps,
                  Writer& out) {
    const std::span<const Leaf> leaves = use.type.leaves();
    const std::string type = "wg_Leaves_" + use.name;
    out.open("struct " + type);
    for (size_t leaf = 0; leaf < leaves.size(); ++leaf)
        out.line("leaf{}: {},", leaf, carrier(leaves[leaf].scalar));
    out.close();
    out.open(fmt::format("fn {0}(low: {1}, high: {1}) -> {2}", lookup_function(use, {}),
                         coordinates_type(use), type));
    Cell fill;
    for (uint32_t leaf = 0; use.has_words && leaf < leaves.size(); ++leaf)
        fill.push_back(frame_value(use, leaf));
    const Place place =
        locate(use, table, wide, fmt::format("return {}({});", type, fmt::join(fill, ", ")), out);
    if (sweeps > 1 && &table == job.swept_table()) {
        out.line("if (!wg_claim(page * {}u / {}u)) {{ return {}(); }}", sweeps, table.slots, type);
    }
    if (table.streamed) {
        emit_logged_read(job, table, place, type, out);
        out.close();
        return;
    }
    for_each_slot(table, out, [&](const Site& site) {
        Cell cell;
        for (uint32_t leaf = 0; leaf < leaves.size(); ++leaf) cell.push_back(site.load_at(place, leaf, out));
        out.line("return {}({});", type, fmt::join(cell, ", "));
    });
    if (table.paged) out.line("return {}();", type);
    out.close();
}

// WGSL has no atomics on floats.
void emit_float_update(const std::string& target, lang::Combine combine, Writer& out) {
    out.line("var seen = atomicLoad({});", target);
    out.open("loop");
    out.line("let next = wg_float_{}(seen, bitcast<u32>(value));", name_of(combine));
    out.line("if (next == seen) {{ break; }}");
    out.line("let swap = atomicCompareExchangeWeak({}, seen, next);", target);
    out.line("if (swap.exchanged) {{ break; }}");
    out.line("seen = swap.old_value;");
    out.close();
}

void declare_accumulate(const Job& job, const Use& use, lang::Combine combine, bool wide, Writer& out) {
    constexpr std::array<std::string_view, 3> builtins{"atomicAdd", "atomicMin", "atomicMax"};
    out.open(fmt::format("fn {0}(low: {1}, high: {1}, value: {2})", lookup_function(use, combine),
                         coordinates_type(use), to_string(use.type)));
    if (use.accum) {
        const Table& table = job.tables[*use.accum];
        out.line("if (!wg_counts) {{ return; }}");
        const Place place = locate(use, table, wide, "return;", out);
        out.line("let index = {} * table.replicas + (wg_replica & (table.replicas - 1u));",
                 site_of(table, 0).cell_index(place, out));
        for_each_slot(table, out, [&](const Site& site) {
            const std::string target = fmt::format("&{}[index]", site.binding);
            if (use.type.scalar() == Scalar::f32) {
                emit_float_update(target, combine, out);
            } else {
                out.line("{}({}, value);", builtins.at(static_cast<size_t>(combine)), target);
            }
        });
    }
    out.close();
}

}  // namespace

std::string lookup_function(const Use& use, const std::optional<lang::Combine>& combine) {
    return fmt::format("wg_do_{}_{}", combine ? name_of(*combine) : "read", use.name);
}

std::string table_shape(const Use& use) {
    return fmt::format("wg_frame.values[{}].{}", use.shape_word.value() / 4,
                       std::string_view("xyzw", use.rank));
}

void declare_tables(const Job& job, const Pass& pass, const Outline& outline, Writer& out) {
    size_t number = outline.bindings.size();
    for (const uint32_t index : outline.tables) {
        const Table& table = job.tables[index];
        for (uint32_t slot = 0; slot < table.slots; ++slot) {
            const Site site = site_of(table, slot);
            if (table.accum) {
                out.line("@group(0) @binding({}) var<storage, read_write> {}: array<atomic<{}>>;", ++number,
                         site.binding, table.form.type.scalar() == Scalar::i32 ? "i32" : "u32");
            } else {
                site.declare(++number, true, out);
            }
        }
    }
    if (outline.logs)
        out.line("@group(0) @binding({}) var<storage, read_write> wg_log: array<u32>;", ++number);
    std::map<std::pair<uint32_t, std::optional<lang::Combine>>, bool> functions;
    for (const lang::Phase& phase : job.phases(pass.phases)) {
        for (const lang::Lookup& lookup : phase.lookups)
            functions[{lookup.parameter, lookup.combine}] |= lookup.wide;
    }
    for (const auto& [key, wide] : functions) {
        const Use& use = job.uses[key.first];
        out.line("");
        if (key.second) {
            declare_accumulate(job, use, *key.second, wide, out);
        } else {
            declare_read(job, use, job.tables[*use.table], wide, pass.schedule.sweeps, out);
        }
    }
}

}  // namespace widegrid::codegen
