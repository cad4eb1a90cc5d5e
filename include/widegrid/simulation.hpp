// What all simulations have in common. Each is a kernel in src/sim, with a small class around it.
#pragma once

#include <cstdint>

#include "widegrid/array.hpp"
#include "widegrid/kernel.hpp"
#include "widegrid/picture.hpp"

namespace widegrid {

class Simulation {
public:
    virtual ~Simulation() = default;

    /// Queues that many more steps.
    void step(uint64_t count = 1, const Progress& progress = {}) {
        advance({.steps = count, .first_step = steps_, .progress = progress});
        steps_ += count;
    }
    /// The steps so far.
    [[nodiscard]] uint64_t steps() const { return steps_; }

    /// Throws InputError if the state has diverged, with what to change. So does result().
    virtual void check() const {}

    /// The cells, or particles, that a step updates.
    [[nodiscard]] virtual uint64_t size() const = 0;
    /// The state in the form that users save. It may be the simulation's own array, which later steps change.
    [[nodiscard]] virtual Array result() const = 0;
    /// The state in the form that is best to look at, on the device. The same holds for its array.
    [[nodiscard]] virtual Picture picture() const = 0;

private:
    /// Runs the kernel with these options.
    virtual void advance(const RunOptions& options) = 0;

    uint64_t steps_ = 0;
};

}  // namespace widegrid
