// From a fluid's options to its cells and its numbers in lattice units. Each function refuses what cannot
// work.
#pragma once

#include <string>

#include "widegrid/fluid.hpp"
#include "widegrid/rearrange.hpp"

namespace widegrid::sim {

/// The shape of the lattice: a cavity has a layer of walls around it. Checks the options.
Shape lattice_shape(const Shape& shape, const FluidOptions& options);

/// The cells of the lattice that users see.
Slices visible_cells(size_t rank, Flow flow);

/// Gives each cell of `kinds` its kind, and returns the length that the Reynolds number refers to.
double lay_out(const Array& kinds, const FluidOptions& options);

/// The driving speed for that length.
double choose_speed(const FluidOptions& options, double length);

/// What to change about a flow that is too thin for its grid.
std::string thin_flow_advice(double reynolds, double length);

}  // namespace widegrid::sim
