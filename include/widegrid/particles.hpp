// Particles that a 2-D velocity field carries.
//
// Vectors are (row, column), in cells of the field, whose centres are at integers. A step is of second order.
// The same options give the same particles on any paging and storage, but for the rounding of floats.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <tuple>

#include "widegrid/simulation.hpp"

namespace widegrid {

struct Particle {
    std::array<float, 2> position;
    std::array<float, 2> velocity;  ///< With no inertia, the mean over the last step.
};

template <>
struct Fields<Particle> {
    static constexpr std::tuple list{field("position", &Particle::position),
                                     field("velocity", &Particle::velocity)};
};

struct ParticleOptions {
    /// Of vec2<f32>, in cells per unit of time. It is shared, so it may be changed between steps.
    /// Unset: eddies that change with time, on a grid of `shape`.
    std::optional<Array> field;
    Shape shape;  ///< Of the density, which covers the field. Empty: the field's, or 512x768.
    std::optional<uint64_t> count;  ///< Unset: four for each cell of the density.
    uint64_t seed = 0;
    /// The time of a step. Unset: that in which a given field moves a particle one cell at most along an
    /// axis, or 1 for the eddies.
    std::optional<double> dt;
    /// The time in which a particle takes up the flow's velocity. Unset: 0 in a given field, 8 in the eddies.
    std::optional<double> inertia;
    /// Particles start in so many bands of rows, or with 0 anywhere. Unset: 12 if there is no inertia, since
    /// an even spread would then stay even, and else 0.
    std::optional<uint32_t> stripes;
    bool walls = false;  ///< Whether the edges stop particles. Otherwise the field is periodic.
};

class Particles : public Simulation {
public:
    /// Throws InputError for options that cannot be used, such as a field that is not finite.
    explicit Particles(const Device& device, const ParticleOptions& options = {});

    [[nodiscard]] uint64_t size() const override { return particles_.size(); }
    /// The simulation's own array of Particle. Writing to it places the particles.
    [[nodiscard]] Array result() const override { return particles_; }
    [[nodiscard]] Picture picture() const override;

    /// The particles in each cell, as u32. Each is counted once. The next call reuses the array.
    [[nodiscard]] Array density() const;
    [[nodiscard]] const Shape& density_shape() const { return density_.shape(); }
    [[nodiscard]] double dt() const { return dt_; }

private:
    void advance(const RunOptions& options) override;
    [[nodiscard]] RunOptions with_edges(RunOptions options) const;

    Array density_;
    Array field_;
    double dt_;
    double inertia_;
    bool walls_;
    Array particles_;
    Kernel carry_;
    Kernel draw_;
    std::optional<Kernel> eddies_;
};

}  // namespace widegrid
