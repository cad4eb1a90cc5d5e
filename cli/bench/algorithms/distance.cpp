#include "widegrid/distance.hpp"

#include "algorithm.hpp"

namespace bench {
namespace {

auto edt(Scalar type, const std::vector<double>& sampling = {}) {
    return
        [=](Inputs in) { return widegrid::distance_transform(in[0], {.sampling = sampling, .type = type}); };
}

}  // namespace

std::vector<Algorithm> distance_algorithms() {
    return {
        {"edt-2d", square, {mask(0.999)}, edt(Scalar::f32)},
        {"edt-3d", cube, {mask(0.999)}, edt(Scalar::f32)},
        {"edt-2d-f64", square, {mask(0.999)}, edt(Scalar::f64)},
        {"edt-3d-f64", cube, {mask(0.999)}, edt(Scalar::f64)},
        {"edt-2d-sparse", square, {mask(0.999999)}, edt(Scalar::f64)},
        {"edt-3d-sparse", cube, {mask(0.999999)}, edt(Scalar::f64)},
        {"edt-3d-sampled", cube, {mask(0.999)}, edt(Scalar::f64, {2.5, 0.7, 0.7})},
        {"sdf", square, {mask(0.999)}, [](Inputs in) { return widegrid::signed_distance(in[0]); }},
    };
}

}  // namespace bench
