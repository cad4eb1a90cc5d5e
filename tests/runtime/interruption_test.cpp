// Calls that are watched, cancelled, or cut short by the loss of their device.
#include <gmock/gmock.h>

#include <algorithm>

#include "support/devices.hpp"
#include "support/drift.hpp"
#include "widegrid/error.hpp"
#include "widegrid/webgpu.hpp"

namespace widegrid::test {
namespace {

class Interruption : public testing::TestWithParam<Residence> {
protected:
    /// Many steps, during which `act` is called at each report from the first that shows any work done.
    void run(const std::function<void()>& act) const {
        kernel_({{"u", u_}}, {.steps = 60, .tuning = Tuning::never, .progress = [&](double done) {
                                  if (done > 0 && done < 1) act();
                              }});
    }

    void lose_the_device() const { wgpuDeviceDestroy(handle_of(device_)); }

    Device device_ = fresh_device(GetParam() == Residence::device ? paged(32768) : budgeted(64, GetParam()));
    Kernel kernel_ = drift_kernel(device_);
    Random random_{1};
    Grid grid_ = random_grid(random_, {151, 163}, Scalar::u32);
    Array u_ = upload(device_, grid_);
};

TEST_P(Interruption, ProgressRisesToOne) {
    std::vector<double> fractions;
    const RunReport report =
        kernel_({{"u", u_}}, {.steps = 20, .progress = [&](double done) { fractions.push_back(done); }});
    EXPECT_EQ(report.traffic.visits == 0, GetParam() == Residence::device);
    ASSERT_GT(fractions.size(), 1U);
    EXPECT_TRUE(std::ranges::is_sorted(fractions));
    EXPECT_GE(fractions.front(), 0);
    EXPECT_LT(fractions.front(), 1);
    EXPECT_EQ(fractions.back(), 1);
    EXPECT_TRUE(holds(u_, drifted(grid_, 20)));
}

TEST_P(Interruption, CancellingLeavesEverythingUsable) {
    int throws = 0;
    EXPECT_THROW(run([&] {
                     ++throws;
                     throw Cancelled();
                 }),
                 Cancelled);
    EXPECT_EQ(throws, 1);
    write(u_, {0, 0}, grid_);
    kernel_({{"u", u_}}, {.steps = 2});
    EXPECT_TRUE(holds(u_, drifted(grid_, 2)));
    u_ = Array(device_, {0}, Scalar::u32);
    EXPECT_EQ(device_.stats().bytes_in_use, 0U);
    EXPECT_EQ(device_.stats().host_bytes, 0U);
}

TEST_P(Interruption, ALostDeviceFailsEveryLaterCallAndRead) {
    const Array small = Array::from(device_, {3}, std::vector{1, 2, 3});
    kernel_({{"u", u_}});
    device_.sync();
    lose_the_device();
    for (int turn = 0; turn < 2; ++turn) {
        EXPECT_THROW((void)small.read<int32_t>(), DeviceLost);
        EXPECT_THROW(kernel_({{"u", u_}}), DeviceLost);
        EXPECT_THROW(device_.sync(), DeviceLost);
    }
    if (GetParam() != Residence::device) {
        EXPECT_TRUE(holds(u_, drifted(grid_, 1)));
    }
}

TEST_P(Interruption, ALossDuringACallGivesNoResult) {
    const auto run_and_read = [&] {
        run([&] { lose_the_device(); });
        return u_.read<uint32_t>();
    };
    EXPECT_THROW(run_and_read(), DeviceLost);
}

INSTANTIATE_TEST_SUITE_P(On, Interruption,
                         testing::Values(Residence::device, Residence::host, Residence::disk),
                         residence_name);

}  // namespace
}  // namespace widegrid::test
