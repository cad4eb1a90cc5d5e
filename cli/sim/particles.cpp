#include "widegrid/particles.hpp"

#include <memory>

#include "options.hpp"
#include "sim.hpp"

namespace widegrid::cli {
namespace {

Setup set_up(Invocation& call) {
    ParticleOptions options{.seed = call.count("--seed"),
                            .walls = call.choice<bool>("--edges", {{"wrap", false}, {"walls", true}})};
    if (call.has("--shape")) options.shape = call.shape("--shape");
    if (call.has("--count")) options.count = call.count("--count");
    if (call.has("--dt")) options.dt = call.number("--dt");
    if (call.has("--inertia")) options.inertia = call.number("--inertia");
    if (call.has("--stripes")) options.stripes = parse_as<uint32_t>(call.text("--stripes"), "--stripes");
    if (call.has("--field")) options.field = call.load("--field", Type::vector(Scalar::f32, 2));
    auto particles = std::make_unique<Particles>(call.device(), options);
    call.expect({particles->density_shape(), Scalar::u32}, "--density");
    return {std::move(particles), 100};
}

void report(Invocation& call, const Simulation& simulation) {
    const auto& particles = dynamic_cast<const Particles&>(simulation);
    call.report("dt", particles.dt());
    if (call.has("--density")) call.save("--density", particles.density());
}

}  // namespace

SimCommand particles_simulation() {
    return {
        .name = "particles",
        .summary = "Carry particles through a velocity field, and draw their density",
        .examples = {"sim particles --count 2e7 --shape 1080x1920 --window",
                     "sim particles --field velocity.npy --edges walls --steps 2000 --density counts.npy"},
        .notes =
            "-o saves records with a position and a velocity, as (row, column) in cells of the field.\n"
            "--shape is that of the density, which covers the field.",
        .options = {option("--field", "FILE",
                           "Velocities as (rows, columns, 2); without this, eddies that change with time"),
                    option("--count", "N", "The particles; without this, four for each cell"),
                    option("--seed", "N", "Chooses where they start", "0"),
                    option(
                        "--stripes", "N",
                        "Start in N bands of rows, or with 0 anywhere; without this 12, or 0 with inertia"),
                    option("--inertia", "T",
                           "The time to take up the flow's velocity; without this 0, or 8 in the eddies"),
                    option("--dt", "T",
                           "The time of a step; without this, the fastest cell of --field moves one cell"),
                    option("--edges", "KIND", "wrap or walls", "wrap"),
                    extra_output("--density", "Save the count of particles in each cell, as u32")},
        .set_up = set_up,
        .report = report};
}

}  // namespace widegrid::cli
