#include "widegrid/generate.hpp"

#include <fmt/format.h>

#include "invocation.hpp"

namespace widegrid::cli {
namespace {

Distribution distribution_of(const Invocation& call, Scalar type) {
    const bool ranged = call.has("--low") || call.has("--high");
    const auto number = [&](std::string_view key, double fallback) {
        return call.has(key) ? call.number(key) : fallback;
    };
    if (call.has("--normal") || call.has("--mean") || call.has("--deviation")) {
        if (ranged) throw InputError("normal numbers have no --low or --high");
        return Normal{number("--mean", 0), number("--deviation", 1)};
    }
    if (seen_as(type) == Scalar::f32 || type == Scalar::f64)
        return Uniform{number("--low", 0), number("--high", 1)};
    const auto end = [&](std::string_view key) {
        return call.has(key) ? std::optional(call.value(key)) : std::nullopt;
    };
    return Integers{end("--low"), end("--high")};
}

void run_random(Invocation& call) {
    const FileInfo info{call.shape("--shape"), call.type("--type")};
    if (info.type.kind() != Type::Kind::scalar) {
        throw InputError(fmt::format(
            "--type: random cells are single numbers, not {}; add an axis to --shape", to_string(info.type)));
    }
    const Distribution distribution = distribution_of(call, info.type.scalar());
    const uint64_t seed = call.count("--seed");
    call.expect(info);
    call.result(
        random(call.device(), info.shape, info.type.scalar(), distribution, seed, call.progress("drawing")));
}

}  // namespace

std::vector<Command> generate_commands() {
    return {
        {.name = "random",
         .summary = "Make an array of random numbers",
         .examples = {"random --shape 4096x4096 --seed 7 -o noise.npy",
                      "random --shape 1000000 --normal --deviation 0.1 -o steps.npy",
                      "random --shape 10 --type u8 --low 1 --high 7"},
         .notes = "A seed gives the same numbers on every device.",
         .options = {required(option("--shape", "SHAPE", "Such as 4096x4096")), output_file(),
                     option("--type", "TYPE", "A float or integer type, or bool", "f32"),
                     option("--seed", "N", "Up to 64 bits", "0"),
                     option("--low", "X", "The least number; without this 0, or an integer type's least"),
                     option("--high", "X",
                            "All numbers are below it; without this 1, or past an integer type's largest"),
                     flag("--normal", "Normal floats, not uniform ones"),
                     option("--mean", "X", "Of normal floats; 0 without this"),
                     option("--deviation", "X", "Their standard deviation; 1 without this")},
         .run = run_random}};
}

}  // namespace widegrid::cli
