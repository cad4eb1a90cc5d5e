// What threads may share: a device, a kernel, and an array of which each touches its own box.
#include <gtest/gtest.h>

#include <functional>
#include <future>

#include "support/devices.hpp"
#include "support/drift.hpp"

namespace widegrid::test {
namespace {

constexpr uint64_t thread_count = 4;

/// Gives each thread its number and its own draws. Rethrows what any of them throws.
void in_threads(const std::function<void(uint64_t, Random&)>& work) {
    std::vector<std::future<void>> threads;
    threads.reserve(thread_count);
    for (uint64_t number = 0; number < thread_count; ++number) {
        threads.push_back(std::async(std::launch::async, [&work, number] {
            Random random(number);
            work(number, random);
        }));
    }
    for (std::future<void>& thread : threads) thread.get();
}

class Threads : public testing::TestWithParam<Residence> {
protected:
    /// Under a budget the small array fits only if others move out, and the large one streams.
    static void check_calls(const Device& device, const Kernel& kernel, Random& random) {
        for (const Shape& shape : {Shape{61, 77}, Shape{131, 141}, Shape{61, 77}}) {
            const Grid grid = random_grid(random, shape, Scalar::u32);
            const Array u = upload(device, grid);
            kernel({{"u", u}}, {.steps = 2, .tuning = Tuning::never});
            EXPECT_TRUE(holds(u.clone(), drifted(grid, 2)));
        }
    }

    DeviceOptions options_ = GetParam() == Residence::device ? paged(16384) : budgeted(64, GetParam());
};

TEST_P(Threads, ShareADeviceAndAKernel) {
    const Device device = shared_device(options_);
    const Kernel kernel = drift_kernel(device);
    in_threads([&](uint64_t, Random& random) { check_calls(device, kernel, random); });
}

// The boxes meet inside words.
TEST_P(Threads, ShareAnArrayBoxByBox) {
    const Shape box{701, 37};
    Array array(shared_device(options_), {box[0], thread_count * box[1]}, Scalar::u8);
    EXPECT_EQ(array.plan().residence, GetParam());
    std::vector<Grid> last(thread_count, zero_grid(box, Scalar::u8));
    in_threads([&](uint64_t number, Random& random) {
        for (int turn = 0; turn < 5; ++turn) {
            last[number] = random_grid(random, box, Scalar::u8);
            write(array, {0, number * box[1]}, last[number]);
            EXPECT_TRUE(holds(array, {0, number * box[1]}, last[number]));
        }
    });
    for (uint64_t number = 0; number < thread_count; ++number)
        EXPECT_TRUE(holds(array, {0, number * box[1]}, last[number]));
}

TEST_P(Threads, RunTheirOwnDevicesSideBySide) {
    in_threads([&](uint64_t, Random& random) {
        const Device device = fresh_device(options_);
        check_calls(device, drift_kernel(device), random);
    });
}

INSTANTIATE_TEST_SUITE_P(On, Threads, testing::Values(Residence::device, Residence::host, Residence::disk),
                         residence_name);

}  // namespace
}  // namespace widegrid::test
