// Slices as text, refusals, callers' buffers, and arrays past 2^32 cells.
#include <gmock/gmock.h>

#include <cstring>
#include <numeric>

#include "runtime/context.hpp"
#include "support/devices.hpp"
#include "support/host_program.hpp"
#include "widegrid/error.hpp"
#include "widegrid/generate.hpp"
#include "widegrid/rearrange.hpp"

namespace widegrid::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

void expect_refusal(const std::function<void()>& call, const std::string& text) {
    EXPECT_THAT(call, testing::ThrowsMessage<InputError>(HasSubstr(text)));
}

TEST(Slices, ReadAsInPython) {
    EXPECT_EQ(parse_slices("10:20, ::-2, 3, ..., None, +1:,"),
              (Slices{Slice{10, 20}, Slice{{}, {}, -2}, 3, Ellipsis{}, NewAxis{}, Slice{1}}));
    EXPECT_EQ(parse_slices(" [-1] "), Slices{-1});
    EXPECT_EQ(parse_slices(""), Slices{});
    const auto shape = [](std::string_view text) { return sliced_shape({5, 7, 9}, parse_slices(text)); };
    EXPECT_EQ(shape("None, ..., 2"), (Shape{1, 5, 7}));
    EXPECT_EQ(shape("-100:100, 100:-100:-3, 4:2"), (Shape{5, 3, 0}));
    EXPECT_EQ(shape(":99999999999999999999, ::-99999999999999999999, -100::-1"), (Shape{5, 1, 0}));
    for (const char* text : {"1:2:3:4", "a", "1.5", "1,,2", "--1", "1 2", "[1"})
        expect_refusal([&] { shape(text); }, "is not an index");
    expect_refusal([&] { shape("::0"); }, "step cannot be 0");
    expect_refusal([&] { shape(":, -8"); }, "the index -8 is out of range for axis 1, which has 7 cells");
    expect_refusal([&] { shape("0,0,0,0"); }, "name 4 axes");
    expect_refusal([&] { shape("..., ..."); }, "only one '...'");
}

TEST(Rearrange, RefusesWhatNumPyDoes) {
    const Array array(shared_device(), {2, 3}, Scalar::u8);
    expect_refusal([&] { reshape(array, {7}); }, "has 6 cells, but the shape 7 has 7");
    expect_refusal([&] { transpose(array, {0, -2}); }, "do not name each axis");
    expect_refusal([&] { transpose(array, {0}); }, "do not name each axis");
    expect_refusal([&] { transpose(array, {0, 2}); }, "has no axis 2");
    expect_refusal([&] { broadcast(array, {3, 2}); }, "2x3 cannot be broadcast to 3x2");
    expect_refusal([&] { broadcast(array, {uint64_t{1} << 63, 2, 3}); }, "2^62");
    expect_refusal([&] { assign(array, {0}, array); }, "2x3 cannot be broadcast to 3");
    expect_refusal([&] { assign(array, {}, Array(array.device(), {}, Scalar::i8)); }, "cells of i8");
    expect_refusal([&] { assign(array, {}, Array(shared_device(paged()), {}, Scalar::u8)); },
                   "different devices");
    expect_refusal([&] { fill(array, 256); }, "the value");
}

TEST(Rearrange, AnArrayMayBeAssignedToItself) {
    std::vector<int32_t> cells(100000);
    for (const DeviceOptions& options : {paged(), budgeted(256)}) {
        std::iota(cells.begin(), cells.end(), 0);
        const Array array = Array::from(shared_device(options), {cells.size()}, cells);
        assign(array, parse_slices("::-1"), array);
        std::ranges::reverse(cells);
        EXPECT_EQ(array.read<int32_t>(), cells);
    }
}

TEST(Rearrange, ProgressRisesToOne) {
    const Device device = shared_device(tiled(64, 3));
    const Array array(device, {100, 100}, Scalar::i32);
    std::vector<double> seen;
    const Progress note = [&](double fraction) { seen.push_back(fraction); };
    for (const auto& call : std::vector<std::function<void()>>{
             [&] { transpose(array, {}, note); }, [&] { fill(array, 1, {}, note); },
             [&] { take(array, array, {}, note); }, [&] { scatter(array, array, array, note); },
             [&] { random(device, {100}, Scalar::f32, Uniform{}, 0, note); }}) {
        seen.clear();
        call();
        ASSERT_FALSE(seen.empty());
        EXPECT_TRUE(std::ranges::is_sorted(seen));
        EXPECT_EQ(seen.back(), 1);
    }
}

TEST(Rearrange, AStreamedTransposeTakesLinearlyManyTiles) {
    const Device device = shared_device(budgeted(256));
    const auto dispatches = [&](const Shape& shape) {
        const Array array(device, shape, Scalar::f32);
        const uint64_t before = device.context().queue.dispatches();
        transpose(array);
        return device.context().queue.dispatches() - before;
    };
    EXPECT_LE(dispatches({1024, 1024}), 5 * dispatches({512, 512}));
    EXPECT_LE(dispatches({32, 32, 32, 32}), 8 * dispatches({512, 512}));
}

TEST(Rearrange, ACallersBufferKeepsTheBytesAroundItsCells) {
    const HostProgram host(HostProgram::Owner::widegrid, paged());
    constexpr uint64_t side = 91;
    // The second is padded to four bytes.
    for (const auto& [type, stride] :
         {std::pair<Type, uint64_t>{Scalar::u8, 1}, {Type::vector(Scalar::u8, 3), 4}}) {
        Bytes before(256 + 34000);
        for (size_t i = 0; i < before.size(); ++i) before[i] = static_cast<std::byte>(i * 7 % 251);
        const auto buffer = host.buffer(before);
        const auto wrapped = [&] { return wrap(host.device(), buffer.get(), {side, side}, type, 256); };
        const Array array = wrapped();
        assign(array, {}, transpose(array));
        assign(array, parse_slices("::-1"), wrapped());
        const auto indices = [&](const std::vector<int32_t>& cells) {
            return Array::from(host.device(), {2}, cells);
        };
        scatter(array, indices({0, -1}), take(array, indices({-1, 0})));
        fill(array, 9, parse_slices("1:-1, -1"));

        const Bytes after = host.read(buffer.get());
        Bytes expected = before;
        const auto cell = [&](uint64_t y, uint64_t x) { return 256 + (((y * side) + x) * stride); };
        for (uint64_t i = 0; i < side * side; ++i) {
            const uint64_t from = i == 0 || i == (side * side) - 1 ? (side * side) - 1 - i : i;
            std::byte* const to = &expected[cell(0, i)];
            std::memcpy(to, &after[cell(0, i)], stride);  // Padding may change.
            std::memcpy(to, &before[cell(from % side, side - 1 - (from / side))], type.size());
            if (from == i && i > side && i % side == side - 1) std::memset(to, 9, type.size());
        }
        EXPECT_EQ(after, expected);
    }
}

TEST(Rearrange, ReachesPastTwoToThe32Cells) {
    const Device device = shared_device();
    if (device.adapter().kind == AdapterKind::cpu) GTEST_SKIP() << "this size needs a GPU";
    constexpr uint64_t rows = 66001;
    constexpr uint64_t width = 67003;
    const Array array = random(device, {rows, width}, Scalar::u8, Integers{}, 5);
    const auto at = [](const Array& from, uint64_t y, uint64_t x) {
        return from.read<uint8_t>({{y, x}, {1, 1}})[0];
    };
    const Array turned = transpose(array);
    const Array flipped = slice(array, parse_slices("::-1, ::-1"));
    std::vector<uint64_t> indices;
    std::vector<uint8_t> cells;
    for (uint64_t i = 0; i <= 100; ++i) {
        indices.push_back(((rows * width) - 1) * i / 100);
        const uint64_t y = indices.back() / width;
        const uint64_t x = indices.back() % width;
        cells.push_back(at(array, y, x));
        ASSERT_EQ(at(turned, x, y), cells.back());
        ASSERT_EQ(at(flipped, rows - 1 - y, width - 1 - x), cells.back());
    }
    const Array positions = Array::from(device, {indices.size()}, indices);
    EXPECT_EQ(take(array, positions).read<uint8_t>(), cells);
    EXPECT_EQ(at(take(turned, full(device, {1}, Scalar::i8, -1), 1), width - 1, 0), cells.back());
    fill(array, 3);
    scatter(array, positions, full(device, {}, Scalar::u8, 200));
    EXPECT_THAT(array.read<uint8_t>({{rows - 1, width - 2}, {1, 2}}), ElementsAre(3, 200));
}

}  // namespace
}  // namespace widegrid::test
