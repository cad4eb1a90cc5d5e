#include "widegrid/reaction.hpp"

#include <fmt/ranges.h>

#include "options.hpp"
#include "sim.hpp"

namespace widegrid::cli {
namespace {

std::vector<std::string> preset_names() {
    std::vector<std::string> names;
    for (const ReactionPreset& preset : reaction_presets()) names.emplace_back(preset.name);
    return names;
}

Setup set_up(Invocation& call) {
    constexpr uint64_t usual_steps = 8000;
    const ReactionPreset& preset = reaction_presets()[call.choice("--preset", preset_names())];
    const ReactionOptions options{
        .feed = call.has("--feed") ? call.number("--feed") : preset.feed,
        .kill = call.has("--kill") ? call.number("--kill") : preset.kill,
        .diffusion_u = call.number("--diffusion-u"),
        .diffusion_v = call.number("--diffusion-v"),
        .boundary = parse_for("--boundary", call.text("--boundary"), Boundary::parse)};
    if (call.has("--initial")) {
        if (call.has("--shape") || call.has("--seed"))
            throw InputError("--initial takes the place of --shape and --seed");
        return {std::make_unique<Reaction>(call.load("--initial", Type::vector(Scalar::f32, 2)), options),
                usual_steps};
    }
    const Shape shape = call.has("--shape") ? call.shape("--shape") : Shape{288, 432};
    const auto seed = parse_as<uint32_t>(call.text("--seed"), "--seed");
    return {std::make_unique<Reaction>(call.device(), shape, options, seed), usual_steps};
}

}  // namespace

SimCommand reaction_simulation() {
    const ReactionOptions usual;
    return {
        .name = "reaction",
        .summary = "Gray-Scott reaction and diffusion in 2-D or 3-D",
        .examples = {"sim reaction --preset mitosis --window", "sim reaction --shape 4096x4096 -o coral.png"},
        .notes = "-o saves (u, v) as a last axis, which --initial takes back.",
        .options = {option("--preset", "NAME", fmt::format("{}", fmt::join(preset_names(), ", ")),
                           preset_names().front()),
                    option("--feed", "RATE", "In place of the preset's"),
                    option("--kill", "RATE", "In place of the preset's"),
                    option("--diffusion-u", "RATE", "Of the substrate", fmt::to_string(usual.diffusion_u)),
                    option("--diffusion-v", "RATE", "Of the catalyst", fmt::to_string(usual.diffusion_v)),
                    option("--seed", "N", "Places the first drops of catalyst", "0"),
                    option("--initial", "FILE", "The state to start from"),
                    option("--boundary", "MODE", "What lies past the edge", "wrap")},
        .set_up = set_up};
}

}  // namespace widegrid::cli
