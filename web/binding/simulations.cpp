#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "commands.hpp"
#include "runtime/converted.hpp"
#include "widegrid/fluid.hpp"
#include "widegrid/heat.hpp"
#include "widegrid/life.hpp"
#include "widegrid/particles.hpp"
#include "widegrid/reaction.hpp"

namespace widegrid::web {
namespace {

using MaybeArray = std::optional<Array>;

MaybeArray array_on(const Device& device, const Js& js) {
    if (!js.given()) return {};
    const Array& array = array_of(js);
    if (array.device() != device) throw InputError(fmt::format("'{}' is on another device", js.name()));
    return array;
}

void convert(MaybeArray& array, const Type& type, const std::string& what) {
    if (array && array->type() != type) array = runtime::converted(*array, type, what);
}

// The shape that is given, or else that of the first array.
Shape shape_of(const Js& call, std::initializer_list<const MaybeArray*> arrays = {}) {
    if (const Js shape = call["options"]["shape"]; shape.given()) return shape.as<Shape>();
    for (const MaybeArray* array : arrays) {
        if (*array) return (*array)->shape();
    }
    throw InputError("a simulation needs a shape, or an array that has it");
}

void refuse_beside(const Js& call, std::string_view start, std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
        if (call["options"][start].given() && call["options"][key].given())
            throw InputError(fmt::format("'{}' cannot be given with '{}'", key, start));
    }
}

// Holds a simulation, and adds what the constructor of Simulation takes to `info`.
val started(const Device& device, const std::shared_ptr<Simulation>& simulation, val info) {
    info.set("size", Out(simulation->size()).raw());
    info.set("handle", hold("simulation", device, simulation));
    return info;
}

val heat(const Js& call) {
    const Device& device = device_of(call["device"]);
    Options options(call["options"]);
    options["shape"];
    const MaybeArray initial = array_on(device, options["initial"]);
    HeatOptions chosen{.conductivity = array_on(device, options["conductivity"]),
                       .source = array_on(device, options["source"]),
                       .fixed = array_on(device, options["fixed"])};
    options["dt"].into(chosen.dt);
    options["boundary"].into(chosen.boundary);
    options.done();
    refuse_beside(call, "initial", {"shape"});
    const Shape shape = shape_of(call, {&initial, &chosen.conductivity, &chosen.source, &chosen.fixed});
    const auto made =
        std::make_shared<Heat>(initial || chosen.conductivity || chosen.source || chosen.fixed
                                   ? Heat(initial ? *initial : Array(device, shape, Scalar::f32), chosen)
                                   : Heat::example(device, shape, chosen));
    return started(device, made, object({{"dt", made->dt()}}));
}

val life(const Js& call) {
    const Device& device = device_of(call["device"]);
    Options options(call["options"]);
    options["shape"];
    const MaybeArray initial = array_on(device, options["initial"]);
    const Js pattern = options["pattern"];
    LifeSoup soup;
    options["density"].into(soup.density);
    options["seed"].into(soup.seed);
    LifeOptions chosen;
    if (const Js rule = options["rule"]; rule.given()) chosen.rule = LifeRule::parse(rule.as<std::string>());
    options["edges"].into(chosen.edges);
    options.done();
    refuse_beside(call, "initial", {"shape", "pattern", "density", "seed"});
    refuse_beside(call, "pattern", {"density", "seed"});
    const auto made =
        std::make_shared<Life>(initial           ? Life(*initial, chosen)
                               : pattern.given() ? Life(device, shape_of(call),
                                                        LifePattern::parse(pattern.as<std::string>()), chosen)
                                                 : Life(device, shape_of(call), soup, chosen));
    return started(device, made, object({{"rule", to_string(made->rule())}}));
}

ReactionOptions preset_of(const Js& js) {
    if (!js.given()) return {};
    std::string names;
    for (const ReactionPreset& preset : reaction_presets()) {
        if (preset.name == js.as<std::string>()) return {.feed = preset.feed, .kill = preset.kill};
        names += fmt::format("{}'{}'", names.empty() ? "one of " : ", ", preset.name);
    }
    js.refuse(names);
}

val reaction(const Js& call) {
    const Device& device = device_of(call["device"]);
    Options options(call["options"]);
    options["shape"];
    const Js seed = options["seed"];
    const MaybeArray initial = array_on(device, options["initial"]);
    ReactionOptions chosen = preset_of(options["preset"]);
    options["feed"].into(chosen.feed);
    options["kill"].into(chosen.kill);
    options["diffusionU"].into(chosen.diffusion_u);
    options["diffusionV"].into(chosen.diffusion_v);
    options["boundary"].into(chosen.boundary);
    options.done();
    refuse_beside(call, "initial", {"shape", "seed"});
    const auto made = std::make_shared<Reaction>(
        initial ? Reaction(*initial, chosen)
                : Reaction(device, shape_of(call), chosen, seed.given() ? seed.as<uint32_t>() : 0));
    return started(device, made, val::object());
}

val fluid(const Js& call) {
    const Device& device = device_of(call["device"]);
    Options options(call["options"]);
    options["shape"];
    const MaybeArray obstacles = array_on(device, options["obstacles"]);
    MaybeArray velocity = array_on(device, options["velocity"]);
    const Js flow = options["flow"];
    constexpr std::array flows{Flow::tunnel, Flow::tunnel, Flow::cavity, Flow::periodic};
    const size_t which =
        flow.given() ? flow.choice(std::array{"cylinder", "tunnel", "cavity", "periodic"}) : 0;
    const bool cylinder = flow.given() ? which == 0 : !obstacles && !velocity;
    FluidOptions chosen = showcase_options(flows.at(which));
    options["reynolds"].into(chosen.reynolds);
    options["length"].into(chosen.length);
    options["speed"].into(chosen.speed);
    options["precision"].into(chosen.precision);
    options["view"].into(chosen.view);
    options.done();
    if (cylinder && obstacles) flow.refuse("a flow that has no obstacle of its own");
    if (velocity) {
        const bool last_axis = velocity->type().kind() == Type::Kind::scalar;
        const bool volume = velocity->shape().size() == (last_axis ? 4U : 3U);
        convert(velocity, Type::array(Scalar::f32, volume ? 3 : 2), "the velocity");
    }
    const Shape shape = shape_of(call, {&obstacles, &velocity});
    chosen.obstacles = cylinder ? cylinder_obstacle(device, shape) : obstacles;
    chosen.velocity = velocity;
    const auto made = std::make_shared<Fluid>(device, shape, chosen);
    return started(
        device, made,
        object({{"length", made->length()}, {"speed", made->speed()}, {"viscosity", made->viscosity()}}));
}

val particles(const Js& call) {
    const Device& device = device_of(call["device"]);
    Options options(call["options"]);
    ParticleOptions chosen{.field = array_on(device, options["field"])};
    options["shape"].into(chosen.shape);
    options["count"].into(chosen.count);
    options["seed"].into(chosen.seed);
    options["dt"].into(chosen.dt);
    options["inertia"].into(chosen.inertia);
    options["stripes"].into(chosen.stripes);
    options["walls"].into(chosen.walls);
    options.done();
    convert(chosen.field, Type::vector(Scalar::f32, 2), "the field");
    const auto made = std::make_shared<Particles>(device, chosen);
    return started(device, made, object({{"dt", made->dt()}}));
}

Simulation& simulation_of(const Js& call) {
    return held<Simulation>(call["simulation"], "simulation");
}

val step(const Js& call) {
    Options(call["options"]).done();
    Simulation& simulation = simulation_of(call);
    simulation.step(call["count"].as<uint64_t>(), call["progress"].as<Progress>());
    return Out(simulation.steps()).raw();
}

val result(const Js& call) {
    return hand_over(simulation_of(call).result().clone());  // It may be the simulation's own array.
}

// Only the classes that have these two send them.
val population(const Js& call) {
    return Out(static_cast<const Life&>(simulation_of(call)).population()).raw();
}

val density(const Js& call) {
    return hand_over(static_cast<const Particles&>(simulation_of(call)).density().clone());
}

constexpr auto commands = std::to_array<Command>({
    {"step", step},
    {"heat", heat},
    {"life", life},
    {"reaction", reaction},
    {"fluid", fluid},
    {"particles", particles},
    {"result", result},
    {"population", population},
    {"density", density},
});

}  // namespace

Commands simulation_commands() {
    return commands;
}

}  // namespace widegrid::web
