// Heat conduction in 2 or 3 dimensions: du/dt = div(k grad u) + source, in explicit steps on unit cells.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "widegrid/simulation.hpp"

namespace widegrid {

/// The arrays have the temperature's shape, and any type whose values fit f32. They are copied.
struct HeatOptions {
    std::optional<Array> conductivity;  ///< Finite, and not negative. Unset: 1 everywhere.
    std::optional<Array> source;        ///< The warming of each cell in a unit of time.
    std::optional<Array> fixed;         ///< Where it is not zero, cells keep their temperature.
    /// Unset: four fifths of the longest stable step, which is 1 / (2 * rank * the greatest conductivity).
    std::optional<double> dt;
    Boundary boundary;  ///< Of the temperature. `reflect` insulates.
};

class Heat final : public Simulation {
public:
    /// Starts from a copy of `temperature`. Throws InputError for a step that would be unstable.
    explicit Heat(const Array& temperature, const HeatOptions& options = {});

    /// A plate or block with cold edges, in which heat is made among baffles that conduct badly.
    static Heat example(const Device& device, const Shape& shape, const HeatOptions& options = {});

    [[nodiscard]] double dt() const { return dt_; }
    void check() const override;
    [[nodiscard]] uint64_t size() const override { return u_.size(); }
    /// The temperature, as f32.
    [[nodiscard]] Array result() const override;
    [[nodiscard]] Picture picture() const override { return {u_, {.colormap = "ember"}}; }

private:
    void advance(const RunOptions& options) override;

    Array u_;
    Kernel kernel_;
    Arguments arguments_;
    std::map<std::string, Boundary> boundaries_;
    double dt_ = 0;
};

}  // namespace widegrid
