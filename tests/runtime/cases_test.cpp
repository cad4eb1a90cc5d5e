// Small cases that other WebGPU projects have been reported to get wrong. large_test.cpp has the large ones.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "support/devices.hpp"
#include "support/grid.hpp"
#include "support/reference.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* life = R"(
@kernel
fn life(alive: inout<bool>) {
    var count = 0u;
    for (var dy = -1; dy <= 1; dy++) {
        for (var dx = -1; dx <= 1; dx++) {
            count += u32(alive[dy, dx]);
        }
    }
    alive = count == 3u || (alive && count == 4u);
})";

/// A grid of dead cells, with a pattern of '#' at (top, left).
Grid life_grid(const Shape& shape, uint64_t top, uint64_t left,
               const std::vector<std::string_view>& pattern) {
    Grid grid = zero_grid(shape, Scalar::boolean);
    for (uint64_t y = 0; y < pattern.size(); ++y) {
        for (uint64_t x = 0; x < pattern[y].size(); ++x) {
            grid.leaves[0][(top + y) * shape[1] + left + x] = pattern[y][x] == '#' ? 1 : 0;
        }
    }
    return grid;
}

TEST(Cases, NoElementStraddlesAnOddBinding) {
    const Device device = shared_device(paged(1000003));
    Random random(1);
    for (const char* type : {"u32", "vec3<u32>", "array<u32, 5>"}) {
        Grid grid = random_grid(random, {260001}, Type::parse(type));
        const Array u = upload(device, grid);
        EXPECT_GT(u.plan().pages, 1U);
        Kernel(device, fmt::format("@kernel fn next(@boundary(wrap) u: inout<{}>) {{ u = u[1]; }}", type))(
            {{"u", u}});
        for (Codes& leaf : grid.leaves) std::ranges::rotate(leaf, leaf.begin() + 1);
        EXPECT_TRUE(holds(u, grid)) << type;
    }
}

TEST(Cases, TheDeviceOutlivesAFailedAllocation) {
    const Device device = fresh_device({.limit = {{"maxBufferSize", 65536}}, .memory = 1 << 20});
    const Array u = Array::from(device, {3}, std::vector{1, 2, 3});
    const uint64_t in_use = device.stats().bytes_in_use;
    const Array huge(device, {1 << 20}, Scalar::i32);
    EXPECT_EQ(huge.plan().residence, Residence::host);
    EXPECT_EQ(device.stats().bytes_in_use, in_use);
    EXPECT_EQ(device.stats().host_bytes, 4 * huge.size());

    const Kernel kernel(device, "@kernel fn next(u: inout<i32>) { u = 2 * u + 1; }");
    EXPECT_EQ(kernel({{"u", u}}).traffic.visits, 0U);
    EXPECT_EQ(kernel({{"u", huge}}).traffic.visits, 1U);
    EXPECT_EQ(u.read<int32_t>(), (std::vector{3, 5, 7}));
    EXPECT_EQ(huge.read<int32_t>(), std::vector(huge.size(), 1));
    device.trim();
    EXPECT_EQ(device.stats().bytes_kept, 0U);
}

TEST(Cases, ACallWithNoRoomForASecondCopyStreams) {
    const Device device = fresh_device({.memory = 1 << 20});
    Random random(2);
    Grid grid = random_grid(random, {400, 400}, Scalar::u32);
    const Array u = upload(device, grid);
    ASSERT_EQ(u.plan().residence, Residence::device);
    EXPECT_EQ(Kernel(device, "@kernel fn shift(u: inout<u32>) { u = u[1, 1]; }")({{"u", u}}).traffic.visits,
              1U);
    grid.leaves[0] = neighbours(grid.leaves[0], grid.shape, {1, 1}, {Mode::reflect});
    EXPECT_TRUE(holds(u, grid));
}

TEST(Cases, AReachThatNoSlabHoldsLeavesItsArrayAlone) {
    const Device device = fresh_device(budgeted(64));
    Random random(2);
    const Grid grid = random_grid(random, {400, 400}, Scalar::u32);
    const Array u = upload(device, grid);
    const DeviceStats before = device.stats();
    const Kernel kernel(device, "@kernel fn far(u: inout<u32>) { u = u[90, 90] + u[-90, -90]; }");
    EXPECT_THAT(([&] { kernel({{"u", u}}); }), ThrowsMessage<OutOfMemory>(HasSubstr("reach")));
    EXPECT_TRUE(holds(u, grid));
    EXPECT_EQ(device.stats().bytes_in_use, before.bytes_in_use);
    EXPECT_EQ(device.stats().host_bytes, before.host_bytes);
}

TEST(Cases, OneArrayAsInAndOutIsReadFirst) {
    const Device device = shared_device(paged());
    std::vector<int32_t> cells(3000);
    std::iota(cells.begin(), cells.end(), 0);
    const Array u = Array::from(device, {cells.size()}, cells);
    const Arguments both{{"a", u}, {"b", u}};
    Kernel(device, "@kernel fn add(a: in<i32>, b: out<i32>) { b = 1; b += a; }")(both);
    Kernel(device, "@kernel fn shift(@boundary(constant) a: in<i32>, b: out<i32>) { b = a[-1]; }")(both);
    EXPECT_EQ(u.read<int32_t>(), cells);
}

TEST(Cases, ShapesWithNoAxesOrNoCells) {
    const Device device = shared_device();
    const Kernel increment(device, "@kernel fn increment(u: inout<f32>) { u += 1.0; }");
    for (const Shape& shape : {Shape{}, Shape{0}, Shape{3, 0}}) {
        const Array u(device, shape, Scalar::f32);
        increment({{"u", u}}, {.steps = 2});
        EXPECT_EQ(u.shape(), shape);
        EXPECT_EQ(u.read<float>(), std::vector<float>(shape.empty() ? 1 : 0, 2));
    }
}

TEST(Cases, RoundTripsThatAreNoMultipleOfFourBytes) {
    Random random(3);
    for (const auto& [count, scalar] : {std::pair{3U, Scalar::u16}, {5U, Scalar::u8}, {7U, Scalar::f16}}) {
        const Grid grid = random_grid(random, {count}, scalar);
        EXPECT_TRUE(holds(upload(shared_device({.limits = LimitSet::defaults}), grid), grid));
    }
}

TEST(Cases, UnalignedBytesLeaveTheirNeighboursIntact) {
    std::vector<uint8_t> model(10000, 0xee);
    Array array = Array::from(shared_device(paged()), {model.size()}, model);
    const uint64_t seam = array.plan().page_shape.back();
    const std::vector<uint8_t> bytes{3, 4, 5, 6, 7, 8, 9, 10};
    for (const uint64_t start : {uint64_t{3}, seam - 5}) {
        const Box box{{start}, {bytes.size()}};
        array.write(box, bytes);
        std::ranges::copy(bytes, &model.at(start));
        EXPECT_EQ(array.read<uint8_t>(box), bytes);
    }
    EXPECT_EQ(array.read<uint8_t>(), model);
}

TEST(Cases, PackedRecordsMeetWgslStructsByField) {
    const Device device = shared_device(paged());
    const Type type = Type::record(
        "Item", {{"key", Type::parse("vec3<u32>")}, {"mass", Scalar::f32}, {"tag", Scalar::u32}});
    ASSERT_EQ(type.size(), 20U);
    Random random(4);
    Grid grid = random_grid(random, {1000}, type);
    const Array items = upload(device, grid);
    Kernel(device, R"(
struct Item { key: vec3<u32>, mass: f32, tag: u32 }
@kernel fn touch(item: inout<Item>) { item.tag = item.key.z; item.mass += 1.0; })")({{"item", items}});
    grid.leaves[4] = grid.leaves[2];
    for (int64_t& mass : grid.leaves[3]) ++mass;
    EXPECT_TRUE(holds(items, grid));
}

TEST(Cases, WideInputsAreConvertedOrRefusedButNeverWrapped) {
    const Device device = shared_device({.limits = LimitSet::defaults});
    const Kernel add(device, "@kernel fn add(a: in<f32>, b: in<i32>, c: out<f32>) { c = a + f32(b); }");
    const Array a = Array::from(device, {3}, std::vector{0.5, 1.5, 0.1});
    Array b = Array::from(device, {3}, std::vector<int64_t>{1, -2, 0});
    const Array c(device, {3}, Scalar::f32);
    const auto call = [&] { add({{"a", a}, {"b", b}, {"c", c}}); };
    call();
    EXPECT_EQ(c.read<float>(), (std::vector{1.5F, -0.5F, 0.1F}));

    b.write(std::vector<int64_t>{5, 6, int64_t{1} << 40});
    EXPECT_THAT(call,
                ThrowsMessage<InputError>(testing::AllOf(HasSubstr("1099511627776"), HasSubstr("[2]"))));
    EXPECT_EQ(c.read<float>(), (std::vector{1.5F, -0.5F, 0.1F}));
}

TEST(Cases, TextureRowsOfAnyWidthRoundTrip) {
    const Device device = shared_device({.limits = LimitSet::defaults, .storage = Storage::texture});
    Random random(5);
    for (const char* type : {"u8", "f16", "f32", "vec4<unorm8>", "vec3<f32>", "vec4<f32>"}) {
        for (const uint64_t width : {1, 10, 63, 65, 500}) {
            const Grid grid = random_grid(random, {7, width}, Type::parse(type));
            EXPECT_TRUE(holds(upload(device, grid), grid));
        }
    }
}

TEST(Cases, FloatTexelsAreUpdatedInPlaceWithNoOptionalFeature) {
    Random random(6);
    for (const LimitSet limits : {LimitSet::defaults, LimitSet::compat}) {
        const Device device = shared_device({.limits = limits, .storage = Storage::texture});
        Grid grid = random_grid(random, {33, 65}, Type::parse("vec4<f32>"));
        const Array u = upload(device, grid);
        Kernel(device, "@kernel fn turn(u: inout<vec4<f32>>) { u = u.yzwx; }")({{"u", u}}, {.steps = 3});
        std::ranges::rotate(grid.leaves, grid.leaves.begin() + 3);
        EXPECT_TRUE(holds(u, grid));
        EXPECT_EQ(u.plan().format, "rgba32float");
    }
}

TEST(Cases, NarrowTexturesAreBlurredWithNoOptionalFormat) {
    const Device device = shared_device(tiled(64, 1, LimitSet::defaults));
    Random random(7);
    for (const Scalar scalar : {Scalar::u8, Scalar::f16}) {
        // Multiples of four, whose mean both types hold exactly.
        Grid grid = zero_grid({70, 301}, scalar);
        for (int64_t& cell : grid.leaves[0]) cell = 4 * random.between<int64_t>(0, 63);
        const Array u = upload(device, grid);
        Kernel(device,
               fmt::format(
                   "@kernel fn blur(u: inout<{}>) {{ u = (u[-1, 0] + u[1, 0] + u[0, -1] + u[0, 1]) / 4; }}",
                   to_string(scalar)))({{"u", u}});
        const Codes before = std::exchange(grid.leaves[0], Codes(u.size()));
        for (const auto& offset : {std::vector{-1, 0}, {1, 0}, {0, -1}, {0, 1}}) {
            const Codes side = neighbours(before, grid.shape, offset, {Mode::reflect});
            for (size_t i = 0; i < side.size(); ++i) grid.leaves[0][i] += side[i] / 4;
        }
        EXPECT_TRUE(holds(u, grid));
        EXPECT_EQ(u.plan().storage, Storage::texture);
    }
}

void expect_a_glider_to_cross(const Device& device, const Shape& shape, uint64_t top, uint64_t left) {
    const std::vector<std::string_view> glider{".#.", "..#", "###"};
    const Array alive = upload(device, life_grid(shape, top, left, glider));
    const uint64_t distance = 130;
    const RunReport report =
        Kernel(device, life)({{"alive", alive}}, {.steps = 4 * distance, .tuning = Tuning::never});
    EXPECT_GT(report.pages, 2U);
    EXPECT_TRUE(holds(alive, life_grid(shape, top + distance, left + distance, glider)));
}

TEST(Cases, AGliderCrossesPages) {
    expect_a_glider_to_cross(shared_device(paged()), {300, 257}, 10, 10);
}

TEST(Cases, AGliderCrossesTiles) {
    expect_a_glider_to_cross(shared_device(tiled(128)), {300, 257}, 10, 10);
    // A texel holds four cells, so only a wider grid has a seam between columns.
    expect_a_glider_to_cross(shared_device(tiled(64)), {300, 400}, 10, 100);
}

TEST(Cases, TheRPentominoSettlesWith116Cells) {
    const Device device = shared_device();
    const Array alive = upload(device, life_grid({600, 600}, 300, 300, {".##", "##.", ".#."}));
    Kernel(device, life)({{"alive", alive}},
                         {.steps = 1103, .boundary = Mode::constant, .tuning = Tuning::never});
    std::vector<std::byte> cells(alive.size());
    alive.read_bytes(alive.box(), cells);
    EXPECT_EQ(std::ranges::count(cells, std::byte{1}), 116);
}

TEST(Cases, LoopsOverNeighboursLeaveNoLoopInTheShader) {
    const auto loops = [](const std::string& body) {
        const std::string source = "@kernel fn box(u: inout<f32>) { var sum = 0.0; " + body + " u = sum; }";
        size_t count = 0;
        for (const std::string& shader : Kernel(shared_device(), source).check()) {
            for (const char* keyword : {"for (", "while ", "loop {"}) {
                for (size_t at = 0; (at = shader.find(keyword, at)) != std::string::npos; ++at) ++count;
            }
        }
        return count;
    };
    std::string written_out;
    for (int i = 0; i < 9; ++i) written_out += fmt::format("sum += u[{}, {}];", i / 3 - 1, i % 3 - 1);
    EXPECT_EQ(loops("for (var y = -1; y <= 1; y++) { for (var x = -1; x <= 1; x++) { sum += u[y, x]; } }"),
              loops(written_out));
}

}  // namespace
}  // namespace widegrid::test
