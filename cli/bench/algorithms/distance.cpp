#include "widegrid/distance.hpp"

#include "algorithm.hpp"

namespace bench {

std::vector<Algorithm> distance_algorithms() {
    const auto plain = [](Inputs in) { return widegrid::distance_transform(in[0]); };
    return {
        {"edt-2d", square, {mask(0.999)}, plain},
        {"edt-3d", cube, {mask(0.999)}, plain},
        {"edt-2d-dense", square, {mask(0.5)}, plain},
        {"edt-2d-sparse", square, {mask(0.99999)}, plain},
        {"edt-3d-dense", cube, {mask(0.5)}, plain},
        {"edt-3d-sampled",
         cube,
         {mask(0.999)},
         [](Inputs in) { return widegrid::distance_transform(in[0], {.sampling = {2.5, 0.7, 0.7}}); }},
        {"sdf", square, {mask(0.999)}, [](Inputs in) { return widegrid::signed_distance(in[0]); }},
    };
}

}  // namespace bench
