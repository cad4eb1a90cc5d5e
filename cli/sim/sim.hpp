// `widegrid sim NAME`. A simulation is one file that describes its options and builds it from them.
// The options that all share (--shape, --steps, -o, --frames, --window and the picture's) are in sim.cpp.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "algorithms/invocation.hpp"
#include "widegrid/simulation.hpp"

namespace widegrid::cli {

struct Setup {
    std::unique_ptr<Simulation> simulation;
    uint64_t steps = 0;  ///< Without --steps: enough to show something, in seconds on a CPU device too.
};

struct SimCommand {
    std::string name;
    std::string summary;
    std::vector<std::string> examples;  ///< Without the word "widegrid".
    std::string notes;
    std::vector<Option> options;  ///< Its own.
    /// Reads "--shape" too, if that is given.
    Setup (*set_up)(Invocation&) = nullptr;
    /// Reports what there is to say after the last step; may be null.
    void (*report)(Invocation&, const Simulation&) = nullptr;
};

SimCommand heat_simulation();
SimCommand life_simulation();
SimCommand reaction_simulation();
SimCommand fluid_simulation();
SimCommand particles_simulation();

}  // namespace widegrid::cli
