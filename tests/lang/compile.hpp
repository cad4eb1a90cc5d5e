// Shorthands for the front end's tests.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "lang/module.hpp"

namespace widegrid::lang {

using testing::HasSubstr;
using testing::Not;

inline Program compile(std::string_view source, const Specialisation& request = {}) {
    return Module(source, "k.wgsl").specialise(request);
}

/// A kernel with the given body, which is on line 2 and may use `a`, `n` and `b`.
inline std::string kernel(std::string_view body, std::string_view after = {}) {
    return fmt::format("@kernel fn k(a: in<f32>, n: in<i32>, b: out<f32>) {{\n{}\n}}\n{}", body, after);
}

/// "a[0,1]", or "a[0,1].3" in a cell with several leaves.
inline std::string show(const Module& module, const Program& program, const Tap& tap) {
    const Parameter& parameter = module.parameters().at(tap.parameter);
    std::string offsets;
    for (size_t axis = 3 - std::min(program.rank.value_or(0), 3U); axis < 3; ++axis) {
        offsets += (offsets.empty() ? "" : ",") + std::to_string(tap.offset.at(axis));
    }
    return parameter.name + (offsets.empty() ? "" : '[' + offsets + ']') +
           (parameter.type.leaves().size() > 1 ? '.' + std::to_string(tap.leaf) : "");
}

/// The first phase's taps, in order of use.
inline std::string taps(std::string_view source, const Specialisation& request = {}) {
    const Module module(source, "k.wgsl");
    const Program program = module.specialise(request);
    std::string list;
    for (const Tap& tap : program.phases.at(0).taps)
        list += (list.empty() ? "" : " ") + show(module, program, tap);
    return list;
}

/// The whole program, with each hole in braces.
inline std::string wgsl(std::string_view source, const Specialisation& request = {}) {
    constexpr std::array<std::string_view, 13> kinds{"",           "",     "index",  "shape", "index64",
                                                     "iteration",  "cell", "result", "read",  "shape",
                                                     "accumulate", "roam", "shifted"};
    const Module module(source, "k.wgsl");
    const Program program = module.specialise(request);
    std::string text;
    for (const Piece& piece : program.declarations) text += piece.text;
    for (const Phase& phase : program.phases) {
        for (const Piece& piece : phase.code) {
            text += piece.text;
            if (!piece.hole) continue;
            const Hole hole = *piece.hole;
            std::string name(kinds.at(static_cast<size_t>(hole.kind)));
            if (hole.kind == Hole::Kind::tap) name = show(module, program, phase.taps.at(hole.index));
            if (hole.kind == Hole::Kind::value)
                name = fmt::format("{}.{}", module.parameters().at(hole.index).name, hole.leaf);
            if (hole.kind == Hole::Kind::accumulate) name = std::array{"add", "min", "max"}.at(hole.leaf);
            if (hole.kind >= Hole::Kind::table_read) name += ' ' + module.parameters().at(hole.index).name;
            text += '{' + name + '}';
        }
    }
    return text;
}

inline size_t occurrences(std::string_view text, std::string_view part) {
    size_t count = 0;
    for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

inline std::string repeat(std::string_view text, size_t count) {
    std::string all;
    for (size_t i = 0; i < count; ++i) all += text;
    return all;
}

/// The whole text of the error.
inline std::string report(std::string_view source, const Specialisation& request = {}) {
    try {
        compile(source, request);
    } catch (const InputError& error) {
        return error.what();
    }
    return "no error";
}

/// "line:column: message".
inline std::string mistake(std::string_view source, const Specialisation& request = {}) {
    try {
        compile(source, request);
    } catch (const KernelError& error) {
        const Diagnostic& first = error.diagnostics().at(0);
        return fmt::format("{}:{}: {}", first.line, first.column, first.message);
    }
    return "no error";
}

}  // namespace widegrid::lang
