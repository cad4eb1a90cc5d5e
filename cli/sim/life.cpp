#include "widegrid/life.hpp"

#include <fmt/format.h>

#include "algorithms/picture_mask.hpp"
#include "io/file.hpp"
#include "sim.hpp"
#include "sim/life_grid.hpp"
#include "widegrid/elementwise.hpp"

namespace widegrid::cli {
namespace {

constexpr size_t max_pattern_bytes = size_t{256} << 20;

void refuse_beside(const Invocation& call, std::string_view start,
                   std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
        if (call.has(key)) throw InputError(fmt::format("{} cannot be given with {}", key, start));
    }
}

std::unique_ptr<Life> make_life(Invocation& call) {
    std::optional<LifePattern> pattern;
    if (call.has("--start")) {
        refuse_beside(call, "--start", {"--pattern", "--shape", "--density", "--seed"});
    } else if (call.has("--pattern")) {
        refuse_beside(call, "--pattern", {"--density", "--seed"});
        const std::string path = call.text("--pattern");
        pattern = LifePattern::parse(io::read_text(path, max_pattern_bytes, "a pattern"), path);
    }
    std::string rule = pattern && !pattern->rule.empty() ? pattern->rule : to_string(LifeRule{});
    if (call.has("--rule")) rule = call.text("--rule");
    const uint64_t side = pattern ? 1024 : 512;
    sim::LifeGrid grid = sim::take_grid(rule).value_or(sim::LifeGrid{{side, side}, LifeEdges::wrap});
    if (call.has("--shape")) grid.shape = call.shape("--shape");
    if (call.has("--edges")) grid.edges = call.choice<LifeEdges>("--edges");
    const LifeOptions options{LifeRule::parse(rule), grid.edges};
    if (call.has("--start"))
        return std::make_unique<Life>(cast(load_mask(call, "--start"), Scalar::boolean), options);
    if (pattern) return std::make_unique<Life>(call.device(), grid.shape, *pattern, options);
    const LifeSoup soup{.density = call.number("--density"), .seed = call.count("--seed")};
    return std::make_unique<Life>(call.device(), grid.shape, soup, options);
}

Setup set_up(Invocation& call) {
    return {.simulation = make_life(call), .steps = 500};
}

void report(Invocation& call, const Simulation& simulation) {
    const auto& life = dynamic_cast<const Life&>(simulation);
    const uint64_t population = life.population();
    if (call.json()) {
        call.report_text("rule", to_string(life.rule()));
        call.report("population", population);
    } else {
        fmt::print("population {} at generation {} of {}\n", population, life.steps(),
                   to_string(life.rule()));
    }
}

}  // namespace

SimCommand life_simulation() {
    return {
        .name = "life",
        .summary = "Conway's Life, or any other birth and survival rule",
        .examples = {"sim life --window", "sim life --pattern gun.rle --edges dead --steps 1000 -o gun.png",
                     "sim life --rule B3678/S34678 --shape 4000x6000 -o cells.npy"},
        .notes =
            "It starts from 512x512 random cells, or from a pattern in a grid of 1024x1024.\n"
            "The result is u8, 0 or 1.",
        .options = {option("--rule", "RULE", "Such as B36/S23 or 23/36 (the pattern's, else B3/S23)"),
                    option("--edges", "wrap|dead", "What lies past the grid", "wrap"),
                    option("--pattern", "FILE", "Start from an RLE or plaintext pattern, centred"),
                    option("--start", "FILE", "Start from an array or picture, alive where it is not zero"),
                    option("--density", "X", "The share of random cells that are alive", "0.5"),
                    option("--seed", "N", "For the random cells", "0")},
        .set_up = set_up,
        .report = report};
}

}  // namespace widegrid::cli
