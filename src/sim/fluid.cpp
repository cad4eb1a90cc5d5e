#include "widegrid/fluid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <vector>

#include "fluid_cylinder.wgsl.hpp"
#include "fluid_extremes.wgsl.hpp"
#include "fluid_picture.wgsl.hpp"
#include "fluid_start.wgsl.hpp"
#include "fluid_velocity.wgsl.hpp"
#include "sim/fluid_kernels.hpp"
#include "sim/fluid_setup.hpp"
#include "sim/grid_rank.hpp"
#include "widegrid/error.hpp"

namespace widegrid {
namespace {

using sim::Lattice;

constexpr float squared_sound_speed = 1.0F / 3;
constexpr float most_density_change = 3;  // f16 populations saturate soon after.
constexpr uint64_t check_interval = 480;  // A multiple of the steps that fuse.
constexpr double tunnel_skew = 0.1;
constexpr double shown_vorticity = 3;  // Wakes have about this much; the layers along walls have far more.

Array visible(const Array& array, Flow flow) {
    return flow == Flow::cavity ? slice(array, sim::visible_cells(array.shape().size(), flow)) : array;
}

// Past a solid edge any value will do. The cheapest is a wrap across rows, and a constant along them.
Boundary boundary_of(size_t rank, Flow flow) {
    std::vector<Mode> modes(rank, Mode::wrap);
    if (flow != Flow::periodic) modes.back() = Mode::constant;
    return Boundary(modes);
}

Array first_velocity(const Array& kinds, const FluidOptions& options) {
    const size_t rank = kinds.shape().size();
    if (options.velocity && options.flow != Flow::cavity) return *options.velocity;
    Array velocity(kinds.device(), kinds.shape(), Lattice{rank}.velocity());
    if (options.velocity) {
        assign(velocity, sim::visible_cells(rank, options.flow), *options.velocity);
    } else {
        std::vector<double> stream(rank);
        stream[rank - 2] = tunnel_skew;
        stream[rank - 1] = 1;
        fill(velocity, stream);
    }
    return velocity;
}

}  // namespace

FluidOptions showcase_options(Flow flow) {
    if (flow == Flow::cavity) return {.flow = flow};
    return {.flow = flow, .reynolds = 150, .view = FluidView::vorticity};
}

Fluid::Fluid(const Device& device, const Shape& shape, const FluidOptions& options)
    : shape_(shape),
      flow_(options.flow),
      view_(options.view),
      reynolds_(options.reynolds),
      kinds_(device, sim::lattice_shape(shape, options), Scalar::u8),
      length_(sim::lay_out(kinds_, options)),
      speed_(sim::choose_speed(options, length_)),
      populations_(device, kinds_.shape(), Lattice{shape.size(), options.precision}.populations()),
      step_(Lattice::of(populations_).step(device)),
      extremes_(Lattice::of(populations_).with(device, wgsl::fluid_extremes)),
      measure_(Lattice::of(populations_).with(device, wgsl::fluid_velocity)),
      paint_(Lattice::of(populations_).with(device, wgsl::fluid_picture)) {
    if (!options.velocity && flow_ != Flow::tunnel) return;  // Zeros are rest.
    const Kernel start = Lattice::of(populations_).with(device, wgsl::fluid_start);
    start({{"f", populations_},
           {"kind", kinds_},
           {"velocity", first_velocity(kinds_, options)},
           {"speed", speed_}});
    if (options.velocity && !fault().empty()) {
        throw InputError(
            fmt::format("the first velocity must be finite, and less than {:.3g} times the speed",
                        std::sqrt(squared_sound_speed) / speed_));
    }
}

void Fluid::advance(const RunOptions& options) {
    for (uint64_t done = 0; done < options.step_count();) {
        RunOptions part{.steps = std::min(options.step_count() - done, check_interval),
                        .boundary = boundary_of(shape_.size(), flow_)};
        if (options.progress) {
            part.progress = [&](double share) {
                options.progress(
                    (static_cast<double>(done) + (share * static_cast<double>(part.step_count()))) /
                    static_cast<double>(options.step_count()));
            };
        }
        step_({{"f", populations_}, {"kind", kinds_}, {"viscosity", viscosity()}, {"speed", speed_}}, part);
        done += part.step_count();
        unchecked_steps_ += part.step_count();
        if (unchecked_steps_ >= check_interval) check_stable(options.first_step + done);
    }
}

std::string Fluid::fault() const {
    const Array largest(kinds_.device(), {2}, Scalar::u32);
    extremes_({{"f", populations_}, {"kind", kinds_}, {"largest", largest}});
    const std::vector<uint32_t> bits = largest.read<uint32_t>();
    if (bits[0] > std::bit_cast<uint32_t>(squared_sound_speed)) {
        return "some of it passed the lattice's speed of sound; " + sim::thin_flow_advice(reynolds_, length_);
    }
    if (bits[1] > std::bit_cast<uint32_t>(most_density_change))
        return "its pressure kept rising; lower the speed, or leave a wider way through the obstacles";
    return {};
}

void Fluid::check_stable(uint64_t step) const {
    if (unchecked_steps_ == 0) return;
    if (const std::string cause = fault(); !cause.empty())
        throw InputError(fmt::format("the flow diverged by step {}: {}", step, cause));
    unchecked_steps_ = 0;
}

Array Fluid::lattice_velocity() const {
    check();
    Array velocity(kinds_.device(), kinds_.shape(), Lattice::of(populations_).velocity());
    measure_({{"f", populations_}, {"kind", kinds_}, {"velocity", velocity}, {"speed", speed_}});
    return velocity;
}

Array Fluid::result() const {
    return visible(lattice_velocity(), flow_);
}

Picture Fluid::picture() const {
    const bool vorticity = view_ == FluidView::vorticity;
    const Array shown(kinds_.device(), kinds_.shape(), Scalar::f32);
    paint_({{"velocity", lattice_velocity()},
            {"kind", kinds_},
            {"shown", shown},
            {"vorticity", vorticity},
            {"length", length_}});
    Picture picture{visible(shown, flow_), {.show = Show::values}};
    if (vorticity) picture.style.range = {-shown_vorticity, shown_vorticity};
    return picture;
}

Array cylinder_obstacle(const Device& device, const Shape& shape) {
    sim::grid_rank(shape, "a fluid");
    const auto rows = static_cast<double>(shape[shape.size() - 2]);
    const auto columns = static_cast<double>(shape.back());
    const std::array centre{rows / 2, std::min(rows / 2, columns / 4)};
    Array obstacle(device, shape, Scalar::boolean);
    const Kernel draw = Lattice{shape.size()}.with(device, wgsl::fluid_cylinder);
    draw({{"obstacle", obstacle}, {"centre", centre}, {"radius", std::min(rows, columns) / 16}});
    return obstacle;
}

}  // namespace widegrid
