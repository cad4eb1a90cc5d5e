#include "widegrid/fluid.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "layout/region.hpp"
#include "support/devices.hpp"
#include "widegrid/error.hpp"
#include "widegrid/rearrange.hpp"

namespace widegrid::test {
namespace {

using Vector = std::array<double, 3>;

double dot(const Extent& c, const Vector& u) {
    return (static_cast<double>(c[0]) * u[0]) + (static_cast<double>(c[1]) * u[1]) +
           (static_cast<double>(c[2]) * u[2]);
}

Extent place_of(const Extent& grid, size_t cell) {
    const auto flat = static_cast<int64_t>(cell);
    return {flat / grid[2] / grid[1], flat / grid[2] % grid[1], flat % grid[2]};
}

Array velocity_array(const Device& device, const Shape& shape, const std::vector<Vector>& field) {
    std::vector<float> numbers;
    for (const Vector& u : field) {
        for (size_t axis = 3 - shape.size(); axis < 3; ++axis) numbers.push_back(static_cast<float>(u[axis]));
    }
    Array array(device, shape, Type::array(Scalar::f32, shape.size()));
    array.write(numbers);
    return array;
}

double largest_error(const Array& velocity, const std::vector<Vector>& expected) {
    const std::vector<float> numbers = velocity.read<float>();
    const size_t rank = velocity.shape().size();
    EXPECT_EQ(numbers.size(), expected.size() * rank);
    double largest = 0;
    for (size_t i = 0; i < numbers.size(); ++i) {
        const double error = std::abs(numbers[i] - expected.at(i / rank)[3 - rank + (i % rank)]);
        largest = std::isnan(error) ? HUGE_VAL : std::max(largest, error);
    }
    return largest;
}

// The method as textbooks have it: whole populations in f64, a branch for each kind of cell.
class Reference {
public:
    Reference(const Shape& shape, Flow flow, const std::vector<uint8_t>& solid,
              const std::vector<Vector>& start, const Fluid& numbers)
        : grid_(fold(shape)), speed_(numbers.speed()), tau_(0.5 + (3 * numbers.viscosity())) {
        const bool volume = shape.size() == 3;
        for (size_t i = 0; i < 27; ++i) {
            const Extent c = place_of({3, 3, 3}, i) - Extent{1, 1, 1};
            const int64_t square = (c[0] * c[0]) + (c[1] * c[1]) + (c[2] * c[2]);
            if (square == 3 || (!volume && c[0] != 0)) continue;
            directions_.push_back(c);
            weights_.push_back(volume ? std::array{1. / 3, 1. / 18, 1. / 36}.at(square)
                                      : std::array{4. / 9, 1. / 9, 1. / 36}.at(square));
        }
        const Extent walls = flow == Flow::cavity ? Extent{volume ? 1 : 0, 1, 1} : Extent{};
        const Extent inner = grid_;
        grid_ = grid_ + walls + walls;
        cells_.resize(static_cast<size_t>(grid_[0] * grid_[1] * grid_[2]));
        for (size_t i = 0; i < cells_.size(); ++i)
            cells_[i] = {place_of(grid_, i)[1] == 0 ? Kind::driven : Kind::wall, equilibrium(1, {})};
        for (size_t i = 0; i < solid.size(); ++i) {
            const Extent at = place_of(inner, i);
            Kind kind = Kind::fluid;
            if (flow == Flow::tunnel && at[2] == 0) kind = Kind::driven;
            if (flow == Flow::tunnel && at[2] == inner[2] - 1) kind = Kind::open;
            const double scale = solid[i] != 0 ? 0 : speed_;
            visible_.push_back(index_of(at + walls));
            cells_[visible_.back()] = {
                solid[i] != 0 ? Kind::wall : kind,
                equilibrium(1, {start[i][0] * scale, start[i][1] * scale, start[i][2] * scale})};
        }
    }

    void step() {
        std::vector<Cell> next = cells_;
        for (size_t cell = 0; cell < cells_.size(); ++cell) {
            std::vector<double> f(directions_.size());
            for (size_t i = 0; i < f.size(); ++i)
                f[i] = cells_[index_of(place_of(grid_, cell) - directions_[i])].f[i];
            next[cell].f = collide(cells_[cell].kind, f);
        }
        cells_ = next;
    }

    [[nodiscard]] std::vector<Vector> velocity() const {
        std::vector<Vector> field;
        for (const size_t index : visible_) {
            const Cell& cell = cells_[index];
            const Vector u = momentum(cell.f);
            field.push_back(cell.kind == Kind::fluid ? Vector{u[0] / speed_, u[1] / speed_, u[2] / speed_}
                                                     : Vector{0, 0, cell.kind == Kind::wall ? 0.0 : 1.0});
        }
        return field;
    }

private:
    enum class Kind : uint8_t { fluid, wall, driven, open };
    struct Cell {
        Kind kind;
        std::vector<double> f;
    };

    [[nodiscard]] size_t index_of(const Extent& at) const {
        int64_t index = 0;
        for (size_t axis = 0; axis < 3; ++axis)
            index = (index * grid_[axis]) + ((at[axis] + grid_[axis]) % grid_[axis]);
        return static_cast<size_t>(index);
    }

    [[nodiscard]] Vector momentum(const std::vector<double>& f) const {
        Vector sum{};
        for (size_t i = 0; i < f.size(); ++i) {
            for (size_t axis = 0; axis < 3; ++axis)
                sum[axis] += f[i] * static_cast<double>(directions_[i][axis]);
        }
        return sum;
    }

    [[nodiscard]] std::vector<double> equilibrium(double density, const Vector& u) const {
        std::vector<double> f(directions_.size());
        const double square = (u[0] * u[0]) + (u[1] * u[1]) + (u[2] * u[2]);
        for (size_t i = 0; i < f.size(); ++i) {
            const double along = dot(directions_[i], u);
            f[i] = weights_[i] * (density + (3 * along) + (4.5 * along * along) - (1.5 * square));
        }
        return f;
    }

    [[nodiscard]] std::vector<double> collide(Kind kind, const std::vector<double>& f) const {
        if (kind == Kind::open) return equilibrium(1, {0, 0, speed_});
        double density = 0;
        for (const double population : f) density += population;
        const std::vector<double> goal = equilibrium(density, momentum(f));
        const double odd_tau = std::min(tau_, 0.5 + (3.0 / 16 / (tau_ - 0.5)));
        std::vector<double> result(f.size());
        for (size_t i = 0; i < f.size(); ++i) {
            const size_t back = f.size() - 1 - i;
            const double ahead = f[i] - goal[i];
            const double behind = f[back] - goal[back];
            result[i] = kind == Kind::fluid
                            ? f[i] - ((ahead + behind) / 2 / tau_) - ((ahead - behind) / 2 / odd_tau)
                            : f[back];
            if (kind == Kind::driven) result[i] += 6 * weights_[i] * dot(directions_[i], {0, 0, speed_});
        }
        return result;
    }

    Extent grid_;
    double speed_;
    double tau_;
    std::vector<Extent> directions_;
    std::vector<double> weights_;
    std::vector<Cell> cells_;
    std::vector<size_t> visible_;
};

struct Trial {
    Shape shape;
    Flow flow;
    double reynolds;
    DeviceOptions device;
    Scalar precision = Scalar::f32;
};

TEST(Fluid, MatchesAPlainReference) {
    const std::vector<Trial> trials{
        {{23, 37}, Flow::tunnel, 60, paged(4096)},
        {{19, 30}, Flow::cavity, 5, tiled(64, 1, LimitSet::defaults)},
        {{24, 32}, Flow::periodic, 100, paged(10007, LimitSet::compat), Scalar::f16},
        {{70, 90}, Flow::tunnel, 200, budgeted(256)},
        {{1, 5}, Flow::periodic, 1, {}},
        {{7, 9, 13}, Flow::tunnel, 2, paged(20000)},
        {{6, 7, 10}, Flow::cavity, 30, paged(16384, LimitSet::defaults), Scalar::f16},
    };
    Random random(6);
    for (const Trial& trial : trials) {
        SCOPED_TRACE(format_shape(trial.shape) + " " + describe(trial.device));
        const Device device = shared_device(trial.device);
        std::vector<uint8_t> solid(cell_count(trial.shape));
        std::vector<Vector> start(solid.size());
        for (size_t i = 0; i < solid.size(); ++i) {
            solid[i] = random.between(0, 11) == 0 ? 200 : 0;
            for (size_t axis = 3 - trial.shape.size(); axis < 3; ++axis)
                start[i][axis] = (static_cast<double>(random.between(0, 64)) - 32) / 64;
        }
        Fluid fluid(device, trial.shape,
                    {.flow = trial.flow,
                     .reynolds = trial.reynolds,
                     .precision = trial.precision,
                     .obstacles = Array::from(device, trial.shape, solid),
                     .velocity = velocity_array(device, trial.shape, start)});
        Reference reference(trial.shape, trial.flow, solid, start, fluid);
        fluid.step(1);
        fluid.step(20);
        for (int step = 0; step < 21; ++step) reference.step();
        EXPECT_LT(largest_error(fluid.result(), reference.velocity()),
                  trial.precision == Scalar::f32 ? 2e-5 : 5e-3);
    }
}

// The Arnold-Beltrami-Childress flow solves the full Navier-Stokes equations: it keeps its form and decays.
TEST(Fluid, DecaysAsTheExactSolutionInAVolume) {
    constexpr int64_t side = 32;
    constexpr double wave = 2 * std::numbers::pi / side;
    const auto exact = [&](double amplitude) {
        std::vector<Vector> field(side * side * side);
        for (size_t i = 0; i < field.size(); ++i) {
            const Extent at = place_of({side, side, side}, i);
            for (size_t axis = 0; axis < 3; ++axis) {
                field[i][axis] = amplitude * (std::sin(wave * static_cast<double>(at[(axis + 2) % 3])) +
                                              std::cos(wave * static_cast<double>(at[(axis + 1) % 3])));
            }
        }
        return field;
    };
    const Device device = shared_device();
    const Shape shape{side, side, side};
    for (const Scalar precision : {Scalar::f32, Scalar::f16}) {
        Fluid fluid(device, shape,
                    {.flow = Flow::periodic,
                     .reynolds = 5,
                     .speed = 0.02,
                     .precision = precision,
                     .velocity = velocity_array(device, shape, exact(0.5))});
        fluid.step(150);
        const double left = std::exp(-fluid.viscosity() * wave * wave * 150);
        EXPECT_LT(left, 0.5);
        EXPECT_LT(largest_error(fluid.result(), exact(0.5 * left)), 0.005);
    }
}

TEST(Fluid, CarriesTheInflowAsAParabolaBetweenWalls) {
    const Device device = shared_device();
    const Array walls(device, {17, 64}, Scalar::f64);
    fill(walls, 0.5, {int64_t{0}});  // The rows wrap, so one is both walls.
    Fluid fluid(device, walls.shape(), {.reynolds = 8, .length = 16, .obstacles = walls});
    fluid.step(4000);
    const double mean = (16 - (2.0 / 6)) / 16;  // Each corner holds back a sixth of a row's inflow.
    std::vector<Vector> parabola(16);
    for (size_t row = 0; row < parabola.size(); ++row) {
        const double y = (static_cast<double>(row) + 0.5) / 16;
        parabola[row][2] = mean * 6 * y * (1 - y);
    }
    EXPECT_LT(largest_error(slice(fluid.result(), parse_slices("1:, 32:33")), parabola), 0.005);
}

TEST(Fluid, ShedsVorticesBehindACylinder) {
    const Device device = shared_device();
    const Shape shape{80, 160};
    Fluid fluid(device, shape, {.reynolds = 100, .obstacles = cylinder_obstacle(device, shape)});
    ASSERT_EQ(fluid.length(), 10);
    fluid.step(3000);
    std::vector<double> rises;  // The steps at which the flow across the wake changes to positive.
    double before = 1;
    double strongest = 0;
    while (fluid.steps() < 5400) {
        fluid.step(20);
        const double now = fluid.result().read<float>({{40, 70}, {1, 1}}).front();
        if (before < 0 && now >= 0)
            rises.push_back(static_cast<double>(fluid.steps()) - (20 * now / (now - before)));
        before = now;
        strongest = std::max(strongest, now);
    }
    EXPECT_GT(strongest, 0.3);
    ASSERT_GE(rises.size(), 3);
    const double period = (rises.back() - rises.front()) / static_cast<double>(rises.size() - 1);
    // An unconfined cylinder has 0.165. This one blocks an eighth of the stream, which passes it faster.
    EXPECT_NEAR(fluid.length() / fluid.speed() / period, 0.175, 0.015);
}

TEST(Fluid, PicturesMarkObstacles) {
    const Device device = shared_device();
    const Shape shape{9, 9};
    std::vector<Vector> turning(81);
    for (size_t i = 0; i < turning.size(); ++i) {
        const Extent at = place_of({1, 9, 9}, i);
        turning[i] = {0, -0.125 * static_cast<double>(at[2]), 0.125 * static_cast<double>(at[1])};
    }
    const Array obstacles(device, shape, Scalar::boolean);
    fill(obstacles, true, parse_slices("7, 2"));
    for (const auto& [view, expected] :
         {std::pair{FluidView::speed, 0.625}, {FluidView::vorticity, 0.25 * 9}}) {
        const Fluid fluid(device, shape,
                          {.flow = Flow::cavity,
                           .obstacles = obstacles,
                           .velocity = velocity_array(device, shape, turning),
                           .view = view});
        const std::vector<float> shown = fluid.picture().array.read<float>();
        EXPECT_NEAR(shown[(3 * 9) + 4], expected, 1e-5);
        EXPECT_TRUE(std::isnan(shown[(7 * 9) + 2]));
        EXPECT_EQ(std::ranges::count_if(shown, [](float value) { return std::isnan(value); }), 1);
    }
}

TEST(Fluid, NeverGivesADivergedResult) {
    const Device device = shared_device();
    const Shape shape{32, 48};
    for (const Scalar precision : {Scalar::f32, Scalar::f16}) {
        Fluid fluid(device, shape,
                    {.reynolds = 780,
                     .speed = 0.3,
                     .precision = precision,
                     .obstacles = cylinder_obstacle(device, shape)});
        fluid.step(400);
        EXPECT_THROW((void)fluid.result(), InputError);
        EXPECT_THROW((void)fluid.picture(), InputError);
        EXPECT_THROW(fluid.step(1000000000), InputError);
    }
    EXPECT_THROW(Fluid(device, shape, {.velocity = full(device, shape, Type::array(Scalar::f32, 2), 6)}),
                 InputError);
}

}  // namespace
}  // namespace widegrid::test
