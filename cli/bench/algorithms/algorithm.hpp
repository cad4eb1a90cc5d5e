// The algorithms' benchmarks. A family is one file that returns a table, with a line for each case:
//
//     {"sum", line, {noise()}, [](Inputs in) { return reduce(in[0], Reduction::sum); }},
//     {"sum-u8", line, {noise(Scalar::u8, 256)}, [](Inputs in) { return reduce(in[0], Reduction::sum); }},
//
// Each also runs under WebGPU's default limits, as NAME-default. bench/algorithm_peers.py repeats the cases
// of these names with other libraries, on the same inputs, and compares the results:
//
//     sum        line    noise()              a single number
//     scan       line    noise()              inclusive sums
//     select     line    noise(), mask(0.5)   the cells where the mask is true
//     histogram  line    noise()              the counts of 256 bins from 0 to 1
//     transpose  square  noise()
//     sort       line    noise()
//     argsort    line    noise()              stable; the peers' indices are i64
//     gaussian   square  noise()              sigma 4, truncated at 4 sigmas, boundary reflect
//     median     square  noise()              3x3, reflect
//     maximum    square  noise()              5x5, reflect
//     edt-2d     square  mask(0.999)          f32 distances to the nearest false cell
//     edt-3d     cube    mask(0.999)
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "widegrid/array.hpp"

namespace bench {

using widegrid::Array;
using widegrid::Scalar;
using widegrid::Shape;

struct Shapes {
    Shape full;
    Shape small;  ///< For CPU devices.
};

// NOLINTBEGIN(bugprone-throwing-static-initialization)
inline const Shapes line{{1 << 28}, {1 << 20}};
inline const Shapes square{{16384, 16384}, {1024, 1024}};
inline const Shapes cube{{640, 640, 640}, {96, 96, 96}};
// NOLINTEND(bugprone-throwing-static-initialization)

/// An array made from uniform f32 noise in [0, 1), with its position among the inputs, from 1, as the seed.
struct Input {
    Scalar type = Scalar::f32;
    /// The noise is multiplied by it, or for a mask compared with it. 0 stands for the case's number of
    /// cells.
    double scale = 1;
    std::optional<Shapes> shapes;  ///< Where they are not the case's.
};

/// Numbers below `scale`, rounded down for an integer type.
inline Input noise(Scalar type = Scalar::f32, double scale = 1) {
    return {type, scale};
}

/// True in that fraction of the cells.
inline Input mask(double fraction) {
    return {Scalar::boolean, fraction};
}

using Inputs = std::span<const Array>;

struct Algorithm {
    std::string name;
    Shapes shapes;
    std::vector<Input> inputs;
    std::function<Array(Inputs)> run;  ///< Leaves the inputs as they are.
};

std::vector<Algorithm> reduce_algorithms();
std::vector<Algorithm> scan_algorithms();
std::vector<Algorithm> histogram_algorithms();
std::vector<Algorithm> sort_algorithms();
std::vector<Algorithm> filter_algorithms();
std::vector<Algorithm> distance_algorithms();
std::vector<Algorithm> rearrange_algorithms();
std::vector<Algorithm> view_algorithms();

}  // namespace bench
