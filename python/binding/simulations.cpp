// Simulations. No array is shared with one: what it keeps or would hand out as its own is copied.

#include "binding.hpp"
#include "runtime/converted.hpp"
#include "widegrid/fluid.hpp"
#include "widegrid/heat.hpp"
#include "widegrid/life.hpp"
#include "widegrid/particles.hpp"
#include "widegrid/reaction.hpp"

namespace widegrid::python {
namespace {

using MaybeArray = std::optional<Array>;
using MaybeNumber = std::optional<double>;
using MaybeText = std::optional<std::string>;

// For work on the device that reports no progress.
template <class Work>
auto on_device(const Work& work) {
    return long_call("simulating", [&](const Progress&) { return work(); });
}

// For the simulations whose result() is their own array.
template <class Kind>
Array copied_result(const Kind& simulation) {
    return on_device([&] { return simulation.result().clone(); });
}

MaybeArray converted(const MaybeArray& array, const Type& type, const std::string& what) {
    return array ? MaybeArray(runtime::converted(*array, type, what)) : std::nullopt;
}

void bind_heat(nb::module_& module) {
    nb::class_<Heat, Simulation>(module, "Heat")
        .def_static(
            "create",
            [](const Array& initial, const MaybeArray& conductivity, const MaybeArray& source,
               const MaybeArray& fixed, MaybeNumber dt, const Boundary& boundary) {
                return on_device([&] { return Heat(initial, {conductivity, source, fixed, dt, boundary}); });
            },
            "initial"_a, "conductivity"_a.none(), "source"_a.none(), "fixed"_a.none(), "dt"_a.none(),
            "boundary"_a)
        .def_static("example",
                    [](const Device& device, const Shape& shape) {
                        return on_device([&] { return Heat::example(device, shape); });
                    })
        .def("result", &copied_result<Heat>)
        .def_prop_ro("dt", &Heat::dt);
}

LifeOptions life_options(const MaybeText& rule, LifeEdges edges) {
    return {rule ? std::optional(LifeRule::parse(*rule)) : std::nullopt, edges};
}

void bind_life(nb::module_& module) {
    bind_enum<LifeEdges>(module, "LifeEdges");
    nb::class_<Life, Simulation>(module, "Life")
        .def_static(
            "create",
            [](const Array& cells, const MaybeText& rule, LifeEdges edges) {
                return on_device([&] { return Life(cells, life_options(rule, edges)); });
            },
            "cells"_a, "rule"_a.none(), "edges"_a)
        .def_static(
            "from_pattern",
            [](const Device& device, const Shape& shape, const std::string& text, const std::string& name,
               const MaybeText& rule, LifeEdges edges) {
                return on_device([&] {
                    return Life(device, shape, LifePattern::parse(text, name), life_options(rule, edges));
                });
            },
            "device"_a, "shape"_a, "text"_a, "name"_a, "rule"_a.none(), "edges"_a)
        .def_static(
            "from_soup",
            [](const Device& device, const Shape& shape, double density, uint64_t seed, const MaybeText& rule,
               LifeEdges edges) {
                return on_device(
                    [&] { return Life(device, shape, LifeSoup{density, seed}, life_options(rule, edges)); });
            },
            "device"_a, "shape"_a, "density"_a, "seed"_a, "rule"_a.none(), "edges"_a)
        .def("population", [](const Life& life) { return on_device([&] { return life.population(); }); })
        .def_prop_ro("rule", [](const Life& life) { return to_string(life.rule()); });
}

void bind_reaction(nb::module_& module) {
    module.def("reaction_presets", [] {
        std::map<std::string, std::pair<double, double>> rates;
        for (const ReactionPreset& preset : reaction_presets())
            rates[std::string(preset.name)] = {preset.feed, preset.kill};
        return rates;
    });
    nb::class_<ReactionOptions>(module, "ReactionOptions")
        .def(nb::init<double, double, double, double, Boundary>());
    nb::class_<Reaction, Simulation>(module, "Reaction")
        .def_static("create",
                    [](const Array& state, const ReactionOptions& options) {
                        return on_device([&] { return Reaction(state, options); });
                    })
        .def_static("from_drops", [](const Device& device, const Shape& shape, const ReactionOptions& options,
                                     uint32_t seed) {
            return on_device([&] { return Reaction(device, shape, options, seed); });
        });
}

void bind_fluid(nb::module_& module) {
    bind_enum<Flow>(module, "Flow");
    bind_enum<FluidView>(module, "FluidView");
    nb::class_<Fluid, Simulation>(module, "Fluid")
        .def_static(
            "create",
            [](const Device& device, const Shape& shape, Flow flow, double reynolds, MaybeNumber length,
               MaybeNumber speed, Scalar precision, const MaybeArray& obstacles, const MaybeArray& velocity,
               FluidView view) {
                return on_device([&] {
                    const Type vector = Type::array(Scalar::f32, shape.size() == 3 ? 3 : 2);
                    return Fluid(device, shape,
                                 {flow, reynolds, length, speed, precision, obstacles,
                                  converted(velocity, vector, "the velocity"), view});
                });
            },
            "device"_a, "shape"_a, "flow"_a, "reynolds"_a, "length"_a.none(), "speed"_a.none(), "precision"_a,
            "obstacles"_a.none(), "velocity"_a.none(), "view"_a)
        .def_prop_ro("length", &Fluid::length)
        .def_prop_ro("speed", &Fluid::speed)
        .def_prop_ro("viscosity", &Fluid::viscosity);
    module.def("cylinder_obstacle", [](const Device& device, const Shape& shape) {
        return on_device([&] { return cylinder_obstacle(device, shape); });
    });
}

void bind_particles(nb::module_& module) {
    nb::class_<Particles, Simulation>(module, "Particles")
        .def_static(
            "create",
            [](const Device& device, const MaybeArray& field, const Shape& shape,
               std::optional<uint64_t> count, uint64_t seed, MaybeNumber dt, MaybeNumber inertia,
               std::optional<uint32_t> stripes, bool walls) {
                return on_device([&] {
                    return Particles(device, {converted(field, Type::vector(Scalar::f32, 2), "the field"),
                                              shape, count, seed, dt, inertia, stripes, walls});
                });
            },
            "device"_a, "field"_a.none(), "shape"_a, "count"_a.none(), "seed"_a, "dt"_a.none(),
            "inertia"_a.none(), "stripes"_a.none(), "walls"_a)
        .def("result", &copied_result<Particles>)
        .def(
            "density",
            [](const Particles& particles) { return on_device([&] { return particles.density().clone(); }); })
        .def_prop_ro("dt", &Particles::dt);
}

}  // namespace

void bind_simulations(nb::module_& module) {
    nb::class_<Simulation>(module, "Simulation")
        .def("step",
             [](Simulation& simulation, uint64_t count) {
                 long_call("simulating", [&](const Progress& progress) { simulation.step(count, progress); });
             })
        .def_prop_ro("steps", &Simulation::steps)
        .def("result",
             [](const Simulation& simulation) { return on_device([&] { return simulation.result(); }); })
        .def("picture",
             [](const Simulation& simulation) { return on_device([&] { return simulation.picture(); }); });
    bind_heat(module);
    bind_life(module);
    bind_reaction(module);
    bind_fluid(module);
    bind_particles(module);
}

}  // namespace widegrid::python
