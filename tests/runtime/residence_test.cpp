// Where arrays go when the device is full, and what moves.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>

#include "support/devices.hpp"
#include "support/drift.hpp"
#include "support/host_program.hpp"
#include "widegrid/error.hpp"

namespace widegrid::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

const Shape large{201, 213};

class Overflow : public testing::TestWithParam<Residence> {
protected:
    DeviceOptions options_ = budgeted(128, GetParam());
    Random random_{1};
};

TEST_P(Overflow, ArraysTakeTurnsOnTheDevice) {
    const Device device = fresh_device(options_);
    const Kernel kernel = drift_kernel(device);
    std::vector<std::pair<Array, Grid>> arrays;
    for (int i = 0; i < 6; ++i) {
        const Grid grid = random_grid(random_, {80, 96}, Scalar::u32);
        arrays.emplace_back(upload(device, grid), grid);
    }
    ASSERT_EQ(arrays.front().first.plan().residence, Residence::device);
    for (int turn = 0; turn < 2; ++turn) {
        for (auto& [u, grid] : arrays) {
            EXPECT_EQ(kernel({{"u", u}}).traffic.visits, 0U);
            EXPECT_EQ(u.plan().residence, Residence::device);
            grid = drifted(grid, 1);
        }
        EXPECT_EQ(arrays.front().first.plan().residence, GetParam());
    }
    for (const auto& [u, grid] : arrays) EXPECT_TRUE(holds(u, grid));
    EXPECT_LE(device.stats().peak_bytes, options_.memory);
}

TEST_P(Overflow, AStreamedCallMovesOthersOutAndLeaksNothing) {
    const Device device = fresh_device(options_);
    const Kernel kernel = drift_kernel(device);
    for (const Storage storage : {Storage::buffer, Storage::texture}) {
        const Grid other = random_grid(random_, {300, 301}, Scalar::u8);
        const Array bystander = upload(device, other, storage);
        const Grid grid = random_grid(random_, large, Scalar::u32);
        const Array u = upload(device, grid);
        EXPECT_GT(kernel({{"u", u}}, {.steps = 3}).traffic.slabs, 1U);
        EXPECT_EQ(bystander.plan().residence, GetParam());
        EXPECT_TRUE(holds(u, drifted(grid, 3)));
        EXPECT_TRUE(holds(bystander, other));
    }
    EXPECT_LE(device.stats().peak_bytes, options_.memory);
    EXPECT_EQ(device.stats().bytes_in_use, 0U);
    EXPECT_EQ(device.stats().host_bytes, 0U);
}

TEST_P(Overflow, TrafficIsKnownBeforeTheCall) {
    const Device device = fresh_device(options_);
    const Kernel kernel = drift_kernel(device);
    EXPECT_EQ(kernel.traffic({50, 50}).visits, 0U);
    for (const uint64_t steps : {1, 40}) {
        const Traffic planned = kernel.traffic(large, {}, {.steps = steps});
        const Array u(device, large, Scalar::u32);
        const Traffic moved = kernel({{"u", u}}, {.steps = steps}).traffic;
        EXPECT_EQ(planned.slab, moved.slab);
        EXPECT_EQ(planned.slabs, moved.slabs);
        EXPECT_EQ(planned.steps_per_visit, moved.steps_per_visit);
        EXPECT_EQ(planned.visits, moved.visits);
        EXPECT_EQ(planned.bytes_up, moved.bytes_up);
        EXPECT_EQ(planned.bytes_down, moved.bytes_down);
        EXPECT_GE(moved.visits * moved.steps_per_visit, steps);
        EXPECT_EQ(moved.bytes_down, moved.visits * 4 * u.size());
        EXPECT_GT(moved.bytes_up, moved.bytes_down);
    }
}

TEST_P(Overflow, AWrappedBufferReceivesTheResult) {
    const HostProgram host(HostProgram::Owner::program, options_);
    const Grid grid = random_grid(random_, large, Scalar::u32);
    const auto buffer = host.buffer(pack(grid));
    const Array u = wrap(host.device(), buffer.get(), large, Scalar::u32);
    drift_kernel(host.device())({{"u", u}}, {.steps = 3});
    Grid right = drifted(grid, 3);
    EXPECT_TRUE(host.read(buffer.get()) == pack(right));

    const Array a = upload(host.device(), grid);
    const Kernel add(host.device(), "@kernel fn add(a: in<u32>, u: inout<u32>) { u += a; }");
    EXPECT_GT(add({{"a", a}, {"u", u}}).traffic.visits, 0U);
    for (size_t i = 0; i < u.size(); ++i)
        right.leaves[0][i] = (right.leaves[0][i] + grid.leaves[0][i]) & UINT32_MAX;
    EXPECT_TRUE(host.read(buffer.get()) == pack(right));
    EXPECT_TRUE(holds(u, right));
}

INSTANTIATE_TEST_SUITE_P(To, Overflow, testing::Values(Residence::host, Residence::disk), residence_name);

class Scratch : public testing::Test {
protected:
    void SetUp() override { fs::create_directory(folder_); }
    void TearDown() override { fs::remove_all(folder_); }

    [[nodiscard]] Device open(uint64_t host_memory) const {
        return fresh_device({.memory = 128 << 10, .host_memory = host_memory, .scratch = folder_});
    }

    fs::path folder_ = fs::path(testing::TempDir()) / fmt::format("widegrid-scratch-{}", getpid());
    Random random_{1};
    Grid grid_ = random_grid(random_, large, Scalar::u32);
};

// A file with no name cannot outlive its process, however that ends.
TEST_F(Scratch, NeverShowsAFile) {
    {
        const Array u = upload(open(0), grid_);
        EXPECT_EQ(u.plan().residence, Residence::disk);
        int reports = 0;
        drift_kernel(u.device())({{"u", u}}, {.steps = 2, .progress = [&](double) {
                                                  ++reports;
                                                  EXPECT_TRUE(fs::is_empty(folder_));
                                              }});
        EXPECT_GT(reports, 1);
        EXPECT_TRUE(holds(u, drifted(grid_, 2)));
    }
    EXPECT_TRUE(fs::is_empty(folder_));
}

TEST_F(Scratch, TakesWhatHostMemoryCannot) {
    const uint64_t host_memory = 6 * cell_count(large);
    const Device device = open(host_memory);
    const Array first = upload(device, grid_);
    const Array second = first.clone();
    EXPECT_EQ(first.plan().residence, Residence::host);
    EXPECT_EQ(second.plan().residence, Residence::disk);
    for (const Array& u : {first, second}) {
        drift_kernel(device)({{"u", u}}, {.steps = 2});
        EXPECT_TRUE(holds(u, drifted(grid_, 2)));
        EXPECT_LE(device.stats().host_bytes, host_memory);
    }
}

TEST_F(Scratch, AMissingFolderIsNamedAndHarmsNoArray) {
    const Device device = open(0);
    const Array u = upload(device, grid_);
    fs::remove(folder_);
    const auto names_the_folder = ThrowsMessage<IoError>(HasSubstr(folder_.string()));
    EXPECT_THAT([&] { const Array other(device, large, Scalar::u32); }, names_the_folder);
    EXPECT_THAT(([&] { drift_kernel(device)({{"u", u}}); }), names_the_folder);
    EXPECT_TRUE(holds(u, grid_));
    EXPECT_EQ(device.stats().bytes_in_use, 0U);
}

}  // namespace
}  // namespace widegrid::test
