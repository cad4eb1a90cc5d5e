#include "runtime/placement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "runtime/array_state.hpp"

namespace widegrid::runtime {
namespace {

// Each page is a case of a switch at every read.
constexpr int64_t max_slots = 48;

struct Bindings {
    int64_t buffers = 0;
    int64_t textures = 0;

    int64_t& of(const Form& form) { return form.format != nullptr ? textures : buffers; }
};

int64_t pages_in(const Context& context, const Form& form, const Pages& own) {
    if (form == own.form()) return own.paging().pages();
    const auto paging = try_paging(own.paging().grid, form.needs(), context.limits());
    return paging ? paging->pages() : max_slots + 1;
}

// `left` is what is free; `spared` more buffers can be had from the grids, which then share bindings.
bool place_table(Context& context, const Pages& own, codegen::Table& table, Bindings& left, int64_t spared) {
    const Form folded = context.folded(own.form());
    for (const int64_t extra : {int64_t{0}, spared}) {
        for (const Form& form : {own.form(), folded, own.form().buffered()}) {
            const int64_t pages = pages_in(context, form, own);
            if (pages > std::min(max_slots, left.of(form) + (form.format == nullptr ? extra : 0))) continue;
            left.of(form) -= pages;
            table.form = form;
            table.slots = static_cast<uint32_t>(pages);
            table.paged = pages > 1;
            return true;
        }
    }
    return false;
}

bool is_read_and_written(const std::vector<Parameter>& parameters, const Call& call, uint32_t grid) {
    bool read = false;
    bool written = false;
    for (size_t i = 0; i < parameters.size(); ++i) {
        if (!parameters[i].cellwise || call.signature.bindings[i].array != grid) continue;
        read = read || parameters[i].input;
        written = written || parameters[i].output;
    }
    return read && written;
}

[[noreturn]] void refuse(int64_t limit, int64_t least) {
    throw InputError(
        fmt::format("maxStorageBuffersPerShaderStage={} is too small for the kernel's tables and accums: the "
                    "minimum is {}",
                    limit, least));
}

std::vector<codegen::Table> list_tables(const std::vector<Parameter>& parameters, const Call& call) {
    std::vector<codegen::Table> tables;
    for (size_t i = 0; i < parameters.size(); ++i) {
        const Signature::Binding& binding = call.signature.bindings[i];
        for (const bool accum : {false, true}) {
            if (accum ? !parameters[i].accum || binding.muted : !parameters[i].table) continue;
            if (find_table(tables, binding.array, accum)) continue;
            tables.push_back({.name = parameters[i].name,
                              .array = binding.array,
                              .accum = accum,
                              .form = Form::in_buffer(parameters[i].type)});
        }
    }
    return tables;
}

}  // namespace

std::vector<codegen::Table> place_tables(Context& context, const std::vector<Parameter>& parameters,
                                         const Call& call) {
    std::vector<codegen::Table> tables = list_tables(parameters, call);
    if (tables.empty() || call.arrays.empty()) return tables;
    const Limits& limits = context.limits();
    // A grid takes up to two buffers, and all of them together can do with two.
    int64_t wanted = 0;
    for (uint32_t grid = 0; grid < call.grids; ++grid)
        wanted += is_read_and_written(parameters, call, grid) ? 2 : 1;
    const int64_t least = std::min<int64_t>(wanted, 2);
    const int64_t accums = std::ranges::count(tables, true, &codegen::Table::accum);
    const auto limit = static_cast<int64_t>(limits.max_storage_buffers_per_shader_stage);
    if (accums + least > limit) refuse(limit, accums + least);
    wanted = std::min(wanted, limit - accums);
    Bindings left{limit - accums - wanted,
                  static_cast<int64_t>(limits.max_sampled_textures_per_shader_stage)};
    bool logs = false;
    for (codegen::Table& table : tables) {
        ArrayState& array = call.arrays[table.array].state();
        table.gibibytes = static_cast<uint32_t>(array.host_bytes() >> 30);
        table.huge = std::ranges::max(fold(array.shape)) >= int64_t{1} << 31;
        if (table.accum || (!array.store && place_table(context, array.pages, table, left, wanted - least)))
            continue;
        // A page at a time, and the log.
        left.buffers -= std::exchange(logs, true) ? 1 : 2;
        if (left.buffers < least - wanted) refuse(limit, limit + least - wanted - left.buffers);
        if (!array.store) {
            array.move_to_host();
            return place_tables(context, parameters, call);
        }
        table.streamed = table.paged = true;
    }
    for (codegen::Table& table : tables) {
        if (!table.accum) continue;
        table.streamed = table.paged = call.arrays[table.array].state().store != nullptr;
        if (table.streamed) continue;
        const int64_t pages = call.arrays[table.array].state().pages.paging().pages();
        table.slots =
            static_cast<uint32_t>(std::clamp<int64_t>(left.buffers + 1, 1, std::min(max_slots, pages)));
        table.paged = pages > 1 || table.array < call.grids;  // A grid may yet be paged anew.
        left.buffers -= table.slots - 1;
    }
    return tables;
}

}  // namespace widegrid::runtime
