// The bounded grids that Golly writes after a rule, as in B3/S23:T100,60.
#pragma once

#include <optional>
#include <string>

#include "widegrid/life.hpp"

namespace widegrid::sim {

struct LifeGrid {
    Shape shape;
    LifeEdges edges;
};

/// Removes the suffix, if there is one. Throws InputError unless it is a plain torus or plane.
std::optional<LifeGrid> take_grid(std::string& rule);

}  // namespace widegrid::sim
