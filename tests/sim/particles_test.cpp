#include "widegrid/particles.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <numeric>
#include <vector>

#include "support/devices.hpp"
#include "widegrid/error.hpp"

namespace widegrid {
namespace {

using test::shared_device;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Point = std::complex<double>;  // Row and column.

constexpr uint64_t side = 65;
constexpr Point centre{32, 32};

Point point(const std::array<float, 2>& v) {
    return {v[0], v[1]};
}

/// The flow `rate * (x - centre)`, which linear interpolation gives exactly.
Array linear_flow(const Device& device, Point rate) {
    std::vector<std::array<float, 2>> cells;
    for (uint64_t row = 0; row < side; ++row) {
        for (uint64_t column = 0; column < side; ++column) {
            const Point u = rate * (Point(static_cast<double>(row), static_cast<double>(column)) - centre);
            cells.push_back({static_cast<float>(u.real()), static_cast<float>(u.imag())});
        }
    }
    return Array::from(device, {side, side}, cells);
}

/// How far from the exact path a particle that starts at rest is, after one unit of time in a spiral.
double spiral_error(double inertia, uint64_t steps) {
    const Point rate{-0.3, 2};
    const Device device = shared_device();
    Particles particles(device, {.field = linear_flow(device, rate),
                                 .count = 1,
                                 .dt = 1 / static_cast<double>(steps),
                                 .inertia = inertia});
    particles.result().write(std::vector<Particle>{{{42, 32}, {0, 0}}});
    particles.step(steps);

    Point exact = std::exp(rate);
    if (inertia > 0) {
        // The roots of inertia * s^2 + s = rate.
        const Point root = std::sqrt(1.0 + 4 * inertia * rate);
        const Point a = (-1.0 + root) / (2 * inertia);
        const Point b = (-1.0 - root) / (2 * inertia);
        exact = (b * std::exp(a) - a * std::exp(b)) / (b - a);
    }
    return std::abs(point(particles.result().read<Particle>()[0].position) - centre - 10.0 * exact);
}

TEST(Particles, FollowASpiralToSecondOrder) {
    for (const double inertia : {0.0, 0.3, 5.0}) {
        const double coarse = spiral_error(inertia, 8);
        const double fine = spiral_error(inertia, 16);
        EXPECT_LT(fine, 0.05) << inertia;
        EXPECT_NEAR(coarse / fine, 4, 0.5) << inertia;
    }
}

TEST(Particles, DoNotDependOnPagesOrStorageOrHowStepsAreGrouped) {
    const ParticleOptions options{.shape = {37, 53}, .count = 3001, .seed = 5};
    Particles whole(shared_device(), options);
    whole.step(6);
    const auto expected = whole.result().read<Particle>();
    for (const DeviceOptions& site : {test::paged(4096), test::tiled(), test::budgeted(96)}) {
        Particles cut(shared_device(site), options);
        cut.step(2);
        cut.step(4);
        const auto found = cut.result().read<Particle>();
        double worst = 0;
        for (size_t i = 0; i < found.size(); ++i)
            worst = std::max(worst, std::abs(point(found[i].position) - point(expected[i].position)));
        EXPECT_LT(worst, 1e-4) << test::describe(site);
        const auto counts = cut.density().read<uint32_t>();
        EXPECT_EQ(std::reduce(counts.begin(), counts.end()), 3001U) << test::describe(site);
    }
}

TEST(Particles, AreCountedOnceEvenWhenPressedAgainstWalls) {
    const Device device = shared_device();
    Particles particles(
        device, {.field = linear_flow(device, 1), .shape = {2, 3}, .count = 999, .dt = 1, .walls = true});
    particles.step(40);
    for (int draw = 0; draw < 2; ++draw) {
        const auto counts = particles.density().read<uint32_t>();
        EXPECT_EQ(counts[0] + counts[2] + counts[3] + counts[5], 999U);
        EXPECT_EQ(counts[1] + counts[4], 0U);
    }
}

TEST(Particles, RefuseWhatCannotRun) {
    const Device device = shared_device();
    const auto refuses = [&](const ParticleOptions& options, const char* why) {
        EXPECT_THAT([&] { Particles(device, options); }, ThrowsMessage<InputError>(HasSubstr(why)));
    };
    refuses({.field = Array(device, {4, 4}, Scalar::f32)}, "must hold vec2<f32>");
    refuses({.field = linear_flow(device, std::numeric_limits<double>::quiet_NaN())}, "must be finite");
    refuses({.shape = {4, 4, 4}}, "needs rows and columns");
    refuses({.shape = {1, 1 << 25}}, "at most 16777216");
    refuses({.count = 0}, "at least 1");
    refuses({.dt = 0}, "dt must be");
    refuses({.inertia = -1}, "inertia must be");
}

}  // namespace
}  // namespace widegrid
