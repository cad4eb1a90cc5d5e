// Random kernel calls on split arrays, against the host's reference.
#include <gtest/gtest.h>

#include "runtime/team/team.hpp"
#include "support/devices.hpp"
#include "support/random_model.hpp"
#include "support/reference.hpp"
#include "team/ranks.hpp"

namespace widegrid::test {
namespace {

struct Seen {
    uint64_t exchanges = 0;
    uint64_t visits = 0;
};

Seen check(uint64_t count, const Profile& profile,
           const std::vector<DeviceOptions>& sites = {{}, paged(), tiled(64, 16)},
           const std::vector<uint32_t>& team_sizes = {2, 3, 3, 5}) {
    Seen seen;
    for_each_seed(count, [&](Random& random) {
        const Model model = random_model(random, profile);
        std::vector<Grid> before;
        for (const Operand& operand : model.operands) {
            if (operand.array == before.size())
                before.push_back(random_grid(random, model.shape, operand.type));
        }
        const std::vector<Grid> after = reference(model, before);
        SCOPED_TRACE(kernel_text(model));
        const uint32_t ranks = random.pick(team_sizes);
        on_ranks(ranks, random.pick(sites), [&](const Device& device, uint32_t rank) {
            std::vector<Array> arrays;
            arrays.reserve(before.size());
            for (const Grid& grid : before) arrays.push_back(upload(device, grid));
            RunOptions options = options_of(model);
            options.tuning = Tuning::never;
            const uint64_t earlier = runtime::team_of(device)->halos.exchanges;
            const RunReport report = Kernel(device, kernel_text(model))(arguments_of(model, arrays), options);
            EXPECT_EQ(report.steps, model.steps);
            for (size_t i = 0; i < arrays.size(); ++i) {
                EXPECT_TRUE(holds(arrays[i], after[i])) << "in g" << i << " of " << format_shape(model.shape)
                                                        << " after " << model.steps << " steps";
            }
            if (rank > 0) return;
            seen.exchanges = std::max(seen.exchanges, runtime::team_of(device)->halos.exchanges - earlier);
            seen.visits += report.traffic.visits;
        });
        return true;
    });
    return seen;
}

TEST(Split, Lines) {
    check(8, {.ranks = {1}, .most_cells = 3000, .reaches = {0, 1, 1, 2, 5}, .steps = {1, 2, 5, 20}});
}

TEST(Split, Planes) {
    EXPECT_GT(check(10, {.ranks = {2}, .most_cells = 6000, .reaches = {0, 1, 1, 1, 2}}).exchanges, 1);
}

TEST(Split, DeepHalos) {
    check(6, {.shapes = {{420, 9}, {400, 3, 5}}, .reaches = {1}, .grids = {1, 2}, .steps = {9, 17}});
}

TEST(Split, Volumes) {
    check(5, {.ranks = {3}, .most_cells = 4000});
}

TEST(Split, PointwiseAtAnyRank) {
    check(8, {.ranks = {1, 2, 4, 5}, .most_cells = 3000, .reaches = {0}, .coordinate_percent = 100});
}

TEST(Split, MoreRanksThanRows) {
    check(10, {.shapes = {{1, 9}, {2, 30}, {4, 5}, {3, 2, 4}, {20}, {37}}, .reaches = {1, 2, 3}}, {{}});
}

TEST(Split, ReachPastTheArray) {
    check(8, {.shapes = {{7, 9}, {40}}, .reaches = {0, 1, 9, 60}, .steps = {1, 2, 3}}, {{}});
}

TEST(Split, PhasesAndSeveralGrids) {
    check(8, {.most_cells = 3000, .grids = {2, 3}, .phases = {2, 3}, .steps = {1, 2, 5}, .terms = 3});
}

TEST(Split, NarrowAndCompositeCells) {
    check(6, {.most_cells = 2000, .scalars = all_scalars(), .composite_percent = 60, .steps = {1, 3}});
}

TEST(Split, OneArrayReadAndWritten) {
    check(4, {.most_cells = 3000, .phases = {1, 2}, .alias = true});
}

TEST(Split, RanksThatStream) {
    const Profile profile{.shapes = {{400, 150}, {60000}, {100, 24, 24}},
                          .reaches = {0, 1, 1, 2},
                          .grids = {1},
                          .steps = {1, 3, 20}};
    EXPECT_GT(check(8, profile, {budgeted(128), budgeted(128, Residence::disk)}, {2}).visits, 0);
}

}  // namespace
}  // namespace widegrid::test
