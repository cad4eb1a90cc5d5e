#include "widegrid/fluid.hpp"

#include "cases.hpp"

namespace bench {
namespace {

using namespace widegrid;

Case fluid(std::string name, const Shape& shape, Scalar precision, Flow flow = Flow::tunnel) {
    const bool volume = shape.size() == 3;
    Shape small = shape;
    for (uint64_t& length : small) length /= volume ? 8 : 16;
    return {.group = "fluid",
            .name = std::move(name),
            .action = Action::simulation,
            .work = volume ? "d3q19" : "d2q9",
            .cell_bytes = (2.0 * (volume ? 19 : 9) * size_of(precision)) + 1,
            .full = {shape, volume ? 48U : 240U},
            .small = {small, 12},
            .simulation = [=](const Device& device, const Shape& cells) {
                FluidOptions options{.flow = flow, .precision = precision};
                if (flow == Flow::tunnel) options.obstacles = cylinder_obstacle(device, cells);
                return std::make_unique<Fluid>(device, cells, options);
            }};
}

}  // namespace

std::vector<Case> fluid_cases() {
    const Shape plane{8192, 8192};
    const Shape volume{512, 512, 512};
    Case limited = fluid("d2q9-default", plane, Scalar::f32);
    limited.default_limits = true;
    return {fluid("d2q9", plane, Scalar::f32),
            fluid("d2q9-f16", plane, Scalar::f16),
            fluid("d2q9-odd", {6007, 9973}, Scalar::f32),
            limited,
            fluid("d3q19", volume, Scalar::f32),
            fluid("d3q19-f16", volume, Scalar::f16),
            fluid("d3q19-cavity", volume, Scalar::f32, Flow::cavity),
            fluid("d3q19-odd", {251, 257, 1009}, Scalar::f16)};
}

}  // namespace bench
