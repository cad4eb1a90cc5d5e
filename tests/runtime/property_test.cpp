// Random kernel calls against the host's reference, under the schedules that widegrid chooses itself.
#include <gtest/gtest.h>

#include "support/trial.hpp"

namespace widegrid::test {
namespace {

class Property : public testing::TestWithParam<Storages> {
protected:
    static void check(uint64_t count, const Profile& profile, Squeeze squeeze = Squeeze::pages) {
        for_each_seed(share_of(count), [&](Random& random) {
            const Site site = random_site(random, squeeze, GetParam());
            return Trial(random, profile, site).run();
        });
    }
};

TEST_P(Property, PointwiseAtAnyRank) {
    check(30, {.ranks = {0, 1, 2, 3, 4, 5}, .reaches = {0}, .grids = {1, 2, 3}, .coordinate_percent = 60});
}

TEST_P(Property, Lines) {
    check(20, {.ranks = {1}, .reaches = {0, 1, 1, 2, 5}});
}

TEST_P(Property, Planes) {
    check(30, {.ranks = {2}, .reaches = {0, 1, 1, 1, 2, 3}});
}

TEST_P(Property, Volumes) {
    check(15, {.ranks = {3}, .most_cells = 30000});
}

TEST_P(Property, TinyArrays) {
    check(20, {.most_cells = 12, .reaches = {1, 2, 3}}, Squeeze::none);
}

TEST_P(Property, ManySteps) {
    check(8, {.most_cells = 8000, .reaches = {1}, .grids = {1}, .steps = {0, 16, 25, 37}});
}

TEST_P(Property, ReachPastTheArray) {
    check(15, {.most_cells = 200, .reaches = {0, 1, 9, 40}, .steps = {1, 2, 3}}, Squeeze::none);
}

TEST_P(Property, ReachPastAPage) {
    check(10, {.ranks = {1}, .most_cells = 17000, .reaches = {1, 200, 450, 1500}, .steps = {1, 2, 3}});
    check(10, {.ranks = {2}, .reaches = {0, 1, 9, 14, 40}, .steps = {1, 2, 3}});
}

TEST_P(Property, MixedScalars) {
    check(20, {.scalars = all_scalars(), .grids = {2, 3}, .steps = {1, 2, 3}, .terms = 3});
}

TEST_P(Property, CompositeCells) {
    check(20, {.most_cells = 5000, .scalars = all_scalars(), .composite_percent = 80, .steps = {1, 2, 3}});
}

TEST_P(Property, PointwiseCompositeCells) {
    check(15, {.ranks = {0, 1, 2, 4},
               .most_cells = 5000,
               .reaches = {0},
               .scalars = all_scalars(),
               .composite_percent = 80});
}

TEST_P(Property, Phases) {
    check(20, {.grids = {1, 2, 3}, .phases = {2, 2, 3}, .steps = {1, 2, 3, 5}, .terms = 3});
}

TEST_P(Property, OneArrayReadAndWritten) {
    check(12, {.phases = {1, 1, 2}, .terms = 6, .alias = true});
}

TEST_P(Property, OneArrayReadAndWrittenPointwise) {
    check(8, {.reaches = {0}, .phases = {1, 1, 2}, .alias = true});
}

TEST_P(Property, MoreArraysThanBindings) {
    for_each_seed(3, [](Random& random) {
        const Profile profile{.most_cells = 5000,
                              .reaches = {0, random.between(0, 1)},
                              .grids = {9, 12},
                              .phases = {1, 1, 2},
                              .steps = {1, 2},
                              .terms = 3};
        DeviceOptions limits =
            random.pick<DeviceOptions>({{.limits = LimitSet::defaults},
                                        paged(16384, LimitSet::defaults),
                                        {.limit = {{"maxStorageBuffersPerShaderStage", 3}}}});
        if (GetParam() == Storages::textures) limits.storage = Storage::texture;
        return Trial(random, profile, {limits, GetParam()}).run();
    });
}

TEST_P(Property, LoweredLimits) {
    check(25, {.grids = {1, 2, 3, 4}, .phases = {1, 1, 2}, .steps = {1, 2, 5}, .terms = 3}, Squeeze::all);
}

TEST_P(Property, PointwiseUnderLoweredLimits) {
    check(12, {.ranks = {1, 2, 4}, .reaches = {0}, .grids = {1, 2, 3, 4}}, Squeeze::all);
}

INSTANTIATE_TEST_SUITE_P(In, Property, testing::ValuesIn(every_storage), storages_name);

class EveryScalar : public testing::TestWithParam<Scalar> {};

TEST_P(EveryScalar, IsRoundedAtEveryStep) {
    const Profile profile{
        .ranks = {1, 2, 2}, .reaches = {1}, .scalars = {GetParam()}, .grids = {1}, .steps = {3, 4}};
    for_each_seed(1, [&](Random& random) {
        bool ran = true;
        for (const Storages storages : {Storages::buffers, Storages::textures}) {
            const Site site = random_site(random, Squeeze::pages, storages);
            ran = Trial(random, profile, site).run() && ran;
        }
        return ran;
    });
}

INSTANTIATE_TEST_SUITE_P(Of, EveryScalar, testing::ValuesIn(all_scalars()),
                         [](const auto& each) { return std::string(to_string(each.param)); });

}  // namespace
}  // namespace widegrid::test
