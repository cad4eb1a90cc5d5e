// A schedule changes the speed, never the result.
#include <gtest/gtest.h>

#include "support/trial.hpp"

namespace widegrid::test {
namespace {

Site any_site(Random& random) {
    return random_site(random, Squeeze::pages,
                       random.pick({Storages::buffers, Storages::buffers, Storages::textures,
                                    Storages::textures, Storages::mixed}));
}

class ForcedSchedule : public testing::TestWithParam<Exchange> {
protected:
    void SetUp() override {
        if (GetParam() == Exchange::subgroup && !shared_device().features().subgroups) {
            GTEST_SKIP() << "this adapter has no subgroups";
        }
    }

    static void check(uint64_t count, const Profile& profile, bool thin = false) {
        for_each_seed(count, [&](Random& random) {
            // Thin blocks in the order of memory do not suit tiled textures.
            Site site = thin && GetParam() == Exchange::memory
                            ? random_site(random, Squeeze::pages, Storages::buffers)
                            : any_site(random);
            if (GetParam() == Exchange::subgroup) site.options.limits = LimitSet::native;
            return Trial(random, profile, site).report_forced(random, GetParam(), thin).has_value();
        });
    }
};

TEST_P(ForcedSchedule, Lines) {
    check(6, {.ranks = {1}});
}

TEST_P(ForcedSchedule, Planes) {
    check(12, {.ranks = {2}, .steps = {2, 5, 7, 11}});
}

TEST_P(ForcedSchedule, Volumes) {
    check(4, {.ranks = {3}, .most_cells = 30000, .reaches = {0, 1, 1, 1}, .grids = {1}});
}

TEST_P(ForcedSchedule, TinyArrays) {
    // Fusing needs each axis to be longer than the reach of one step, but not than that of all of them.
    check(12, {.ranks = {1, 2, 2}, .most_cells = 60, .reaches = {0, 1, 1}, .grids = {1}});
}

TEST_P(ForcedSchedule, Phases) {
    check(6, {.ranks = {2}, .reaches = {0, 1, 1}, .grids = {1, 2, 3}, .phases = {2}, .terms = 3});
}

TEST_P(ForcedSchedule, NarrowAndCompositeCells) {
    check(8, {.ranks = {2},
              .most_cells = 8000,
              .reaches = {0, 1, 1},
              .scalars = all_scalars(),
              .composite_percent = 25,
              .grids = {1},
              .terms = 3});
}

TEST_P(ForcedSchedule, ThinPlanes) {
    const std::vector<Shape> shapes{{2, 900}, {5, 700}, {900, 2}, {900, 3}, {700, 5}};
    check(8, {.shapes = shapes, .grids = {1}, .terms = 3, .coordinate_percent = 50}, true);
    check(4,
          {.shapes = shapes,
           .reaches = {0, 1, 1},
           .scalars = all_scalars(),
           .composite_percent = 15,
           .phases = {1, 2},
           .terms = 2},
          true);
}

TEST(Schedules, ThinVolumes) {
    for_each_seed(6, [](Random& random) {
        const Site site = random_site(random, Squeeze::pages, Storages::buffers);
        return Trial(random, {.shapes = {{300, 4, 5}, {20, 60, 3}}}, site)
            .report_forced(random, Exchange::memory, true)
            .has_value();
    });
}

INSTANTIATE_TEST_SUITE_P(Exchange, ForcedSchedule,
                         testing::Values(Exchange::memory, Exchange::workgroup, Exchange::subgroup),
                         [](const auto& each) {
                             const std::string text = to_string(Schedule{.exchange = each.param});
                             return text.substr(0, text.find(','));
                         });

TEST(Schedules, FusePointwiseSteps) {
    for_each_seed(10, [](Random& random) {
        const Site site = any_site(random);
        const Trial trial(random, {.reaches = {0}, .scalars = all_scalars(), .phases = {1, 2}}, site);
        return trial.run(Schedule{.steps = random.between(2U, 5U)});
    });
}

TEST(Schedules, EveryCandidateCanRun) {
    for_each_seed(8, [](Random& random) {
        const Site site = any_site(random);
        const Trial trial(random, {.reaches = {1}, .grids = {1}, .steps = {13, 24}, .terms = 3}, site);
        const std::vector<Schedule> candidates = trial.schedules();
        for (int i = 0; i < 2 && !candidates.empty(); ++i) {
            const Schedule schedule = random.pick(candidates);
            EXPECT_TRUE(trial.run(schedule)) << to_string(schedule) << " was offered, then refused";
        }
        return !candidates.empty();
    });
}

TEST(Schedules, TuningTakesEachStepOnce) {
    for_each_seed(2, [](Random& random) {
        const Profile profile{
            .ranks = {2}, .reaches = {1}, .grids = {1}, .steps = {29}, .terms = 2, .coordinate_percent = 100};
        const Trial trial(random, profile, {random.pick({paged(32768), tiled()})});
        return trial.run({}, Tuning::now) && trial.run({}, Tuning::automatic);
    });
}

TEST(Schedules, AreReadAsTheyAreWritten) {
    for_each_seed(50, [](Random& random) {
        const Exchange exchange = random.pick({Exchange::memory, Exchange::workgroup, Exchange::subgroup});
        const Schedule schedule = random_schedule(random, exchange, random.percent(50));
        const std::string text = to_string(schedule);
        EXPECT_EQ(to_string(Schedule::parse(text)), text);
        EXPECT_EQ(Schedule::parse(text).steps, schedule.steps);
        return true;
    });
}

}  // namespace
}  // namespace widegrid::test
