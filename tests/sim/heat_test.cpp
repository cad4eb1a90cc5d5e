#include "widegrid/heat.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "support/devices.hpp"
#include "support/grid.hpp"

namespace widegrid::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

template <class Cell>
std::vector<float> cells_of(const Shape& shape, const Cell& cell) {
    std::vector<float> cells(cell_count(shape));
    for (uint64_t i = 0; i < cells.size(); ++i) cells[i] = static_cast<float>(cell(coordinates(shape, i)));
    return cells;
}

// In an insulated box, a product of cosines decays as exp(-pi^2 t sum(1 / side^2)).
TEST(Heat, ACosineDecaysAsTheEquationSays) {
    for (const auto& [shape, options] : {std::pair{Shape{60, 90}, paged(8192)},
                                         {Shape{60, 90}, tiled()},
                                         {Shape{30, 24, 36}, paged(50000, LimitSet::defaults)}}) {
        const std::vector<float> start = cells_of(shape, [&](const Shape& at) {
            double value = 1;
            for (size_t axis = 0; axis < at.size(); ++axis)
                value *= std::cos(std::numbers::pi * (static_cast<double>(at[axis]) + 0.5) /
                                  static_cast<double>(shape[axis]));
            return value;
        });
        Heat heat(Array::from(shared_device(options), shape, start));
        heat.step(200);
        double rate = 0;
        for (const uint64_t side : shape) rate += std::pow(std::numbers::pi / static_cast<double>(side), 2);
        const double left = std::exp(-rate * 200 * heat.dt());
        const std::vector<float> found = heat.result().read<float>();
        for (size_t i = 0; i < found.size(); ++i) ASSERT_NEAR(found[i], start[i] * left, 1e-3) << i;
    }
}

// Between fixed ends, two materials in series share the drop by their resistances; a source adds a parabola.
TEST(Heat, ReachesTheSteadyStatesOfARod) {
    const Device device = shared_device();
    const Shape shape{3, 12};
    const auto along = [&](auto of) {
        return Array::from(device, shape,
                           cells_of(shape, [&](const Shape& at) { return of(static_cast<double>(at[1])); }));
    };
    const Array ends = along([](double x) { return x == 0 || x == 11; });
    Heat layers(along([](double x) { return x == 11; }),
                {.conductivity = along([](double x) { return x < 6 ? 1 : 4; }), .fixed = ends});
    Heat warmed(along([](double) { return 0; }), {.source = along([](double) { return 2; }), .fixed = ends});
    layers.step(5000);
    warmed.step(1500);
    const std::vector<float> drop = layers.result().read<float>();
    const std::vector<float> parabola = warmed.result().read<float>();
    for (int x = 0; x < 12; ++x) {
        EXPECT_NEAR(drop[12 + x], (x < 6 ? x : 5.5 + ((x - 5.5) / 4)) / 6.875, 1e-4);
        EXPECT_NEAR(parabola[12 + x], x * (11 - x), 1e-3);
    }
}

TEST(Heat, GivesNoResultThatIsNotFinite) {
    for (const float hottest : {3e38F, NAN}) {
        Heat heat(Array::from(shared_device(), {1, 3}, std::vector{0.0F, hottest, -hottest}));
        heat.step(3);
        EXPECT_THAT([&] { (void)heat.result(); },
                    ThrowsMessage<InputError>(HasSubstr("not finite by step 3")));
    }
}

TEST(Heat, RefusesWhatWouldBlowUp) {
    const Device device = shared_device();
    const Array plate(device, {1, 2}, Scalar::f32);
    const auto with = [&](float k) { return Array::from(device, {1, 2}, std::vector{1.0F, k}); };
    const auto refusal = [](const char* text) { return ThrowsMessage<InputError>(HasSubstr(text)); };
    EXPECT_THAT([&] { Heat(plate, {.dt = 0.26}); }, refusal("the longest stable step is 0.25"));
    EXPECT_THAT([&] { Heat(plate, {.conductivity = with(5), .dt = 0.1}); },
                refusal("the longest stable step is 0.05"));
    EXPECT_THAT([&] { Heat(plate, {.conductivity = with(-1)}); }, refusal("a cell has -1"));
    EXPECT_THAT([&] { Heat(plate, {.conductivity = with(NAN)}); }, refusal("a cell has nan"));
    EXPECT_THAT([&] { Heat(plate, {.source = Array(device, {2, 1}, Scalar::u8)}); },
                refusal("the source has the shape 2x1"));
    EXPECT_THAT([&] { Heat(Array(device, {5}, Scalar::f32)); }, refusal("2 or 3 axes"));
}

}  // namespace
}  // namespace widegrid::test
