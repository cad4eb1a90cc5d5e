#include "sim.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

namespace widegrid::cli {
namespace {

void run_simulation(const SimCommand& command, Invocation& call) {
    const std::optional<uint64_t> wanted =
        call.has("--steps") ? std::optional(call.count("--steps")) : std::nullopt;
    const Setup setup = command.set_up(call);
    Simulation& simulation = *setup.simulation;
    const uint64_t steps = wanted.value_or(setup.steps);
    simulation.step(steps, call.progress("stepping"));
    call.report("steps", simulation.steps());
    if (command.report != nullptr) command.report(call, simulation);
    if (call.has("--output")) call.result(simulation.result());
}

}  // namespace

std::vector<Command> simulation_commands() {
    std::vector<Command> commands;
    for (const SimCommand& sim : {heat_simulation(), life_simulation(), reaction_simulation(),
                                  fluid_simulation(), particles_simulation()}) {
        std::vector<Option> options{option("--shape", "AxB", "The size of the grid"),
                                    option("--steps", "N", "How many steps to run"),
                                    output_file("Save the result")};
        options.insert(options.end(), sim.options.begin(), sim.options.end());
        commands.push_back({sim.name, sim.summary, sim.examples, sim.notes, options,
                            [sim](Invocation& call) { run_simulation(sim, call); }});
    }
    return commands;
}

}  // namespace widegrid::cli
