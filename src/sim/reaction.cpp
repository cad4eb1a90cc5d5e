#include "widegrid/reaction.hpp"

#include <fmt/format.h>

#include <array>

#include "layout/convert.hpp"
#include "reaction.wgsl.hpp"
#include "reaction_start.wgsl.hpp"
#include "sim/finite.hpp"
#include "sim/grid_rank.hpp"

namespace widegrid {
namespace {

constexpr std::array<ReactionPreset, 7> presets{{
    {"coral", 0.0545, 0.062},
    {"mitosis", 0.034, 0.0635},
    {"spots", 0.03, 0.062},
    {"maze", 0.029, 0.057},
    {"holes", 0.039, 0.058},
    {"worms", 0.058, 0.065},
    {"waves", 0.018, 0.051},
}};

Shape checked(const Shape& shape, const ReactionOptions& options) {
    const double rank = sim::grid_rank(shape, "reaction");
    const auto check = [](std::string_view name, double value, double most) {
        if (value >= 0 && value <= most) return;
        throw InputError(
            fmt::format("{} must be from 0 to {:g} for a stable step, not {}", name, most, value));
    };
    check("the feed rate", options.feed, 0.25);
    check("the kill rate", options.kill, 0.25);
    // The finest ripple must not grow: diffusion and decay may take at most twice its height in a step.
    check("the diffusion of u", options.diffusion_u, (2 - options.feed) / (4 * rank));
    check("the diffusion of v", options.diffusion_v, (2 - options.feed - options.kill) / (4 * rank));
    return shape;
}

Type pair_type() {
    return Type::vector(Scalar::f32, 2);
}

}  // namespace

std::span<const ReactionPreset> reaction_presets() {
    return presets;
}

Reaction::Reaction(const Device& device, const ReactionOptions& options, const Shape& shape)
    : options_(options),
      u_(device, checked(shape, options), Scalar::f32),
      v_(device, shape, Scalar::f32),
      kernel_(device, wgsl::reaction, "reaction.wgsl") {
    step(0);  // Finds a mistake in the boundary now.
}

Reaction::Reaction(const Device& device, const Shape& shape, const ReactionOptions& options, uint32_t seed)
    : Reaction(device, options, shape) {
    Kernel(device, wgsl::reaction_start,
           "reaction_start.wgsl")({{"u", u_}, {"v", v_}, {"seed", seed}, {"rank", shape.size()}});
}

Reaction::Reaction(const Array& state, const ReactionOptions& options)
    : Reaction(state.device(), options,
               Conversion(state.type(), state.shape(), pair_type(), "the state").shape()) {
    Kernel(state.device(),
           "@kernel fn split(state: in<vec2f>, u: out<f32>, v: out<f32>) { u = state.x; v = state.y; }")(
        {{"state", state}, {"u", u_}, {"v", v_}});
}

// The limits on the rates keep only the linear terms stable.
void Reaction::check() const {
    if (sim::is_finite(u_) && sim::is_finite(v_)) return;
    throw InputError(fmt::format(
        "the reaction diverged by step {}: start with u and v from 0 to 1, or lower the diffusion", steps()));
}

Array Reaction::result() const {
    check();
    const Array state(u_.device(), u_.shape(), pair_type());
    Kernel(u_.device(),
           "@kernel fn join(u: in<f32>, v: in<f32>, state: out<vec2f>) { state = vec2f(u, v); }")(
        {{"u", u_}, {"v", v_}, {"state", state}});
    return state;
}

void Reaction::advance(const RunOptions& options) {
    RunOptions run = options;
    run.boundary = options_.boundary;
    kernel_({{"u", u_},
             {"v", v_},
             {"feed", options_.feed},
             {"kill", options_.kill},
             {"diffusion_u", options_.diffusion_u},
             {"diffusion_v", options_.diffusion_v},
             {"rank", u_.shape().size()}},
            run);
}

}  // namespace widegrid
