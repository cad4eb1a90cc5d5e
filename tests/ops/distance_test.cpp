#include "widegrid/distance.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <ranges>

#include "layout/region.hpp"
#include "ops/sites.hpp"
#include "support/grid.hpp"

namespace widegrid::test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

using Spacing = std::array<double, 3>;

struct Mask {
    Shape shape;
    std::vector<uint8_t> cells;

    [[nodiscard]] Extent place(int64_t cell) const {
        const Extent grid = fold(shape);
        return {cell / grid[2] / grid[1], cell / grid[2] % grid[1], cell % grid[2]};
    }
    [[nodiscard]] Array on(const Device& device, Scalar type = Scalar::u8) const {
        return upload(device, {shape, type, {Codes(cells.begin(), cells.end())}});
    }
};

Spacing spacing_of(const std::vector<double>& sampling) {
    Spacing spacing{};
    spacing.fill(sampling.empty() ? 1 : sampling.front());
    for (auto [place, given] : std::views::zip(std::views::reverse(spacing), std::views::reverse(sampling)))
        place = given;
    return spacing;
}

double squared(const Extent& steps, const Spacing& spacing) {
    double sum = 0;
    for (size_t axis = 0; axis < 3; ++axis) {
        const double part = static_cast<double>(steps[axis]) * spacing[axis];
        sum += part * part;
    }
    return sum;
}

// Along each axis in turn, a cell offers its cost outwards until it meets one that is no worse.
std::vector<double> reference(const Mask& mask, const Spacing& spacing, uint8_t site = 0) {
    const Extent grid = fold(mask.shape);
    std::vector<double> costs;
    costs.reserve(mask.cells.size());
    for (const uint8_t cell : mask.cells) costs.push_back(cell == site ? 0 : infinity);
    for (int64_t axis = 2, stride = 1; axis >= 0; stride *= grid[axis--]) {
        std::vector<double> next(costs.size(), infinity);
        for (int64_t cell = 0; cell < std::ssize(costs); ++cell) {
            if (costs[cell] == infinity) continue;
            const int64_t at = mask.place(cell)[axis];
            for (const int64_t direction : {-1, 1}) {
                for (int64_t step = 0; at + step >= 0 && at + step < grid[axis]; step += direction) {
                    const int64_t other = cell + (step * stride);
                    if (step != 0 && costs[other] <= costs[cell]) break;
                    const double part = static_cast<double>(step) * spacing[axis];
                    next[other] = std::min(next[other], costs[cell] + (part * part));
                }
            }
        }
        costs = std::move(next);
    }
    for (double& cost : costs) cost = std::sqrt(cost);
    return costs;
}

// A few sites, noise, a diagonal, a sphere's shell or a ball, or the complement of one.
Mask random_mask(Random& random, const Shape& shape) {
    Mask mask{shape, std::vector<uint8_t>(cell_count(shape), 1)};
    const Extent grid = fold(shape);
    const int kind = random.between(0, 5);
    const uint32_t percent = random.pick({1, 10, 50});
    const double radius = static_cast<double>(std::ranges::max(grid)) * 0.4;
    for (int64_t cell = 0; cell < std::ssize(mask.cells); ++cell) {
        const Extent at = mask.place(cell);
        const double out =
            std::sqrt(squared(at - Extent{grid[0] / 2, grid[1] / 2, grid[2] / 2}, {1, 1, 1})) - radius;
        const std::array sites{random.percent(percent),
                               at[2] * grid[1] / grid[2] == at[1],
                               std::abs(out) < 0.7,
                               out < 0,
                               false,
                               false};
        mask.cells[cell] = sites.at(kind) ? 0 : 1;
    }
    for (int sites = kind > 3 ? random.pick({1, 2, 20}) : 0; sites > 0 && !mask.cells.empty(); --sites)
        mask.cells[random.between<size_t>(0, mask.cells.size() - 1)] = 0;
    if (random.percent(15)) {
        for (uint8_t& cell : mask.cells) cell ^= 1;
    }
    return mask;
}

testing::AssertionResult matches(const Array& array, const std::vector<double>& expected,
                                 double tolerance = 0) {
    const bool narrow = array.type() == Type(Scalar::f32);
    std::vector<double> cells;
    if (narrow) {
        std::ranges::copy(array.read<float>(), std::back_inserter(cells));
    } else {
        cells = array.read<double>();
    }
    for (size_t i = 0; i < expected.size(); ++i) {
        const double wanted = narrow ? static_cast<float>(expected[i]) : expected[i];
        if (cells.at(i) != wanted && !(std::abs((cells[i] / wanted) - 1) <= tolerance)) {
            return testing::AssertionFailure()
                   << describe(array) << ": cell " << i << " is " << testing::PrintToString(cells[i])
                   << ", not " << testing::PrintToString(wanted);
        }
    }
    return testing::AssertionSuccess();
}

// The distances to the cells that the indices name, which must be sites.
std::vector<double> indexed(const Mask& mask, const Array& indices, const Spacing& spacing) {
    const std::vector<int32_t> all = indices.read<int32_t>();
    const Extent grid = fold(mask.shape);
    const size_t rank = mask.shape.size();
    std::vector<double> distances;
    for (size_t cell = 0; cell < mask.cells.size(); ++cell) {
        Extent site{};
        for (size_t axis = 0; axis < rank; ++axis)
            site[3 - rank + axis] = all.at((axis * mask.cells.size()) + cell);
        if (site[2] == -1) {
            distances.push_back(infinity);
        } else {
            const bool is_site = mask.cells.at((((site[0] * grid[1]) + site[1]) * grid[2]) + site[2]) == 0;
            distances.push_back(
                is_site ? std::sqrt(squared(site - mask.place(static_cast<int64_t>(cell)), spacing)) : -1);
        }
    }
    return distances;
}

void check_sites(const Device& device, const Mask& mask, const std::vector<double>& sampling = {}) {
    const NearestSites found = nearest_sites(mask.on(device), {.sampling = sampling});
    const Spacing spacing = spacing_of(sampling);
    EXPECT_TRUE(matches(found.distances, reference(mask, spacing), sampling.empty() ? 0 : 1e-6));
    EXPECT_TRUE(
        matches(found.distances, indexed(mask, found.indices, spacing), sampling.empty() ? 0 : 1e-15));
}

Mask any_mask(Random& random) {
    return random_mask(random, random_shape(random, random.between(1U, 3U), 12000));
}

TEST(Distance, IsExactForEveryType) {
    for_each_seed(15, [](Random& random) {
        const Mask mask = any_mask(random);
        double done = 0;
        const Array distances = distance_transform(mask.on(random_device(random), random.pick(all_scalars())),
                                                   {.type = random.pick({Scalar::f64, Scalar::f32}),
                                                    .progress = [&](double fraction) { done = fraction; }});
        EXPECT_EQ(distances.shape(), mask.shape);
        EXPECT_TRUE(matches(distances, reference(mask, {1, 1, 1})));
        EXPECT_EQ(done, mask.cells.empty() ? 0 : 1);
        return true;
    });
}

TEST(Distance, IndicesNameANearestSiteUnderAnySampling) {
    for_each_seed(9, [](Random& random) {
        const Mask mask = any_mask(random);
        std::vector<double> sampling(random.pick<size_t>({0, 1, mask.shape.size(), mask.shape.size()}));
        for (double& spacing : sampling) spacing = random.pick({1.0, 2.0, 0.1, 0.37, 1e-4, 3e5});
        check_sites(random_device(random), mask, sampling);
        return true;
    });
}

TEST(Distance, SignedIsNegativeInside) {
    for_each_seed(9, [](Random& random) {
        const Mask mask = any_mask(random);
        std::vector<double> expected = reference(mask, {1, 1, 1}, 1);
        std::ranges::transform(expected, reference(mask, {1, 1, 1}), expected.begin(), std::minus());
        EXPECT_TRUE(matches(signed_distance(mask.on(random_device(random))), expected));
        return true;
    });
}

TEST(Distance, LinesOfSeveralLevels) {
    for_each_seed(9, [](Random& random) {
        const Mask mask =
            random_mask(random, random.pick<Shape>({{97, 2311}, {71, 4099}, {701, 809}, {2, 523, 301}}));
        check_sites(shared_device(), mask, random.percent(30) ? std::vector{0.7} : std::vector<double>{});
        return true;
    });
}

TEST(Distance, LinesLongerThanABindingPickTheSameSites) {
    for_each_seed(3, [](Random& random) {
        const Mask mask = random_mask(random, random.pick<Shape>({{13, 701}, {2, 300, 7}}));
        DistanceOptions options;
        if (random.percent(50)) {
            options.sampling.assign(mask.shape.size(), 0.3);
            options.sampling.back() = 0.6;
        }
        const Array paged_mask = mask.on(shared_device(paged(4096)));
        const NearestSites cut = nearest_sites(paged_mask, options);
        EXPECT_TRUE(matches(cut.distances, reference(mask, spacing_of(options.sampling)), 1e-6));
        EXPECT_EQ(cut.indices.read<int32_t>(),
                  nearest_sites(mask.on(shared_device()), options).indices.read<int32_t>());
        EXPECT_EQ(signed_distance(paged_mask).read<double>(),
                  signed_distance(mask.on(shared_device())).read<double>());
        return true;
    });
}

TEST(Distance, SquaresPast32Bits) {
    for (const Shape& shape : {Shape{32768, 3}, {140000}, {5, 70001}, {2, 66000, 3}}) {
        Mask mask{shape, std::vector<uint8_t>(cell_count(shape), 1)};
        mask.cells[1] = mask.cells[9] = mask.cells[17] = 0;
        check_sites(shared_device(paged(1 << 18)), mask);
    }
}

TEST(Distance, ALineOfMoreThan32768Cells) {
    Random random(1);
    Mask mask{{513, 32800}, std::vector<uint8_t>(size_t{513} * 32800, 1)};
    std::vector<Extent> sites;
    for (int i = 0; i < 6; ++i) {
        sites.push_back({0, random.between(0, 512), random.between(0, 200) + (i % 2 * 32599)});
        mask.cells[(sites.back()[1] * 32800) + sites.back()[2]] = 0;
    }
    const std::vector<double> cells =
        distance_transform(Array::from(shared_device(), mask.shape, mask.cells)).read<double>();
    for (int64_t cell = 0; cell < std::ssize(cells); cell += 7) {
        double least = infinity;
        for (const Extent& site : sites) least = std::min(least, squared(site - mask.place(cell), {1, 1, 1}));
        ASSERT_EQ(cells[cell], std::sqrt(least)) << cell;
    }
}

TEST(Distance, WithoutASiteAllIsInfinite) {
    const Array ones = Mask{{3, 40}, std::vector<uint8_t>(120, 1)}.on(shared_device());
    const NearestSites found = nearest_sites(ones);
    EXPECT_EQ(found.distances.read<double>(), std::vector(120, infinity));
    EXPECT_EQ(found.indices.read<int32_t>(), std::vector(240, -1));
    EXPECT_TRUE(matches(signed_distance(ones, {.type = Scalar::f32}), std::vector(120, -infinity)));
    EXPECT_TRUE(
        matches(signed_distance(Array(shared_device(), {3, 40}, Scalar::u8)), std::vector(120, infinity)));
}

TEST(Distance, OnlyZerosAreSites) {
    const std::vector cells{std::numeric_limits<float>::quiet_NaN(), 1e-45F, -0.0F, 1.0F};
    EXPECT_TRUE(matches(distance_transform(Array::from(shared_device(), {4}, cells)), {2, 1, 0, 1}));
}

TEST(Distance, RefusalsNameTheCause) {
    const auto refusal = [](const Shape& shape, const DistanceOptions& options) -> std::string {
        try {
            check_distance(shape, options);
        } catch (const InputError& error) {
            return error.what();
        }
        return {};
    };
    EXPECT_EQ(refusal({2, 2, 2, 2}, {}), "a distance transform takes 1 to 3 axes, but the mask is 2x2x2x2");
    EXPECT_EQ(refusal({uint64_t{1} << 31}, {}),
              "a distance transform takes sides of up to 2147483647 cells, but the mask is 2147483648");
    EXPECT_EQ(refusal({2}, {.type = Scalar::u8}), "distances are f64 or f32, not u8");
    EXPECT_EQ(refusal({2}, {.sampling = {1, 2}}),
              "sampling has 2 spacings, but the mask is 2: give one, or one for each axis");
    EXPECT_EQ(refusal({2}, {.sampling = {0}}), "sampling must be from 1e-18 to 1e+18, not 0");
    EXPECT_EQ(refusal({2}, {.sampling = {std::nan("")}}), "sampling must be from 1e-18 to 1e+18, not nan");
    EXPECT_EQ(refusal({2, 2}, {.sampling = {1e-13, 1}}),
              "sampling has the spacings 1e-13 and 1, which differ by more than a factor of 1e+12");
    EXPECT_THROW(distance_transform(Array(shared_device(), {2}, Type::vector(Scalar::u8, 4))), InputError);
}

}  // namespace
}  // namespace widegrid::test
