// Exact Euclidean distance transforms, with the meaning of scipy.ndimage.distance_transform_edt.
//
// A mask has 1 to 3 axes of at most 2^31 - 1 cells, and any scalar type. A site is a cell that is zero; NaN
// is not. Results are new arrays, the same on every call and for every storage and paging.
//
// Without `sampling`, an f64 distance is the correctly rounded root of the exact squared distance, where that
// is below 2^53. With unequal spacings, sites are compared in f32: the chosen one is within 1e-6 of the
// nearest, relatively, and the distance to it has f64's precision. No device needs f64 arithmetic.
#pragma once

#include <vector>

#include "widegrid/array.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid {

struct DistanceOptions {
    /// The spacing of cells along each axis, or one for all. From 1e-18 to 1e18, within a factor of 1e12.
    std::vector<double> sampling;
    Scalar type = Scalar::f64;  ///< Of the distances: f64 or f32.
    Progress progress;
};

struct NearestSites {
    Array distances;
    Array indices;  ///< i32, of shape (rank, ...): the coordinates of a nearest site of each cell.
};

/// The distance from each cell to the nearest site. If there is no site, all are infinite.
Array distance_transform(const Array& mask, const DistanceOptions& options = {});

/// The same, with the sites. If there is none, all indices are -1.
NearestSites nearest_sites(const Array& mask, const DistanceOptions& options = {});

/// distance_transform(mask == 0) - distance_transform(mask != 0): negative where the mask is set, never zero.
Array signed_distance(const Array& mask, const DistanceOptions& options = {});

/// Throws the InputError that these functions would for a mask of this shape.
void check_distance(const Shape& shape, const DistanceOptions& options);

}  // namespace widegrid
