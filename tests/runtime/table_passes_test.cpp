// Tables that one dispatch does not serve: those off the device, and those read in sweeps.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <functional>

#include "support/devices.hpp"
#include "support/grid.hpp"
#include "support/reference.hpp"

namespace widegrid::test {
namespace {

struct Way {
    std::string name;
    DeviceOptions options;
    uint64_t table = 0;  ///< Cells.
    Shape shape;
    uint32_t sweeps = 1;
    bool streams = false;  ///< Whether the grid does.
};

void PrintTo(const Way& way, std::ostream* out) {  // NOLINT(readability-identifier-naming)
    *out << way.name;
}

class TablePasses : public testing::TestWithParam<Way> {
protected:
    /// Runs two steps of `body` on `u`. `next` gives a cell's new value from its own and the one below it.
    void check(const std::string& body, const std::function<uint32_t(uint32_t, uint32_t)>& next) {
        const Way& way = GetParam();
        const Device device = shared_device(way.options);
        Grid grid = random_grid(random_, way.shape, Scalar::u32);
        const Array u = upload(device, grid);
        const Array table = upload(device, table_);
        RunOptions options{.steps = 2, .tuning = Tuning::never};
        if (way.sweeps > 1) options.schedule = Schedule{.width = 1, .sweeps = way.sweeps};
        const Kernel kernel(
            device, fmt::format("@kernel fn f(@boundary(wrap) t: table<u32>, u: inout<u32>) {{ {} }}", body));
        const RunReport report = kernel({{"t", table}, {"u", u}}, options);
        EXPECT_EQ(report.schedule.sweeps, way.sweeps);
        EXPECT_TRUE(!way.streams || report.traffic.slabs > 1);

        Codes& cells = grid.leaves[0];
        for (uint64_t step = 0; step < options.step_count(); ++step) {
            const Codes below = neighbours(cells, grid.shape, {1, 0}, {Mode::reflect});
            for (size_t i = 0; i < cells.size(); ++i)
                cells[i] = next(static_cast<uint32_t>(cells[i]), static_cast<uint32_t>(below[i]));
        }
        EXPECT_TRUE(holds(u, grid));
        EXPECT_TRUE(holds(table, table_));
        EXPECT_TRUE(way.options.memory == 0 || device.stats().peak_bytes <= way.options.memory);
    }

    [[nodiscard]] uint32_t t(uint32_t at) const {
        return static_cast<uint32_t>(table_.leaves[0][at % GetParam().table]);
    }

private:
    Random random_{1};
    Grid table_ = random_grid(random_, {GetParam().table}, Scalar::u32);
};

TEST_P(TablePasses, UpdateEachCellOnce) {
    check("u += t[u];", [&](uint32_t u, uint32_t) { return u + t(u); });
}

TEST_P(TablePasses, FollowDependentReads) {
    check("u = t[t[t[u]]];", [&](uint32_t u, uint32_t) { return t(t(t(u))); });
}

TEST_P(TablePasses, StoreCellsThatReadNothing) {
    check("if u % 3u == 0u { u += t[u]; } else { u += 7u; }",
          [&](uint32_t u, uint32_t) { return u + (u % 3 == 0 ? t(u) : 7); });
}

TEST_P(TablePasses, RunLoopsOfReads) {
    check(
        "let n = t[u] % 4u; var sum = 1u; "
        "for (var i = 0u; i < 3u; i++) { if i < n { sum = 3u * sum + t[u + 977u * i]; } } u = sum;",
        [&](uint32_t u, uint32_t) {
            uint32_t sum = 1;
            for (uint32_t i = 0; i < t(u) % 4; ++i) sum = (3 * sum) + t(u + (977 * i));
            return sum;
        });
}

TEST_P(TablePasses, ServeAStencil) {
    check("u += t[u[1, 0]];", [&](uint32_t u, uint32_t below) { return u + t(below); });
}

INSTANTIATE_TEST_SUITE_P(
    Of, TablePasses,
    testing::Values(Way{"a_small_table", budgeted(64), 1001, {151, 163}, 1, true},
                    Way{"a_large_table", budgeted(64), 30001, {23, 31}},
                    Way{"a_large_table_and_grid", budgeted(128, Residence::disk), 40001, {181, 191}, 1, true},
                    Way{"two_sweeps", paged(4096), 4500, {45, 67}, 2},
                    Way{"a_sweep_a_page", paged(4096, LimitSet::defaults), 2500, {45, 67}, 3}),
    [](const auto& each) { return each.param.name; });

// Pages that have not come yet read as zeros, on which this loop would never end.
TEST(TableOffTheDevice, EndsLoopsThatZerosWouldKeepGoing) {
    const Device device = shared_device(budgeted(64));
    const Array t = Array::from(device, {30000}, std::vector<uint32_t>(30000, 3));
    for (const char* source :
         {"@kernel fn f(t: table<u32>, u: inout<u32>) { while u < 9u { u += t[u * 3000u]; } }",
          "fn walk(t: table<u32>, start: u32) -> u32 { var u = start; loop { if u >= 9u { return u; } u += "
          "t[u * 3000u]; } }"
          "@kernel fn f(t: table<u32>, u: inout<u32>) { u = walk(t, u); }"}) {
        const Array u = Array::from(device, {2}, std::vector{1U, 2U});
        Kernel(device, source)({{"t", t}, {"u", u}});
        EXPECT_EQ(u.read<uint32_t>(), (std::vector{10U, 11U})) << source;
        EXPECT_NE(t.plan().residence, Residence::device);
    }
}

}  // namespace
}  // namespace widegrid::test
