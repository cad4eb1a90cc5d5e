// Stopping a solver on its residual.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "support/devices.hpp"
#include "support/drift.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* jacobi = R"(
@kernel fn relax(@boundary(constant, 1) u: inout<f32>, res: accum<f32>) {
    u = (u[-1, 0] + u[1, 0] + u[0, -1] + u[0, 1]) / 4.0;
    res.max(0, abs(u - u[0, 0]));
})";

/// A counter whose residual after a step is that step's iteration(), once for each of its 10 cells.
class Clock : public testing::Test {
protected:
    RunReport run(const char* condition, RunOptions options) {
        options.until = Until::parse(condition);
        return kernel_({{"u", u_}, {"res", res_}}, options);
    }

    Device device_ = shared_device();
    Kernel kernel_{
        device_, "@kernel fn tick(u: inout<i32>, res: accum<i32>) { u += 1; res.add(0, i32(iteration())); }"};
    Array u_{device_, {10}, Scalar::i32};
    Array res_ = Array::from(device_, {1}, std::vector{12345});
};

TEST(Until, JacobiStopsAtTheFirstCheckBelowTheThreshold) {
    constexpr uint64_t every = 25;
    constexpr float threshold = 1e-4F;
    for (const DeviceOptions& limits : {paged(4096, LimitSet::defaults), tiled()}) {
        SCOPED_TRACE(describe(limits));
        const Device device = shared_device(limits);
        const Kernel kernel(device, jacobi);
        const Shape shape{70, 15};
        const Array u(device, shape, Scalar::f32);
        const Array res(device, {1}, Scalar::f32);
        const RunReport report = kernel(
            {{"u", u}, {"res", res}},
            {.steps = 10000, .until = Until::parse("res<1e-4"), .every = every, .tuning = Tuning::never});
        ASSERT_TRUE(report.converged);
        EXPECT_EQ(report.steps % every, 0U);
        EXPECT_EQ(res.read<float>().front(), report.residual);
        EXPECT_THAT(u.read<float>(), testing::Each(testing::FloatNear(1, 0.02F)));

        const Array plain(device, shape, Scalar::f32);
        const auto residual_after = [&](uint64_t steps) {
            kernel({{"u", plain}, {"res", res}}, {.steps = steps - 1, .tuning = Tuning::never});
            const Array last(device, {1}, Scalar::f32);
            kernel({{"u", plain}, {"res", last}}, {.tuning = Tuning::never});
            return last.read<float>().front();
        };
        EXPECT_GE(residual_after(report.steps - every), threshold);
        EXPECT_NEAR(residual_after(every), report.residual, 1e-6);
        EXPECT_LT(report.residual, threshold);
        EXPECT_THAT(u.read<float>(), testing::Pointwise(testing::FloatNear(1e-5F), plain.read<float>()));
    }
}

TEST_F(Clock, TheAccumHoldsTheLastStepAlone) {
    const RunReport report = run("res >= 1100", {.steps = 1000, .first_step = 100, .every = 4});
    EXPECT_TRUE(report.converged);
    EXPECT_EQ(report.steps, 12U);
    EXPECT_EQ(report.residual, 1110);
    EXPECT_EQ(u_.read<int32_t>(), std::vector(10, 12));
}

TEST_F(Clock, StepsAreTheCap) {
    std::vector<double> fractions;
    const RunReport report =
        run("res<0", {.steps = 10, .every = 4, .progress = [&](double done) { fractions.push_back(done); }});
    EXPECT_FALSE(report.converged);
    EXPECT_EQ(report.steps, 10U);
    EXPECT_EQ(report.residual, 90);
    EXPECT_EQ(u_.read<int32_t>(), std::vector(10, 10));
    ASSERT_FALSE(fractions.empty());
    EXPECT_TRUE(std::ranges::is_sorted(fractions));
    EXPECT_EQ(fractions.back(), 1);
}

TEST_F(Clock, EachSignHasItsMeaning) {
    // The residuals are 0, 10, 20 and so on. A run of 5 steps never met its condition.
    const std::vector<std::pair<const char*, uint64_t>> cases{{"res<0", 5},   {"res<=0", 1},  {"res>20", 4},
                                                              {"res>=20", 3}, {"res==10", 2}, {"res==11", 5},
                                                              {"res!=0", 2}};
    for (const auto& [condition, steps] : cases) {
        EXPECT_EQ(run(condition, {.steps = 5, .every = 1}).steps, steps) << condition;
    }
}

TEST_F(Clock, MistakesAreNamedAndChangeNothing) {
    const auto expect_refusal = [&](const char* condition, const char* words, uint64_t every = 2) {
        EXPECT_THAT(([&] { run(condition, {.steps = 4, .every = every}); }),
                    ThrowsMessage<InputError>(HasSubstr(words)))
            << condition;
    };
    for (const char* text : {"", "res", "res<", "<1", "res=1", "res<1x", "res<<1", "1e-6>res"})
        expect_refusal(text, "not a condition");
    expect_refusal("rest<1", "'rest'");
    expect_refusal("u<1", "'u'");
    expect_refusal("res<1", "every", 0);
    res_ = Array(device_, {2}, Scalar::i32);
    expect_refusal("res<1", "one cell");
    EXPECT_EQ(u_.read<int32_t>(), std::vector(10, 0));
}

TEST(Until, AStreamedResidualCoversEverySlabOfOneStep) {
    const Device device = shared_device(budgeted(64));
    Random random(1);
    const Grid grid = random_grid(random, {151, 163}, Scalar::u32);
    const Array u = upload(device, grid);
    const Kernel kernel(
        device, fmt::format("@kernel fn f(u: inout<u32>, res: accum<u32>) {{ {} res.add(0, iteration()); }}",
                            drift_statement));
    const RunReport report =
        kernel({{"u", u}, {"res", Array(device, {1}, Scalar::u32)}},
               {.steps = 100, .until = Until::parse(fmt::format("res>{}", 9 * u.size())), .every = 4});
    EXPECT_TRUE(report.converged);
    EXPECT_EQ(report.steps, 12U);
    EXPECT_EQ(report.residual, static_cast<double>(11 * u.size()));
    EXPECT_GT(report.traffic.visits, 0U);
    EXPECT_TRUE(holds(u, drifted(grid, 12)));
}

TEST(Until, ANanEndsTheRunUnconverged) {
    const Device device = shared_device();
    const Kernel kernel(device, jacobi);
    for (const char* condition : {"res<1e-4", "res!=0"}) {
        Array u(device, {9, 9}, Scalar::f32);
        u.write({{4, 4}, {1, 1}}, std::vector{std::nanf("")});
        const RunReport report = kernel({{"u", u}, {"res", Array(device, {1}, Scalar::f32)}},
                                        {.steps = 1000, .until = Until::parse(condition), .every = 3});
        EXPECT_FALSE(report.converged);
        EXPECT_EQ(report.steps, 3U);
        EXPECT_TRUE(std::isnan(report.residual));
    }
}

TEST(Until, NeedsNoCap) {
    const Device device = shared_device();
    const RunReport report =
        Kernel(device, "@kernel fn f(u: inout<f32>, res: accum<f32>) { u += 1; res.max(0, 300 - u); }")(
            {{"u", Array(device, {2}, Scalar::f32)}, {"res", Array(device, {1}, Scalar::f32)}},
            {.until = Until::parse("res<1")});
    EXPECT_TRUE(report.converged);
    EXPECT_EQ(report.steps, 300);
}

TEST(Until, AResidualThatTheKernelReadsIsKeptBetweenChecks) {
    const Device device = shared_device();
    const Array u(device, {2}, Scalar::u32);
    Kernel(device, R"(
@kernel fn count(u: in<u32>, res: accum<u32>) { res.add(0, 1u); }
@kernel fn record(u: inout<u32>, res: table<u32>) { u = 10u * u + res[0]; })")(
        {{"u", u}, {"res", Array(device, {1}, Scalar::u32)}},
        {.steps = 9, .until = Until::parse("res==2"), .every = 3});
    EXPECT_EQ(u.read<uint32_t>(), std::vector(2, 242U));
}

}  // namespace
}  // namespace widegrid::test
