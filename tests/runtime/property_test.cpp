// Random kernel calls against the host's reference, under the schedules that widegrid chooses itself.
#include <gtest/gtest.h>

#include "support/trial.hpp"

namespace widegrid::test {
namespace {

void check(uint64_t count, const Profile& profile, Squeeze squeeze = Squeeze::pages) {
    for_each_seed(count, [&](Random& random) {
        const DeviceOptions limits = random_limits(random, squeeze);
        return Trial(random, profile, limits).run();
    });
}

TEST(Property, PointwiseAtAnyRank) {
    check(30, {.ranks = {0, 1, 2, 3, 4, 5}, .reaches = {0}, .grids = {1, 2, 3}, .coordinate_percent = 60});
}

TEST(Property, Lines) {
    check(20, {.ranks = {1}, .reaches = {0, 1, 1, 2, 5}});
}

TEST(Property, Planes) {
    check(30, {.ranks = {2}, .reaches = {0, 1, 1, 1, 2, 3}});
}

TEST(Property, Volumes) {
    check(15, {.ranks = {3}, .most_cells = 30000});
}

TEST(Property, TinyArrays) {
    check(20, {.most_cells = 12, .reaches = {1, 2, 3}}, Squeeze::none);
}

TEST(Property, ManySteps) {
    check(8, {.most_cells = 8000, .reaches = {1}, .grids = {1}, .steps = {0, 16, 25, 37}});
}

TEST(Property, ReachPastTheArray) {
    check(15, {.most_cells = 200, .reaches = {0, 1, 9, 40}, .steps = {1, 2, 3}}, Squeeze::none);
}

TEST(Property, ReachPastAPage) {
    check(10, {.ranks = {1}, .most_cells = 17000, .reaches = {1, 200, 450, 1500}, .steps = {1, 2, 3}});
    check(10, {.ranks = {2}, .reaches = {0, 1, 9, 14, 40}, .steps = {1, 2, 3}});
}

TEST(Property, MixedScalars) {
    check(20, {.scalars = all_scalars(), .grids = {2, 3}, .steps = {1, 2, 3}, .terms = 3});
}

TEST(Property, CompositeCells) {
    check(20, {.most_cells = 5000, .scalars = all_scalars(), .composite_percent = 80, .steps = {1, 2, 3}});
}

TEST(Property, PointwiseCompositeCells) {
    check(15, {.ranks = {0, 1, 2, 4},
               .most_cells = 5000,
               .reaches = {0},
               .scalars = all_scalars(),
               .composite_percent = 80});
}

TEST(Property, Phases) {
    check(20, {.grids = {1, 2, 3}, .phases = {2, 2, 3}, .steps = {1, 2, 3, 5}, .terms = 3});
}

TEST(Property, OneArrayReadAndWritten) {
    check(12, {.phases = {1, 1, 2}, .terms = 6, .alias = true});
}

TEST(Property, OneArrayReadAndWrittenPointwise) {
    check(8, {.reaches = {0}, .phases = {1, 1, 2}, .alias = true});
}

TEST(Property, MoreArraysThanBindings) {
    for_each_seed(8, [](Random& random) {
        const Profile profile{.most_cells = 5000,
                              .reaches = {0, random.between(0, 1)},
                              .grids = {9, 12},
                              .phases = {1, 1, 2},
                              .steps = {1, 2},
                              .terms = 3};
        const DeviceOptions limits =
            random.pick<DeviceOptions>({{.limits = LimitSet::defaults},
                                        paged(16384, LimitSet::defaults),
                                        {.limit = {{"maxStorageBuffersPerShaderStage", 3}}}});
        return Trial(random, profile, limits).run();
    });
}

TEST(Property, LoweredLimits) {
    check(25, {.grids = {1, 2, 3, 4}, .phases = {1, 1, 2}, .steps = {1, 2, 5}, .terms = 3}, Squeeze::all);
}

TEST(Property, PointwiseUnderLoweredLimits) {
    check(12, {.ranks = {1, 2, 4}, .reaches = {0}, .grids = {1, 2, 3, 4}}, Squeeze::all);
}

class EveryScalar : public testing::TestWithParam<Scalar> {};

TEST_P(EveryScalar, IsRoundedAtEveryStep) {
    check(2, {.ranks = {1, 2, 2}, .reaches = {1}, .scalars = {GetParam()}, .grids = {1}, .steps = {3, 4}});
}

INSTANTIATE_TEST_SUITE_P(Property, EveryScalar, testing::ValuesIn(all_scalars()),
                         [](const auto& each) { return std::string(to_string(each.param)); });

}  // namespace
}  // namespace widegrid::test
