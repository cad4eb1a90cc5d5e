#include "widegrid/heat.hpp"

#include <fmt/format.h>

#include "algorithms/picture_mask.hpp"
#include "options.hpp"
#include "sim.hpp"
#include "widegrid/elementwise.hpp"

namespace widegrid::cli {
namespace {

Setup set_up(Invocation& call) {
    constexpr uint64_t usual_steps = 20000;
    HeatOptions options{.boundary = parse_for("--boundary", call.text("--boundary"), Boundary::parse)};
    if (call.has("--dt")) options.dt = call.number("--dt");
    std::optional<Shape> shape;
    if (call.has("--shape")) shape = call.shape("--shape");
    bool has_files = false;
    const auto load = [&](std::string_view key) -> std::optional<Array> {
        if (!call.has(key)) return std::nullopt;
        const bool is_mask = key == "--fixed";
        if (!is_mask && is_colour_picture(call.text(key))) {
            throw InputError(fmt::format(
                "{} takes one number a cell, but {} has several channels: save it in grey, or pick a channel "
                "with widegrid slice FILE '..., 0'",
                key, call.text(key)));
        }
        Array array = is_mask ? cast(load_mask(call, key), Scalar::boolean) : call.load(key, Scalar::f32);
        shape = shape.value_or(array.shape());
        has_files = true;
        return array;
    };
    const std::optional<Array> initial = load("--initial");
    if (initial && initial->shape() != shape) throw InputError("--shape differs from the shape of --initial");
    options.conductivity = load("--conductivity");
    options.source = load("--source");
    options.fixed = load("--fixed");
    if (!has_files) {
        return {
            std::make_unique<Heat>(Heat::example(call.device(), shape.value_or(Shape{220, 260}), options)),
            usual_steps};
    }
    return {std::make_unique<Heat>(initial ? *initial : Array(call.device(), *shape, Scalar::f32), options),
            usual_steps};
}

void report(Invocation& call, const Simulation& simulation) {
    const double dt = dynamic_cast<const Heat&>(simulation).dt();
    call.report("dt", dt);
    call.report("time", dt * static_cast<double>(simulation.steps()));
}

}  // namespace

SimCommand heat_simulation() {
    return {.name = "heat",
            .summary = "Heat conduction in 2-D or 3-D",
            .examples = {"sim heat --window",
                         "sim heat --initial plate.npy --fixed rim.png --steps 5000 -o warm.npy"},
            .notes = "Without files, heat is made among the baffles of a plate.",
            .options = {option("--initial", "FILE", "The temperature to start from; else zeros"),
                        option("--conductivity", "FILE", "Of each cell; else 1"),
                        option("--source", "FILE", "The warming of each cell in a unit of time"),
                        option("--fixed", "FILE", "Not zero where cells keep their temperature"),
                        option("--dt", "TIME", "The length of a step; else 0.8 of the longest stable one"),
                        option("--boundary", "MODE", "reflect insulates; constant:T holds the outside at T",
                               "reflect")},
            .set_up = set_up,
            .report = report};
}

}  // namespace widegrid::cli
