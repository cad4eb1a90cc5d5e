#include "widegrid/reduce.hpp"

#include "../call.hpp"
#include "invocation.hpp"
#include "layout/text.hpp"

namespace widegrid::cli {
namespace {

// A bare word is a reduction's name, however misspelt.
std::optional<Operator> operator_in(const std::string& text) {
    if (lower_case(text).ends_with(".wgsl")) return Operator{read_source(text), text};
    if (text.find_first_of("+-*/%&|^(") != std::string::npos) return Operator{text};
    return std::nullopt;
}

void run_reduce(Invocation& call) {
    const std::optional<Operator> combine = operator_in(call.text("reduction"));
    const Reduction reduction = combine ? Reduction{} : call.choice<Reduction>("reduction");
    const std::vector<int64_t> axes = call.has("--axis") ? call.integers("--axis") : std::vector<int64_t>{};
    const Array input = call.input();
    const auto reduced = [&](const auto& how) {
        const Progress progress = call.progress("reducing");
        return axes.empty() ? reduce(input, how, {.progress = progress})
                            : reduce_axes(input, how, axes, progress);
    };
    call.result(combine ? reduced(*combine) : reduced(reduction));
}

}  // namespace

std::vector<Command> reduce_commands() {
    return {
        {.name = "reduce",
         .summary = "Sum, mean, min, max, argmin, argmax or count, or an operator of your own",
         .examples = {"reduce sum a.npy", "reduce max stack.tif --axis 0 -o brightest.tif",
                      "reduce 'max(abs(a), abs(b))' a.npy"},
         .notes =
             "An operator is an expression in a and b, or a .wgsl file with fn combine(a: T, b: T) -> T.\n"
             "It must be associative and commutative.",
         .options = {positional("reduction", "REDUCTION",
                                "sum, mean, min, max, argmin, argmax, count or an operator"),
                     input_file(), output_file(),
                     option("--axis", "N,...", "Reduce along these axes alone; -1 is the last"),
                     type_option()},
         .run = run_reduce}};
}

}  // namespace widegrid::cli
