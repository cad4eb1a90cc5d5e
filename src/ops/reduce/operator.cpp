// A user's operator goes through the kernel language's front end, as the body of a kernel of one cell.
#include <fmt/format.h>

#include <algorithm>

#include <set>

#include "lang/lexer.hpp"
#include "lang/module.hpp"
#include "ops/reduce/monoid.hpp"
#include "reduce_operator.wgsl.hpp"

namespace widegrid::ops {
namespace {

constexpr std::string_view help =
    "an operator is an expression in a and b, or declares fn combine(a: {0}, b: {0}) -> {0}";

// The user's text starts on line 2.
std::string as_kernel(const std::string& source, std::string_view type) {
    const std::string kernel =
        fmt::format("@kernel fn wg_operator(a: in<{0}>, b: in<{0}>, wg_c: out<{0}>)", type);
    if (source.contains("combine")) return fmt::format("{} {{ wg_c = combine(a, b); }}\n{}", kernel, source);
    return fmt::format("{} {{ wg_c =\n{}\n; }}", kernel, source);
}

lang::Program compile(const Operator& combine, std::string_view type, const Features& features) {
    const std::string advice = fmt::format(help, type);
    std::string source = combine.source;
    if (source.starts_with("\xEF\xBB\xBF")) source.erase(0, 3);
    lang::Program program;
    try {
        program =
            lang::Module(as_kernel(source, type), combine.name).specialise({.rank = 1, .features = features});
    } catch (const KernelError& error) {
        std::vector<Diagnostic> diagnostics = error.diagnostics();
        for (Diagnostic& each : diagnostics) {
            each.line -= std::min(each.line, 1U);
            if (each.line == 0 || each.line > std::ranges::count(source, '\n') + 1)
                each = {
                    .severity = each.severity, .file = each.file, .message = each.message, .help = advice};
        }
        throw KernelError(diagnostics);
    }
    const lang::Phase& phase = program.phases.front();
    if (program.phases.size() > 1 || phase.uses_index || phase.uses_shape || phase.uses_index64 ||
        phase.uses_iteration ||
        std::ranges::any_of(phase.taps, [](const lang::Tap& tap) { return tap.offset != lang::Offset{}; })) {
        throw KernelError({{.file = combine.name,
                            .message = "an operator sees nothing but its two values",
                            .help = advice}});
    }
    return program;
}

std::string text_of(const lang::Program& program) {
    const lang::Phase& phase = program.phases.front();
    std::string text;
    for (const lang::Piece& piece : program.declarations) text += piece.text;
    for (const lang::Piece& piece : phase.code) {
        if (!piece.hole) {
            text += piece.text;
        } else if (piece.hole->kind == lang::Hole::Kind::tap) {
            text += phase.taps[piece.hole->index].parameter == 0 ? "wg_cell.wg_a" : "wg_cell.wg_b";
        } else {
            text += piece.hole->kind == lang::Hole::Kind::cell_type ? "wg_Operands" : "wg_Outcome";
        }
    }
    return text + fmt::format("\nfn wg_apply(cell: wg_Operands) -> wg_Outcome {{ return {}(cell); }}",
                              phase.function);
}

// Keeps what the user declares apart from the reduction's own names, none of which could be a swizzle.
std::string with_names_apart(std::string_view text) {
    const std::vector<lang::Token> tokens = lang::tokenise(text, lang::Dialect::shader);
    std::set<std::string_view> declared;
    for (size_t i = 0; i + 1 < tokens.size(); ++i) {
        const std::string_view word = tokens[i].text;
        const std::string_view name = tokens[i + 1].text;
        if ((word == "fn" || word == "const" || word == "struct" || word == "alias") &&
            !name.starts_with("wg_") && name.find_first_not_of("xyzwrgba") != std::string_view::npos)
            declared.insert(name);
    }
    std::string renamed;
    size_t copied = 0;
    for (const lang::Token& token : tokens) {
        if (!declared.contains(token.text)) continue;
        renamed.append(text.substr(copied, token.span.begin - copied)).append("user_");
        copied = token.span.begin;
    }
    return renamed.append(text.substr(copied));
}

}  // namespace

Monoid monoid_of(const Operator& combine, Scalar cell, const Features& features) {
    const Scalar seen = seen_as(cell);
    Shader shader("a reduction", wgsl::reduce_operator);
    shader.declare(with_names_apart(text_of(compile(combine, to_string(seen), features))));
    return {shader.scalar("In", cell).scalar("Out", seen).constant("RANKS", 0), seen};
}

}  // namespace widegrid::ops
