// Random kernel calls on arrays several times the size of the device's memory, against the host's reference.
#include <gtest/gtest.h>

#include <array>
#include <cstdlib>

#include "support/trial.hpp"

namespace widegrid::test {
namespace {

const std::vector<Shape> lines{{30000}};
const std::vector<Shape> planes{{170, 170}, {1200, 24}, {7, 4000}};
const std::vector<Shape> volumes{{36, 36, 36}, {500, 9, 10}, {6, 700, 11}, {5, 6, 1500}};

class Streamed : public testing::Test {
protected:
    /// How a test's calls are drawn and run.
    struct Setting {
        uint64_t kibibytes = 64;
        Squeeze squeeze = Squeeze::none;
        std::vector<Storages> storages{Storages::buffers};
        std::optional<Exchange> forced{};
    };

    void check(uint64_t count, const Profile& profile) { check(count, profile, Setting()); }

    void check(uint64_t count, const Profile& profile, const Setting& setting) {
        for_each_seed(count, [&](Random& random) {
            Site site = random_site(random, setting.squeeze, random.pick(setting.storages));
            if (setting.forced == Exchange::subgroup) site.options.limits = LimitSet::native;
            site.options =
                budgeted(setting.kibibytes, random.pick({Residence::host, Residence::disk}), site.options);
            const Trial trial(random, profile, site);
            const auto report =
                setting.forced ? trial.report_forced(random, *setting.forced) : trial.report();
            EXPECT_LE(shared_device(site.options).stats().peak_bytes, site.options.memory);
            if (report) tally(trial.shape(), *report);
            return report.has_value();
        });
    }

    /// Whether the draws are the usual ones, which are known to reach what each test is about.
    static bool all_drawn() {
        return !HasFailure() && std::getenv("WIDEGRID_TEST_SEED") == nullptr &&
               std::getenv("WIDEGRID_TEST_SCALE") == nullptr;
    }

    void expect_cuts_along(size_t axes) const {
        for (size_t axis = 0; all_drawn() && axis < axes; ++axis)
            EXPECT_GT(cuts_.at(axis), 0U) << "no slab was cut along axis " << axis;
    }

    void expect_deep_visits() const {
        EXPECT_TRUE(!all_drawn() || deep_ > 0) << "no visit took several steps";
    }
    void expect_return_visits() const {
        EXPECT_TRUE(!all_drawn() || returns_ > 0) << "no slab was visited twice";
    }

    void TearDown() override {
        EXPECT_TRUE(!all_drawn() || 3 * streamed_ >= 2 * calls_)
            << streamed_ << " of " << calls_ << " calls streamed";
    }

private:
    void tally(const Shape& shape, const RunReport& report) {
        const Traffic& traffic = report.traffic;
        ++calls_;
        if (traffic.visits == 0 || traffic.slabs < 2) return;
        ++streamed_;
        deep_ += traffic.steps_per_visit > 1 ? 1 : 0;
        returns_ += traffic.visits > 1 ? 1 : 0;
        if (shape.size() > cuts_.size()) return;
        for (size_t axis = 0; axis < shape.size(); ++axis)
            cuts_.at(axis) += traffic.slab.at(axis) < shape[axis] ? 1 : 0;
    }

    uint64_t calls_ = 0;
    uint64_t streamed_ = 0;
    uint64_t deep_ = 0;
    uint64_t returns_ = 0;
    std::array<uint64_t, 3> cuts_{};
};

TEST_F(Streamed, PointwiseAtAnyRank) {
    check(10, {.shapes = {{30000}, {170, 170}, {2, 15000}, {31, 31, 31}, {9, 11, 13, 23}, {3, 5, 7, 11, 26}},
               .reaches = {0},
               .grids = {1, 2, 3},
               .coordinate_percent = 80});
    expect_deep_visits();
}

TEST_F(Streamed, Lines) {
    check(6, {.shapes = lines, .reaches = {0, 1, 1, 2, 5, 200}, .coordinate_percent = 50});
    expect_cuts_along(1);
    expect_deep_visits();
}

TEST_F(Streamed, Planes) {
    check(14, {.shapes = planes, .reaches = {0, 1, 1, 1, 2, 3}, .coordinate_percent = 50});
    expect_cuts_along(2);
    expect_deep_visits();
}

TEST_F(Streamed, Volumes) {
    check(8,
          {.shapes = volumes, .reaches = {0, 1, 1}, .steps = {1, 2, 3}, .terms = 3, .coordinate_percent = 50},
          {.kibibytes = 128});
    expect_cuts_along(3);
}

TEST_F(Streamed, ManySteps) {
    check(3, {.shapes = {{130, 130}},
              .reaches = {1},
              .grids = {1},
              .steps = {25, 37},
              .terms = 2,
              .coordinate_percent = 100});
    expect_deep_visits();
    expect_return_visits();
}

TEST_F(Streamed, ReachPastAShortAxis) {
    check(4, {.shapes = {{3, 9000}, {9000, 3}}, .reaches = {1, 4, 7}, .grids = {1}, .steps = {1, 2, 3}});
}

TEST_F(Streamed, MixedScalars) {
    check(6, {.shapes = {{50000}, {220, 220}},
              .scalars = all_scalars(),
              .grids = {1, 2, 3},
              .steps = {1, 2, 3},
              .terms = 2});
}

TEST_F(Streamed, CompositeCells) {
    check(4,
          {.shapes = {{15000}, {120, 120}},
           .reaches = {0, 1, 1},
           .scalars = all_scalars(),
           .composite_percent = 100,
           .steps = {1, 2, 3}},
          {.kibibytes = 128});
}

TEST_F(Streamed, Phases) {
    check(7,
          {.shapes = planes,
           .reaches = {0, 1, 1},
           .grids = {1, 2, 3},
           .phases = {2, 2, 3},
           .steps = {1, 2, 5},
           .terms = 2},
          {.kibibytes = 128});
    expect_deep_visits();
}

TEST_F(Streamed, OneArrayReadAndWritten) {
    check(4, {.shapes = planes, .phases = {1, 1, 2}, .steps = {1, 2, 3}, .alias = true});
}

TEST_F(Streamed, Textures) {
    check(8,
          {.shapes = {{40000}, {200, 200}, {7, 6000}, {36, 36, 36}},
           .reaches = {0, 1, 1},
           .steps = {1, 2, 5},
           .terms = 3},
          {.kibibytes = 192, .squeeze = Squeeze::pages, .storages = {Storages::textures, Storages::mixed}});
    expect_deep_visits();
}

TEST_F(Streamed, LoweredLimits) {
    check(6, {.shapes = planes, .grids = {1, 2, 3}, .steps = {1, 2, 5}, .terms = 3},
          {.kibibytes = 128, .squeeze = Squeeze::all});
}

TEST_F(Streamed, FusedThroughWorkgroupMemory) {
    check(5,
          {.shapes = {{30000}, {170, 170}, {170, 170}},
           .reaches = {0, 1, 1},
           .grids = {1},
           .steps = {5, 11},
           .terms = 3},
          {.forced = Exchange::workgroup});
    expect_deep_visits();
}

TEST_F(Streamed, FusedThroughSubgroups) {
    if (!shared_device().features().subgroups) GTEST_SKIP() << "this adapter has no subgroups";
    check(4, {.shapes = {{170, 170}}, .reaches = {0, 1, 1}, .grids = {1}, .steps = {5, 11}, .terms = 3},
          {.forced = Exchange::subgroup});
    expect_deep_visits();
}

}  // namespace
}  // namespace widegrid::test
