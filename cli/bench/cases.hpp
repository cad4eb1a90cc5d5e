// What the benchmark measures.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "algorithms/algorithm.hpp"
#include "widegrid/plan.hpp"
#include "widegrid/simulation.hpp"

namespace bench {

/// An array that starts as uniform noise below `scale`.
struct Field {
    std::string name;
    double scale = 1;  ///< 0 stands for the number of cells in the table or accum.
    widegrid::Scalar type = widegrid::Scalar::f32;  ///< f32 or u32.
};

struct Size {
    widegrid::Shape shape;
    uint64_t steps = 1;   ///< In one call.
    uint64_t calls = 1;   ///< In one timed run.
    uint64_t table = 0;   ///< The cells of the table or accum, which has one axis.
    uint64_t memory = 0;  ///< A device budget under which the call must stream.

    [[nodiscard]] double scale_of(const Field& field) const {
        return field.scale == 0 ? static_cast<double>(table) : field.scale;
    }
};

enum class Action : uint8_t { kernel, algorithm, simulation, clone, upload, download };

struct Case {
    std::string_view group;
    std::string name;
    Action action = Action::kernel;
    std::string work;           ///< Names the computation, for those who repeat it.
    std::string_view source;    ///< Its last function stores, or adds to, the last field.
    std::vector<Field> fields;  ///< The kernel's arrays.
    double cell_bytes = 8;      ///< Read and written per cell by one unfused step.
    Size full;
    Size small;
    bool default_limits = false;
    /// Takes seconds and tens of GiB, so it runs only when named, and is repeated at most twice.
    bool heavy = false;
    widegrid::Storage storage = widegrid::Storage::automatic;  ///< `automatic` is the user's choice.
    Algorithm algorithm;
    std::function<std::unique_ptr<widegrid::Simulation>(const widegrid::Device&, const Shape&)> simulation;
};

std::vector<Case> life_cases();
std::vector<Case> particle_cases();
std::vector<Case> fluid_cases();

std::span<const Case> cases();

}  // namespace bench
