#include "widegrid/fluid.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "algorithms/picture_mask.hpp"
#include "sim.hpp"

namespace widegrid::cli {
namespace {

enum class Case : uint8_t { cylinder, cavity, tunnel };

Case case_of(const Invocation& call) {
    if (!call.has("--case")) return call.has("--obstacles") ? Case::tunnel : Case::cylinder;
    return call.choice<Case>(
        "--case", {{"cylinder", Case::cylinder}, {"cavity", Case::cavity}, {"tunnel", Case::tunnel}});
}

Shape shape_of(const Invocation& call, Case which) {
    if (call.has("--shape")) return call.shape("--shape");
    if (call.has("--obstacles")) return mask_shape(call.text("--obstacles"));
    return which == Case::cavity ? Shape{128, 128} : Shape{128, 384};
}

Array inverted(const Array& mask) {
    Array result(mask.device(), mask.shape(), Scalar::boolean);
    const Kernel invert(mask.device(),
                        fmt::format("@kernel fn invert(a: in<{0}>, b: out<bool>) {{ b = a == {0}(); }}",
                                    to_string(mask.type())));
    invert({{"a", mask}, {"b", result}});
    return result;
}

// A cavity settles as momentum diffuses across it, or in a thin fluid within some turns. A wake takes about
// two passages through the tunnel to form.
uint64_t usual_steps(const Fluid& fluid, const Shape& shape, Case which) {
    const auto side = static_cast<double>(which == Case::cavity ? std::ranges::max(shape) : shape.back());
    const double passage = side / fluid.speed();
    const double diffusion = side * side / fluid.viscosity();
    const double steps = which == Case::cavity ? std::max(std::min(0.15 * diffusion, 60 * passage), 60 * side)
                                               : std::min(1.75 * passage, std::max(diffusion, 60 * side));
    return static_cast<uint64_t>(std::min(steps + 0.5, 1e15));
}

Setup set_up(Invocation& call) {
    const Case which = case_of(call);
    if (which == Case::cylinder && call.has("--obstacles"))
        throw InputError("--obstacles go with --case tunnel or cavity; the cylinder is an obstacle already");
    if (call.has("--invert") && !call.has("--obstacles")) throw InputError("--invert needs --obstacles");
    FluidOptions options = showcase_options(which == Case::cavity ? Flow::cavity : Flow::tunnel);
    if (call.has("--reynolds")) options.reynolds = call.number("--reynolds");
    options.precision = call.choice<Scalar>("--precision", {{"f32", Scalar::f32}, {"f16", Scalar::f16}});
    if (call.has("--field")) options.view = call.choice<FluidView>("--field");
    if (call.has("--length")) options.length = call.number("--length");
    if (call.has("--speed")) options.speed = call.number("--speed");
    const Shape shape = shape_of(call, which);
    if (call.has("--obstacles")) {
        const Array mask = load_mask(call, "--obstacles");
        options.obstacles = call.has("--invert") ? inverted(mask) : mask;
    } else if (which == Case::cylinder) {
        options.obstacles = cylinder_obstacle(call.device(), shape);
    }
    auto fluid = std::make_unique<Fluid>(call.device(), shape, options);
    call.note(fmt::format(
        "Reynolds number {:g} over {:g} cells; speed {:.3g} and viscosity {:.3g} in lattice units",
        options.reynolds, fluid->length(), fluid->speed(), fluid->viscosity()));
    call.report("reynolds", options.reynolds);
    call.report("length", fluid->length());
    call.report("speed", fluid->speed());
    call.report("viscosity", fluid->viscosity());
    const uint64_t steps = usual_steps(*fluid, shape, which);
    return {std::move(fluid), steps};
}

}  // namespace

SimCommand fluid_simulation() {
    return {
        .name = "fluid",
        .summary = "Flow past obstacles or in a cavity, by the lattice Boltzmann method",
        .examples = {"sim fluid --frames wake", "sim fluid --case cavity --reynolds 100 -o velocity.npy",
                     "sim fluid --obstacles wing.png --invert --reynolds 500 --window",
                     "sim fluid --case cavity --shape 256x256x256 --precision f16 -o velocity.npy"},
        .notes =
            "The stream, or the lid at row 0, moves toward higher columns. -o saves the velocity in units "
            "of\n"
            "that speed, with a last axis of (row, column) or (slice, row, column) components.",
        .options =
            {option("--case", "cylinder|cavity|tunnel", "The flow (cylinder; with --obstacles, tunnel)"),
             option("--reynolds", "R", "Speed times length over viscosity (150; in a cavity, 100)"),
             option("--obstacles", "FILE", "An array or picture that is solid where it is not zero or black"),
             flag("--invert", "The obstacles are the zeros instead"),
             option("--length", "CELLS",
                    "The length for --reynolds (the rows that the obstacles span, or the lid's length)"),
             option("--speed", "U",
                    "The driving speed in cells a step, at most 0.3 (0.1, or less if viscous)"),
             option("--precision", "f32|f16", "How populations are stored; f16 halves the memory", "f32"),
             option("--field", "speed|vorticity", "What pictures show (vorticity; in a cavity, speed)")},
        .set_up = set_up};
}

}  // namespace widegrid::cli
