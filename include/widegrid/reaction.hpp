// The Gray-Scott reaction in 2 or 3 dimensions: a catalyst v feeds on a substrate u, and both diffuse.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "widegrid/simulation.hpp"

namespace widegrid {

struct ReactionPreset {
    std::string_view name;
    double feed = 0;
    double kill = 0;
};

/// The first has the defaults of ReactionOptions.
std::span<const ReactionPreset> reaction_presets();

/// Rates for one step.
struct ReactionOptions {
    double feed = 0.0545;
    double kill = 0.062;
    double diffusion_u = 0.16;
    double diffusion_v = 0.08;
    Boundary boundary = Mode::wrap;
};

class Reaction final : public Simulation {
public:
    /// Starts from scattered drops of catalyst. Both throw InputError for rates that would be unstable.
    Reaction(const Device& device, const Shape& shape, const ReactionOptions& options = {},
             uint32_t seed = 0);
    /// Starts from a copy of a result(), which may also have u and v as a last axis.
    explicit Reaction(const Array& state, const ReactionOptions& options = {});

    void check() const override;
    [[nodiscard]] uint64_t size() const override { return u_.size(); }
    /// (u, v) as vec2<f32>.
    [[nodiscard]] Array result() const override;
    /// The catalyst.
    [[nodiscard]] Picture picture() const override { return {v_, {}}; }

private:
    Reaction(const Device& device, const ReactionOptions& options, const Shape& shape);
    void advance(const RunOptions& options) override;

    ReactionOptions options_;
    Array u_;
    Array v_;
    Kernel kernel_;
};

}  // namespace widegrid
