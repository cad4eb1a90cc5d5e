#include "sim/fluid_setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "fluid_obstacles.wgsl.hpp"
#include "sim/fluid_kernels.hpp"
#include "sim/grid_rank.hpp"
#include "widegrid/error.hpp"

namespace widegrid::sim {
namespace {

constexpr double usual_speed = 0.1;
constexpr double most_speed = 0.3;
// Errors grow with its square, so thick fluids are driven slowly.
constexpr double most_usual_viscosity = 0.5;
constexpr double least_speed = 1e-12;  // Its square must be an f32.
// Reynolds numbers for each cell of the length.
constexpr double safe_cell_reynolds = 15;
constexpr double most_cell_reynolds = 200;

// As fluid.wgsl numbers them.
constexpr uint32_t wall = 1;
constexpr uint32_t driven = 2;
constexpr uint32_t open = 3;

void check_positive(std::string_view name, double value) {
    if (!std::isfinite(value) || value <= 0)
        throw InputError(fmt::format("the {} must be a positive number, not {}", name, value));
}

void check_arrays(const Shape& shape, const FluidOptions& options) {
    for (const auto& [name, array] :
         {std::pair{"obstacles", options.obstacles}, {"velocity", options.velocity}}) {
        if (array && array->shape() != shape) {
            throw InputError(fmt::format("the shape of the {} is {}, but that of the fluid is {}", name,
                                         format_shape(array->shape()), format_shape(shape)));
        }
    }
    if (options.obstacles && options.obstacles->type().kind() != Type::Kind::scalar) {
        throw InputError(
            fmt::format("obstacles are single numbers, not {}", to_string(options.obstacles->type())));
    }
    const Type velocity = Lattice{shape.size()}.velocity();
    if (options.velocity && options.velocity->type() != velocity) {
        throw InputError(fmt::format("the velocity must be {}, not {}", to_string(velocity),
                                     to_string(options.velocity->type())));
    }
}

// Returns the rows that the obstacles span.
uint64_t place_obstacles(const Array& kinds, const Array& obstacles, Flow flow) {
    const Device& device = kinds.device();
    const Shape& shape = obstacles.shape();
    const Array placed = flow == Flow::cavity ? Array(device, shape, Scalar::u8) : kinds;
    const Array notes(device, {4}, Scalar::u32);
    const Kernel place = Lattice{shape.size()}.with(
        device, fmt::format("alias Mask = {};\n{}", to_string(obstacles.type()), wgsl::fluid_obstacles));
    place({{"obstacle", obstacles}, {"kind", placed}, {"found", notes}});
    if (placed != kinds) assign(kinds, visible_cells(shape.size(), flow), placed);
    const std::vector<uint32_t> found = notes.read<uint32_t>();
    if (flow == Flow::tunnel && (found[2] == 0 || found[3] == 0)) {
        throw InputError(fmt::format(
            "obstacles fill the {} column, so nothing can flow {}: all cells but zeros (black, in a picture) "
            "are solid; invert the mask if it means the opposite",
            found[2] == 0 ? "first" : "last", found[2] == 0 ? "in" : "out"));
    }
    return found[1] == 0 ? 0 : uint64_t{found[0]} + found[1] - shape[shape.size() - 2];
}

}  // namespace

Shape lattice_shape(const Shape& shape, const FluidOptions& options) {
    grid_rank(shape, "a fluid");
    if (options.flow == Flow::tunnel && shape.back() < 3)
        throw InputError(fmt::format("a tunnel needs at least 3 columns, not {}", shape.back()));
    check_positive("Reynolds number", options.reynolds);
    check_positive("length", options.length.value_or(1));
    check_positive("speed", options.speed.value_or(usual_speed));
    if (options.speed > most_speed) {
        throw InputError(
            fmt::format("a speed of {} cells a step is unstable: the most is {}, and {} is usual",
                        options.speed.value_or(0), most_speed, usual_speed));
    }
    if (options.precision != Scalar::f32 && options.precision != Scalar::f16)
        throw InputError(fmt::format("the precision is f32 or f16, not {}", to_string(options.precision)));
    check_arrays(shape, options);
    Shape lattice = shape;
    for (uint64_t& length : lattice) length += options.flow == Flow::cavity ? 2 : 0;
    return lattice;
}

Slices visible_cells(size_t rank, Flow flow) {
    Slices slices(rank, flow == Flow::cavity ? Slice{1, -1} : Slice{});
    return slices;
}

double lay_out(const Array& kinds, const FluidOptions& options) {
    const Shape shape = sliced_shape(kinds.shape(), visible_cells(kinds.shape().size(), options.flow));
    constexpr int64_t first = 0;
    constexpr int64_t last = -1;
    if (options.flow == Flow::cavity) {
        fill(kinds, wall);
        fill(kinds, 0, visible_cells(shape.size(), options.flow));
        fill(kinds, driven, {Ellipsis{}, first, Slice{}});
    } else if (options.flow == Flow::tunnel) {
        fill(kinds, driven, {Ellipsis{}, first});
        fill(kinds, open, {Ellipsis{}, last});
    }
    const uint64_t span = options.obstacles ? place_obstacles(kinds, *options.obstacles, options.flow) : 0;
    const uint64_t across = span > 0 ? span : shape[shape.size() - 2];
    return options.length.value_or(static_cast<double>(options.flow == Flow::tunnel ? across : shape.back()));
}

double choose_speed(const FluidOptions& options, double length) {
    const double cell_reynolds = options.reynolds / length;
    if (cell_reynolds > most_cell_reynolds) {
        throw InputError(fmt::format("a Reynolds number of {:g} is unstable over a length of {:g} cells: {}",
                                     options.reynolds, length, thin_flow_advice(options.reynolds, length)));
    }
    const double speed = options.speed.value_or(std::min(usual_speed, most_usual_viscosity * cell_reynolds));
    if (std::min(speed, cell_reynolds) < least_speed)
        throw InputError("the flow is too slow to compute: raise the speed or the Reynolds number");
    return speed;
}

std::string thin_flow_advice(double reynolds, double length) {
    const double safe = safe_cell_reynolds * length;
    if (reynolds <= safe) return "lower the speed or the Reynolds number, or use a finer grid";
    return fmt::format("lower the Reynolds number to about {:g}, or make the grid {:g} times as fine", safe,
                       std::ceil(reynolds / safe));
}

}  // namespace widegrid::sim
