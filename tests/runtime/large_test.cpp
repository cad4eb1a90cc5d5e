// Sizes at which other WebGPU projects have been reported to fail.
//
// Each test runs twice: small, under limits lowered to match, and at the reported size, which needs a GPU.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "support/devices.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid::test {
namespace {

constexpr uint64_t mebi = uint64_t{1} << 20;
constexpr uint64_t gibi = uint64_t{1} << 30;

/// 24 bits that depend on all of a flat index.
uint32_t noise(uint64_t flat) {
    return static_cast<uint32_t>(flat * 0x9e3779b97f4a7c15 >> 40);
}

/// Visits an array in slabs that the host can hold, each with the flat index of its first cell.
void for_each_part(const Array& array, const std::function<void(const Box&, uint64_t)>& visit) {
    uint64_t first = 0;
    for_each_slab(array.shape(), 16 * mebi, [&](const Box& box) {
        visit(box, first);
        first += cell_count(box.shape);
    });
}

template <class T, class Cell>
Array generate(const Device& device, const Shape& shape, Cell cell) {
    Array array(device, shape, type_of<T>());
    std::vector<T> cells;
    for_each_part(array, [&](const Box& box, uint64_t first) {
        cells.resize(cell_count(box.shape));
        for (uint64_t i = 0; i < cells.size(); ++i) cells[i] = static_cast<T>(cell(first + i));
        array.write(box, cells);
    });
    return array;
}

template <class T, class Cell>
void expect_cells(const Array& array, Cell cell) {
    std::vector<T> cells;
    std::string first_mistake;
    for_each_part(array, [&](const Box& box, uint64_t first) {
        cells.resize(cell_count(box.shape));
        array.read_bytes(box, std::as_writable_bytes(std::span(cells)));
        for (uint64_t i = 0; i < cells.size() && first_mistake.empty(); ++i) {
            const auto right = static_cast<T>(cell(first + i));
            if (cells[i] != right)
                first_mistake = fmt::format("cell {} is {}, not {}", first + i, cells[i], right);
        }
    });
    EXPECT_EQ(first_mistake, "") << "in " << format_shape(array.shape());
}

/// Adds 1 to every cell, and checks that each got it once.
template <class T>
void expect_increments(const Device& device, uint64_t count, const RunOptions& options = {}) {
    const Array u = generate<T>(device, {count}, noise);
    Kernel(device, fmt::format("@kernel fn increment(u: inout<{}>) {{ u += 1; }}", to_string(u.type())))(
        {{"u", u}}, options);
    expect_cells<T>(u, [](uint64_t i) { return noise(i) + 1; });
}

uint64_t resident_bytes() {
    uint64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
}

enum class Size : uint8_t { small, full };

class Large : public testing::TestWithParam<Size> {
protected:
    void SetUp() override {
        if (GetParam() == Size::full && shared_device().adapter().kind == AdapterKind::cpu) {
            GTEST_SKIP() << "the full size needs a GPU";
        }
    }

    template <class T>
    static T by_size(const T& small, const T& full) {
        return GetParam() == Size::small ? small : full;
    }

    static Device default_limits() {
        return fresh_device(
            by_size<DeviceOptions>(paged(4096, LimitSet::defaults), {.limits = LimitSet::defaults}));
    }
};

TEST_P(Large, MapsOnBothSidesOfTheBindingLimit) {
    const Device device = default_limits();
    const uint64_t page = device.limits().max_storage_buffer_binding_size / sizeof(float);
    for (const uint64_t count : {page - 1, page, page + 1}) expect_increments<float>(device, count);
}

TEST_P(Large, MapsEightBindingsExactly) {
    const Device device = default_limits();
    expect_increments<uint32_t>(device,
                                8 * device.limits().max_storage_buffer_binding_size / sizeof(uint32_t));
}

TEST_P(Large, PagesUnderAnOddBindingLimit) {
    const uint64_t native = shared_device().limits().max_storage_buffer_binding_size;
    const Device device = fresh_device(paged(by_size<uint64_t>(8191, std::min(native, 2 * gibi - 1))));
    expect_increments<float>(device, by_size<uint64_t>(24576, 6 * gibi) / sizeof(float));
}

TEST_P(Large, FillsMoreBytesThanAU32Counts) {
    const Device device = fresh_device(by_size<DeviceOptions>(paged(), {}));
    const Array u(device, {by_size<uint64_t>(65536, 4 * gibi) + 5}, Scalar::u8);
    Kernel(device,
           "@kernel fn fill(u: out<u8>) { u = 1u + index64().x % 199u + 50u * index64().y; }")({{"u", u}});
    expect_cells<uint8_t>(u, [](uint64_t i) { return 1 + static_cast<uint32_t>(i) % 199 + 50 * (i >> 32); });
}

TEST_P(Large, IncrementsPastTheLastWorkgroupOfARow) {
    const auto workgroups = by_size<uint64_t>(15, 65535);
    const Device device = fresh_device({.limit = {{"maxComputeWorkgroupsPerDimension", workgroups}}});
    for (const uint64_t count : {workgroups * 64, workgroups * 64 + 1}) {
        expect_increments<uint32_t>(device, count);
        expect_increments<uint32_t>(device, count, {.schedule = Schedule{.width = 1, .lanes = 64}});
    }
}

TEST_P(Large, UploadsInPiecesWithBoundedHostMemory) {
    const Device device = fresh_device();
    // A CPU device's arrays are host memory, so there one small array is written many times over.
    Array array(device, {by_size<uint64_t>(8, 4096), mebi}, Scalar::u8);
    const uint64_t rows = array.shape().front();
    const auto pieces = by_size<uint64_t>(1024, 4096);
    std::vector<uint8_t> piece(mebi);
    device.sync();
    const uint64_t before = resident_bytes();
    if (before == 0) GTEST_SKIP() << "this system does not report resident memory in /proc";
    for (uint64_t i = 0; i < pieces; ++i) {
        std::ranges::fill(piece, static_cast<uint8_t>(i % rows + i / rows));
        array.write({{i % rows, 0}, {1, mebi}}, piece);
    }
    EXPECT_LT(resident_bytes(), before + 512 * mebi);
    expect_cells<uint8_t>(array, [last = pieces / rows - 1](uint64_t i) { return i / mebi + last; });
}

void expect_a_seamless_blur(const Device& device, const Shape& shape) {
    const uint64_t rows = shape[0];
    const uint64_t columns = shape[1];
    // Bytes, whose blur f32 holds exactly.
    const auto height = [](uint64_t i) { return noise(i) >> 16; };
    const Array u = generate<float>(device, shape, height);
    Kernel(device, "@kernel fn blur(u: inout<f32>) { u = (u[-1, 0] + u[1, 0] + u[0, -1] + u[0, 1]) / 4.0; }")(
        {{"u", u}}, {.boundary = Mode::constant});
    expect_cells<float>(u, [&](uint64_t i) {
        const uint64_t row = i / columns;
        const uint64_t column = i % columns;
        const uint32_t above_and_below =
            (row > 0 ? height(i - columns) : 0) + (row + 1 < rows ? height(i + columns) : 0);
        const uint32_t beside = (column > 0 ? height(i - 1) : 0) + (column + 1 < columns ? height(i + 1) : 0);
        return (above_and_below + beside) / 4.0;
    });
}

TEST_P(Large, BlursWithoutSeams) {
    expect_a_seamless_blur(default_limits(), by_size<Shape>({90, 200}, {9000, 20000}));
}

TEST_P(Large, BlursTexturesWithoutSeams) {
    const Device device = fresh_device(tiled(by_size<uint64_t>(64, 8192), 1, LimitSet::defaults));
    expect_a_seamless_blur(device, by_size<Shape>({90, 600}, {9000, 20000}));
}

TEST_P(Large, GathersFromMoreBytesThanAU32Counts) {
    const uint64_t count = by_size<uint64_t>(65536, 4 * gibi) + 1001;
    const auto byte = [](uint64_t i) { return noise(i) >> 16; };
    for (const LimitSet limits : {LimitSet::native, LimitSet::defaults}) {
        const Device device = fresh_device(by_size<DeviceOptions>(paged(4096, limits), {.limits = limits}));
        const Array t = generate<uint8_t>(device, {count}, byte);
        const Array b(device, {count}, Scalar::u8);
        Kernel(device, R"(
@kernel fn shift(@boundary(wrap) t: table<u8>, b: out<u8>) {
    let low = index64().x + 500u;
    b = t[vec2(low, index64().y + u32(low < 500u))];
})")({{"t", t}, {"b", b}});
        expect_cells<uint8_t>(b,
                              [&](uint64_t i) { return byte(i + 500 < count ? i + 500 : i + 500 - count); });
    }
}

TEST_P(Large, CountsIntoAGridLargerThanABinding) {
    const Device device = default_limits();
    const uint64_t cells = 5 * device.limits().max_storage_buffer_binding_size / 8;
    const Array a = generate<uint32_t>(device, {2 * cells}, [&](uint64_t i) { return i * 7 % cells; });
    const Array h = generate<uint32_t>(device, {cells}, noise);
    Kernel(device, "@kernel fn count(a: in<u32>, h: accum<u32>) { h.add(a, 1u); }")({{"a", a}, {"h", h}});
    expect_cells<uint32_t>(h, [](uint64_t i) { return noise(i) + 2; });
}

TEST_P(Large, SplitsALongJobIntoManySubmissions) {
    const Device device = fresh_device();
    const auto side = by_size<uint64_t>(256, 16384);
    const uint64_t steps = 4001;
    const Array u = generate<uint32_t>(device, {side, side}, noise);
    device.sync();
    const uint64_t before = device.stats().submissions;
    Kernel(device, "@kernel fn climb(u: inout<u32>) { u = u[1, 0] + 1u; }")(
        {{"u", u}}, {.steps = steps, .boundary = Mode::wrap, .tuning = Tuning::never});
    device.sync();
    EXPECT_GT(device.stats().submissions, before + 1);
    expect_cells<uint32_t>(u, [&](uint64_t i) { return noise((i + steps * side) % (side * side)) + steps; });
}

INSTANTIATE_TEST_SUITE_P(Size, Large, testing::Values(Size::small, Size::full),
                         [](const auto& each) { return each.param == Size::small ? "small" : "full"; });

}  // namespace
}  // namespace widegrid::test
