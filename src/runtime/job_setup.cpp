#include "runtime/job_setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "codegen/frame.hpp"
#include "layout/rounding.hpp"
#include "runtime/array_state.hpp"
#include "runtime/placement.hpp"
#include "runtime/probes.hpp"

namespace widegrid::runtime {
namespace {

constexpr uint32_t table_words = sizeof(codegen::TableFrame) / 4;

std::string text_of(const Form& form) {
    return fmt::format("{} {} {} {};", static_cast<int>(form.medium),
                       form.format != nullptr ? form.format->name : "", form.planes.size(),
                       form.cell_bytes());
}

bool has_constant_edge(const codegen::Use& use) {
    return use.outer_mode == Mode::constant || std::ranges::contains(use.modes, Mode::constant);
}

// A fill that is meant for another array need not fit one that never reads it.
bool reads_fill(const lang::Program& program, uint32_t parameter, const codegen::Use& use) {
    if (use.table && has_constant_edge(use)) return true;
    for (const lang::Phase& phase : program.phases) {
        for (const lang::Tap& tap : phase.taps) {
            for (size_t axis = 0; tap.parameter == parameter && axis < 3; ++axis) {
                if (tap.offset[axis] != 0 && use.modes[axis] == Mode::constant) return true;
            }
        }
    }
    return false;
}

// A dispatch cannot both read and write one buffer through different bindings.
bool shares_memory(const Pages& pages, const Call& call) {
    const auto handles = [](const Pages& of) {
        return std::pair(of.window(0).resource->buffer(), of.window(0).resource->texture());
    };
    const auto is_wrapped = [](const Pages& each) { return each.borrowed() && each.paging().pages() > 0; };
    return is_wrapped(pages) && std::ranges::any_of(call.arrays, [&](const Array& array) {
               const Pages& other = array.state().pages;
               return &other != &pages && is_wrapped(other) && handles(other) == handles(pages);
           });
}

void move_pages(Context& context, Pages& pages, const Form& form) {
    try {
        pages = pages.paging().pages() == 0 ? Pages::none(context, form) : pages.copied(form);
    } catch (const OutOfMemory& error) {
        throw NoRoom(error.what());
    }
}

void check_writers(const codegen::Job& job, const lang::Phase& phase) {
    std::map<uint32_t, uint32_t> writers;
    const auto refuse_other = [&](uint32_t parameter) {
        const auto other = writers.find(job.uses[parameter].grid);
        if (other == writers.end()) return;
        throw InputError(fmt::format("'{}' and '{}' are one array, and {}() writes both",
                                     job.uses[other->second].name, job.uses[parameter].name, phase.name));
    };
    for (const uint32_t parameter : phase.writes) {
        refuse_other(parameter);
        writers[job.uses[parameter].grid] = parameter;
    }
    for (const lang::Lookup& lookup : phase.lookups) {
        if (lookup.combine) refuse_other(lookup.parameter);
    }
}

}  // namespace

codegen::Job place_arrays(Context& context, const std::vector<Parameter>& parameters, Call& call) {
    codegen::Job job{.rank = call.signature.rank};
    const auto pages = [&](size_t parameter) -> Pages& {
        return call.arrays[call.signature.bindings[parameter].array].state().pages;
    };
    for (size_t i = 0; i < parameters.size() && !call.arrays.empty(); ++i) {
        if (parameters[i].kind != Parameter::Kind::array) continue;
        // Textures have no atomics.
        const Form& form = pages(i).form();
        if (parameters[i].accum && form.format != nullptr) {
            move_pages(context, pages(i), form.buffered());
        } else if (!pages(i).bindable() || shares_memory(pages(i), call)) {
            move_pages(context, pages(i), form);
        }
    }
    std::string& text = call.signature.storage;
    text.clear();
    for (size_t i = 0; i < parameters.size(); ++i) {
        const Parameter& parameter = parameters[i];
        if (!parameter.cellwise || call.signature.bindings[i].array < job.grids.size()) continue;
        const Storage storage = parameter.accum ? Storage::buffer : Storage::automatic;
        job.grids.push_back({parameter.name, call.arrays.empty()
                                                 ? context.new_form(call.shape, parameter.type, storage)
                                                 : pages(i).form()});
        text += text_of(job.grids.back().form);
        if (parameter.output && std::ranges::contains(parameter.type.leaves(), Scalar::f16, &Leaf::scalar))
            job.packs_f16 = packs_f16_exactly(context);
        if (call.arrays.empty() || !pages(i).borrowed()) continue;
        job.borrows = true;
        const int64_t pitch = pages(i).paging().pitch;
        job.aligned_width = static_cast<uint32_t>(std::min<int64_t>(job.aligned_width, pitch & -pitch));
        text += std::to_string(job.aligned_width);
    }
    job.whole = !call.within &&
                std::ranges::none_of(call.arrays, [](const Array& array) { return !!array.state().store; });
    text += job.whole ? "whole" : "part";
    job.tables = place_tables(context, parameters, call);
    for (const codegen::Table& table : job.tables)
        text += fmt::format("{} {} {} {} {} {}", table.gibibytes, table.streamed, table.slots, table.paged,
                            table.huge, text_of(table.form));
    return job;
}

codegen::Job job_of(codegen::Job job, const std::vector<Parameter>& parameters, const Call& call,
                    lang::Program program) {
    job.program = std::make_shared<const lang::Program>(std::move(program));
    for (codegen::Table& table : job.tables)
        table.first_word = std::exchange(job.value_words, job.value_words + table_words);
    for (size_t i = 0; i < parameters.size(); ++i) {
        const Parameter& parameter = parameters[i];
        const Signature::Binding& binding = call.signature.bindings[i];
        codegen::Use use{parameter.name, parameter.type,     binding.array,
                         binding.rank,   binding.outer_mode, binding.modes};
        if (parameter.table) use.table = find_table(job.tables, binding.array, false);
        if (parameter.accum && !binding.muted) use.accum = find_table(job.tables, binding.array, true);
        if (parameter.table || parameter.accum)
            use.shape_word = std::exchange(job.value_words, job.value_words + 4);
        job.uses.push_back(use);
    }
    for (uint32_t i = 0; i < parameters.size(); ++i) {
        codegen::Use& use = job.uses[i];
        use.first_word = job.value_words;
        use.has_words = parameters[i].kind == Parameter::Kind::value || reads_fill(*job.program, i, use);
        if (use.has_words) job.value_words = use.word_of(static_cast<uint32_t>(use.type.leaves().size()));
    }
    for (const lang::Phase& phase : job.program->phases) check_writers(job, phase);
    return job;
}

std::vector<uint32_t> words_of(const codegen::Job& job, const Call& call) {
    std::vector<uint32_t> words(job.value_words);
    for (size_t i = 0; i < job.uses.size(); ++i) {
        const codegen::Use& use = job.uses[i];
        for (size_t axis = 0; use.shape_word && !call.arrays.empty() && axis < use.rank; ++axis) {
            const Shape& shape = call.arrays[use.grid].shape();
            words[*use.shape_word + axis] = shape.empty() ? 1 : static_cast<uint32_t>(shape[axis]);
        }
        if (!use.has_words) continue;
        const std::vector<std::byte> packed = call.values[i].pack(
            use.type,
            fmt::format("{}'{}'", has_constant_edge(use) ? "the boundary's fill for " : "", use.name));
        uint32_t word = use.first_word;
        for (const Leaf& leaf : use.type.leaves()) {
            std::memcpy(&words[word], &packed[leaf.offset], size_of(leaf.scalar));
            word += ceil_div(size_of(leaf.scalar), 4);
        }
    }
    return words;
}

}  // namespace widegrid::runtime
