#include "widegrid/life.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "ops/sites.hpp"
#include "widegrid/error.hpp"

namespace widegrid::test {
namespace {

using Cells = std::vector<uint8_t>;
using Runs = std::vector<LifePattern::Run>;

Cells evolved(Cells cells, const Shape& shape, LifeRule rule, LifeEdges edges, uint64_t steps) {
    const auto rows = static_cast<int64_t>(shape[0]);
    const auto columns = static_cast<int64_t>(shape[1]);
    const auto at = [&](int64_t y, int64_t x) -> int {
        if (edges == LifeEdges::dead && (y < 0 || y >= rows || x < 0 || x >= columns)) return 0;
        return cells[((y + rows) % rows * columns) + ((x + columns) % columns)];
    };
    for (Cells next = cells; steps > 0; --steps, cells.swap(next)) {
        for (int64_t y = 0; y < rows; ++y) {
            for (int64_t x = 0; x < columns; ++x) {
                int neighbours = -at(y, x);
                for (int near = 0; near < 9; ++near) neighbours += at(y + (near / 3) - 1, x + (near % 3) - 1);
                next[(y * columns) + x] = ((at(y, x) != 0 ? rule.survival : rule.birth) >> neighbours) & 1;
            }
        }
    }
    return cells;
}

template <class Action>
std::string refusal(const Action& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

TEST(Life, FollowsAnyRuleAtAnyWidth) {
    for_each_seed(36, [](Random& random) {
        const Device device = random_device(random);
        const Shape shape{random.pick<uint64_t>({1, 2, 3, 17, 90}),
                          random.percent(50) ? random.pick<uint64_t>({1, 2, 31, 32, 33, 64, 128, 2304})
                                             : random.between<uint64_t>(3, 3000)};
        const LifeRule rule{random.word() % 512, random.word() % 512};
        const LifeEdges edges = random.pick({LifeEdges::wrap, LifeEdges::dead});
        Cells cells(cell_count(shape));
        // Every count of neighbours occurs where the density varies.
        for (size_t i = 0; i < cells.size(); ++i) cells[i] = random.percent(10 + (i / 7 % 3 * 40)) ? 1 : 0;
        Life life(Array::from(device, shape, cells), {rule, edges});
        for (const uint64_t steps : {uint64_t{1}, random.between<uint64_t>(0, 9)}) {
            life.step(steps);
            cells = evolved(cells, shape, rule, edges, steps);
        }
        EXPECT_TRUE(life.result().read<uint8_t>() == cells) << to_string(rule) << " " << format_shape(shape);
        EXPECT_EQ(life.population(), std::ranges::count(cells, 1));
        return true;
    });
}

TEST(Life, TheRPentominoSettles) {
    Life life(shared_device(), {640, 650}, LifePattern::parse("b2o$2o$bo!"));
    life.step(1103);
    EXPECT_EQ(life.population(), 116);
}

TEST(Life, AGliderCrossesTheCornerOfFourTiles) {
    // A texel holds up to 128 cells, so only the second grid is cut both ways.
    for (const Shape& shape : {Shape{300, 257}, Shape{300, 16501}}) {
        const auto glider = [&](uint64_t top, uint64_t left) {
            Cells cells(cell_count(shape));
            for (const uint64_t cell : {1, 5, 6, 7, 8})
                cells[((top + (cell / 3)) % shape[0] * shape[1]) + ((left + (cell % 3)) % shape[1])] = 1;
            return cells;
        };
        const Device device = shared_device(tiled(128));
        // Steps may page the grid anew, so a run shows where the corner will be.
        Life probe(device, shape, LifePattern{});
        probe.step(40);
        const Plan plan = probe.picture().array.plan();
        const uint64_t top = plan.page_shape[0] - 6;
        const uint64_t left = std::min(plan.page_shape[1] * 32, shape[1]) - 6;
        ASSERT_LT(plan.page_shape[0], shape[0]);
        Life life(Array::from(device, shape, glider(top, left)));
        life.step(40);
        EXPECT_TRUE(life.result().read<uint8_t>() == glider(top + 10, left + 10));
    }
}

TEST(Life, PatternsAreCentred) {
    const LifePattern pattern = LifePattern::parse("x = 72, y = 3, rule = 23/36\no$2b70o!");
    const Life life(shared_device(), {6, 135}, pattern);
    Cells cells(life.size());
    cells[135 + 31] = 1;
    std::fill_n(&cells[(2 * 135) + 33], 70, 1);
    EXPECT_EQ(life.result().read<uint8_t>(), cells);
    EXPECT_EQ(to_string(life.rule()), "B36/S23");
    EXPECT_EQ(Life(shared_device(), {3, 72}, pattern, {.rule = LifeRule{}}).rule(), LifeRule{});
    EXPECT_EQ(life.picture().style.columns, 135);
}

TEST(Life, SoupsHaveTheirDensityOnAnyDevice) {
    const Shape shape{200, 1001};
    for (const double density : {0.0, 0.001, 0.3, 0.5, 1.0}) {
        const Life life(shared_device(), shape, LifeSoup{density, 7});
        EXPECT_NEAR(static_cast<double>(life.population()), density * 200200,
                    4 * std::sqrt(200200 * density * (1 - density)));
    }
    const auto soup = [&](const DeviceOptions& options, uint64_t seed) {
        return Life(shared_device(options), shape, LifeSoup{0.375, seed}).result().read<uint8_t>();
    };
    EXPECT_TRUE(soup({}, 1) == soup(tiled(64), 1));
    EXPECT_FALSE(soup({}, 1) == soup({}, 2));
}

TEST(Life, RefusesWhatCannotRun) {
    const Device device = shared_device();
    for (const Shape& shape : {Shape{5}, Shape{0, 5}, Shape{2, 2, 2}, Shape{1, uint64_t{1} << 32}})
        EXPECT_THROW(Life(device, shape, LifeSoup{}), InputError);
    EXPECT_THROW(Life(device, {4, 4}, LifeSoup{1.5}), InputError);
    EXPECT_THROW(Life(device, {4, 4}, LifeSoup{}, {.rule = LifeRule{512, 0}}), InputError);
    EXPECT_THROW(Life(device, {4, 4}, LifePattern{2, 2, {{1, 1, 2}}}), InputError);
    EXPECT_EQ(refusal([&] { Life(device, {4, 4}, LifePattern::parse("4000000000o!")); }),
              "the pattern is 1x4000000000 cells (rows x columns), larger than the grid's shape 4x4");
}

TEST(LifeRule, ReadsEverySpelling) {
    for (const char* text : {"B3/S23", "b3/s23", "b3s23", "S23/B3", "23/3", " B3 / S32 ", "Life"})
        EXPECT_EQ(LifeRule::parse(text), LifeRule{}) << text;
    EXPECT_EQ(to_string(LifeRule::parse("/2")), "B2/S");
    EXPECT_EQ(to_string(LifeRule::parse("b08/s")), "B08/S");
    for (const char* text : {"", "23", "B3", "B9/S2", "B3/23", "B2a/S12", "B3/S23H", "23/3/4", "B3/S23:T9,9"})
        EXPECT_THROW(LifeRule::parse(text), InputError) << text;
}

TEST(LifePattern, ReadsFilesAsPeopleSaveThem) {
    for (const char* text : {
             "#N Glider\n#C x = 9!\nx = 3, y = 3, rule = B3/S23\nbob$2bo$3o!\nfound in 1969\n",
             "\xef\xbb\xbfx=3,y=3\r\n\r\nbo$2\r\nbo$ 3o\r\n",
             "X = 0 Y = 0\rBO$2BO$3O!",
             "x = 3, y = 3\n.A$2.A$3A!",
             "bo$2bo$3o",
             "!Name: Glider\r\n!\r\n\r\n.O\r\n..O \r\nOOO\r\n\r\n",
             ".*.\n..*\n***",
         }) {
        const LifePattern pattern = LifePattern::parse(text);
        EXPECT_EQ(pattern.runs, (Runs{{0, 1, 1}, {1, 2, 1}, {2, 0, 3}})) << text;
        EXPECT_EQ((Shape{pattern.rows, pattern.columns}), (Shape{3, 3})) << text;
    }
    EXPECT_EQ(LifePattern::parse("o1\n2$o!").runs, (Runs{{0, 0, 1}, {12, 0, 1}}));
    EXPECT_EQ(LifePattern::parse("O\n\nO").runs, (Runs{{0, 0, 1}, {2, 0, 1}}));
    EXPECT_EQ(LifePattern::parse("#r 23/36\nx = 1, y = 1\no!").rule, "23/36");
}

TEST(LifePattern, NamesTheLineOfAMistake) {
    const auto message = [](const char* text) { return refusal([&] { LifePattern::parse(text, "p"); }); };
    EXPECT_EQ(message("#C only\n"), "p holds no pattern");
    EXPECT_EQ(message("x = 1, y = 1\n99999999999999999999999o!"),
              "p:2: a pattern has at most 4294967295 cells a side");
    EXPECT_EQ(message("x = 99999999999999999999999, y = 1"),
              "p:1: a pattern has at most 4294967295 cells a side");
    EXPECT_EQ(message("x = -1, y = 1"), "p:1: \"-1\" is not a number of cells");
    EXPECT_EQ(message("x = 2, y = 1\nBA!"),
              "p:2: 'B' is not a cell of a two-state RLE pattern: 'b', 'o' or '$'");
    EXPECT_EQ(message("2o$3"), "p:1: the pattern ends in the middle of a run");
    EXPECT_EQ(message(".O\n.?"), "p:2: '?' is not a cell of a plaintext pattern: '.' or 'O'");
    EXPECT_EQ(message("#Life 1.06\n0 0"), "p:1: only RLE and plaintext are read; save the pattern as RLE");
}

}  // namespace
}  // namespace widegrid::test
