// Incompressible flow by the lattice Boltzmann method: D2Q9 on two axes, D3Q19 on three.
//
// Lengths are in cells. Velocities are in units of the driving speed, at the cells' centres, as array<f32, N>
// with a component for each axis. Rows and columns are the last two axes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "widegrid/simulation.hpp"

namespace widegrid {

enum class Flow : uint8_t {
    tunnel,    ///< In through the first column and out through the last. The other axes wrap.
    cavity,    ///< Walls lie around the array. The one before row 0 slides toward higher columns.
    periodic,  ///< All axes wrap, and nothing drives the fluid.
};

enum class FluidView : uint8_t { speed, vorticity };

struct FluidOptions {
    Flow flow = Flow::tunnel;
    double reynolds = 100;  ///< speed * length / viscosity
    /// Unset: in a tunnel, the rows from the first obstacle to the last, or all rows if there is none.
    /// Otherwise the columns.
    std::optional<double> length;
    /// The driving speed in cells a step, at most 0.3. Errors grow with its square. Unset: 0.1, or less for a
    /// very thick fluid.
    std::optional<double> speed;
    Scalar precision = Scalar::f32;  ///< Of the stored populations: f32 or f16.
    std::optional<Array> obstacles;  ///< Single numbers, of the fluid's shape. All but zeros are solid.
    /// At the start. Unset: rest, or in a tunnel the stream, slightly askew so that wakes are not symmetric.
    std::optional<Array> velocity;
    FluidView view = FluidView::speed;  ///< What picture() shows. Obstacles are NaN.
};

/// The Reynolds number and view that show a flow well: vortices in a wake, or a cavity's steady turn.
FluidOptions showcase_options(Flow flow);

/// A flow that has diverged makes step(), result() and picture() throw an InputError that says what to
/// change. To see that, step() waits for the device every few hundred steps.
class Fluid : public Simulation {
public:
    /// Throws InputError for options that cannot work, such as too few cells for the Reynolds number.
    Fluid(const Device& device, const Shape& shape, const FluidOptions& options = {});

    [[nodiscard]] double length() const { return length_; }
    [[nodiscard]] double speed() const { return speed_; }
    [[nodiscard]] double viscosity() const { return speed_ * length_ / reynolds_; }

    void check() const override { check_stable(steps()); }
    [[nodiscard]] uint64_t size() const override { return cell_count(shape_); }
    /// The velocity, as a new array.
    [[nodiscard]] Array result() const override;
    /// Vorticity is in units of speed / length.
    [[nodiscard]] Picture picture() const override;

private:
    void advance(const RunOptions& options) override;
    /// Why the state is no longer a flow; empty if it is one.
    [[nodiscard]] std::string fault() const;
    void check_stable(uint64_t step) const;
    [[nodiscard]] Array lattice_velocity() const;

    Shape shape_;
    Flow flow_;
    FluidView view_;
    double reynolds_;
    Array kinds_;  // With a cavity's walls around it, as are the populations.
    double length_;
    double speed_;
    Array populations_;
    Kernel step_;
    Kernel extremes_;
    Kernel measure_;
    Kernel paint_;
    mutable uint64_t unchecked_steps_ = 0;
};

/// Obstacles for a tunnel: a cylinder along the slices, near the inflow. Its diameter is an eighth of the
/// rows, or of the columns if they are fewer.
Array cylinder_obstacle(const Device& device, const Shape& shape);

}  // namespace widegrid
