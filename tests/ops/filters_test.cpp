#include "widegrid/filters.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "ops/sites.hpp"
#include "support/grid.hpp"

namespace widegrid::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr int64_t cval = 1;

// Walks back into the array one reflection or period at a time. -1 is outside.
int64_t source_of(int64_t at, int64_t length, Mode mode) {
    while (at < 0 || at >= length) {
        if (mode == Mode::constant) return -1;
        if (mode == Mode::nearest || length == 1) return std::clamp<int64_t>(at, 0, length - 1);
        if (mode == Mode::wrap) at += at < 0 ? length : -length;
        if (mode == Mode::reflect) at = at < 0 ? -1 - at : (2 * length) - 1 - at;
        if (mode == Mode::mirror) at = at < 0 ? -at : (2 * length) - 2 - at;
    }
    return at;
}

struct Draw {
    Device device;
    Grid grid;
    Window window;
    FilterOptions options{.mode = {}, .cval = cval, .origin = {}};

    /// `line` asks for a long window along one axis.
    Draw(Random& random, const std::vector<Scalar>& scalars, bool line) : device(random_device(random)) {
        const uint32_t rank = random.between(1U, 3U);
        const Scalar scalar = random.pick(scalars);
        const bool large = line || random.percent(25);
        const uint64_t cells = random.percent(20) ? 20 : large ? 3000 : random.pick({3000, 50000});
        grid = zero_grid(shape_of_about(random, rank, cells), scalar);
        const bool negative = to_string(scalar).starts_with('i') || to_string(scalar).starts_with('f');
        for (int64_t& code : grid.leaves[0])
            code = random.between<int64_t>(negative ? -120 : 0, scalar == Scalar::boolean ? 1 : 120);
        const uint32_t longest = random.between(0U, rank - 1);
        for (uint32_t axis = 0; axis < rank; ++axis) {
            int64_t side = random.between(1, 4);
            if (large) side = std::array{300, 18, 7}.at(rank - 1) + random.between(0, 1);
            if (line) side = axis == longest ? random.between(49, 140) : 1;
            window.shape.push_back(side);
            options.mode.push_back(static_cast<Mode>(random.between(0, 4)));
            options.origin.push_back(random.between(-(side / 2), (side - 1) / 2));
        }
    }

    void fill_window(Random& random, int low, int high) {
        window.values.resize(cell_count(window.shape));
        for (double& value : window.values) value = random.between(low, high);
        window.values[random.between<size_t>(0, window.values.size() - 1)] = 1;
    }

    /// For each cell, what `combine` makes of the covered cells times their weights.
    template <class Combine>
    [[nodiscard]] Codes expected(const Combine& combine) const {
        std::vector<Shape> taps;
        taps.reserve(cell_count(window.shape));
        for (uint64_t tap = 0; tap < cell_count(window.shape); ++tap)
            taps.push_back(coordinates(window.shape, tap));
        Codes all;
        for (uint64_t cell = 0; cell < grid.leaves[0].size(); ++cell) {
            const Shape centre = coordinates(grid.shape, cell);
            Codes terms;
            for (size_t tap = 0; tap < taps.size(); ++tap) {
                const int64_t weight = window.values.empty() ? 1 : static_cast<int64_t>(window.values[tap]);
                if (weight != 0) terms.push_back(weight * code_at(centre, taps[tap]));
            }
            all.push_back(combine(terms, cell));
        }
        return all;
    }

    [[nodiscard]] int64_t code_at(const Shape& centre, const Shape& tap) const {
        int64_t flat = 0;
        for (size_t axis = 0; axis < centre.size(); ++axis) {
            const auto length = static_cast<int64_t>(grid.shape[axis]);
            const auto at = static_cast<int64_t>(centre[axis] + tap[axis] - (window.shape[axis] / 2));
            const int64_t source = source_of(at - options.origin[axis], length, options.mode[axis]);
            if (source < 0) return static_cast<int64_t>(options.cval);
            flat = (flat * length) + source;
        }
        return grid.leaves[0][flat];
    }
};

int64_t sum(const Codes& terms, uint64_t /*cell*/) {
    return std::reduce(terms.begin(), terms.end());
}

// A page of the smallest devices cannot hold every window.
void for_each_draw(uint64_t count, const std::function<void(Random&)>& property) {
    for_each_seed(count, [&](Random& random) {
        try {
            property(random);
            return true;
        } catch (const InputError& error) {
            EXPECT_THAT(error.what(), HasSubstr("too small"));
            return false;
        }
    });
}

std::vector<Scalar> numbers() {
    std::vector<Scalar> scalars = all_scalars();
    std::erase(scalars, Scalar::unorm8);
    return scalars;
}

const std::vector<Scalar> narrow{Scalar::f32, Scalar::u8,  Scalar::i8,
                                 Scalar::i16, Scalar::f16, Scalar::boolean};

TEST(Filters, CorrelationIsAWeightedSum) {
    for_each_draw(10, [](Random& random) {
        Draw draw(random, narrow, false);
        draw.fill_window(random, -3, 3);
        draw.options.output = Scalar::f32;
        EXPECT_TRUE(holds(correlate(upload(draw.device, draw.grid), draw.window, draw.options),
                          {draw.grid.shape, Scalar::f32, {draw.expected(sum)}}));
    });
}

TEST(Filters, ALongMeanIsTruncatedExactly) {
    for_each_draw(8, [](Random& random) {
        Draw draw(random, narrow, true);
        draw.options.output = Scalar::i16;
        const Codes means =
            draw.expected([](const Codes& terms, uint64_t) { return sum(terms, 0) / std::ssize(terms); });
        EXPECT_TRUE(holds(uniform_filter(upload(draw.device, draw.grid), draw.window.shape, draw.options),
                          {draw.grid.shape, Scalar::i16, {means}}));
    });
}

TEST(Filters, EachRankIsThatOfTheSortedWindow) {
    for_each_draw(22, [](Random& random) {
        const bool line = random.percent(25);
        Draw draw(random, numbers(), line);
        if (!line && random.percent(50)) draw.fill_window(random, 0, 1);
        const int64_t last = static_cast<int64_t>(cell_count(draw.window.shape)) -
                             std::ranges::count(draw.window.values, 0.0) - 1;
        const int64_t rank =
            line || random.percent(30) ? random.pick<int64_t>({0, last}) : random.between<int64_t>(0, last);
        const Codes ranked = draw.expected([&](Codes terms, uint64_t) {
            std::ranges::nth_element(terms, terms.begin() + rank);
            return terms[rank];
        });
        EXPECT_TRUE(holds(rank_filter(upload(draw.device, draw.grid), rank, draw.window, draw.options),
                          {draw.grid.shape, draw.grid.type, {ranked}}));
    });
}

TEST(Filters, ErosionRepeatsUnderAMask) {
    for_each_draw(8, [](Random& random) {
        Draw draw(random, numbers(), false);
        draw.fill_window(random, 0, 1);
        std::ranges::fill(draw.options.mode, Mode::constant);
        for (int64_t& code : draw.grid.leaves[0]) code = random.between(0, 200) > 0 ? 1 : 0;
        Grid mask = zero_grid(draw.grid.shape, random.pick(numbers()));
        for (int64_t& code : mask.leaves[0]) code = random.between(0, 1);
        const int64_t iterations = random.between(1, 3);
        const Array eroded =
            binary_erosion(upload(draw.device, draw.grid), {.structure = draw.window,
                                                            .iterations = iterations,
                                                            .mask = upload(draw.device, mask),
                                                            .border_value = true,
                                                            .origin = draw.options.origin});
        for (int64_t done = 0; done < iterations; ++done) {
            draw.grid.leaves[0] = draw.expected([&](const Codes& terms, uint64_t cell) {
                return mask.leaves[0][cell] != 0 ? std::ranges::min(terms) : draw.grid.leaves[0][cell];
            });
        }
        EXPECT_TRUE(holds(eroded, {draw.grid.shape, Scalar::boolean, draw.grid.leaves}));
    });
}

TEST(Filters, WideIntegersKeepEveryBitOnEveryDevice) {
    std::vector<int64_t> cells(81);
    Random random(1);
    for (int64_t& cell : cells) cell = static_cast<int64_t>((uint64_t{random.word()} << 32) | random.word());
    const Array array = Array::from(shared_device({.limits = LimitSet::compat}), {81}, cells);
    std::ranges::sort(cells);
    EXPECT_THAT(median_filter(array, {{81}}, {.mode = {Mode::wrap}}).read<int64_t>(),
                testing::Each(cells[40]));
}

TEST(Filters, AFlatImageStaysFlatWithoutFloat64) {
    const Array flat =
        Array::from(shared_device({.limits = LimitSet::compat}), {20, 30}, std::vector<uint8_t>(600, 255));
    ASSERT_FALSE(flat.device().features().float64);
    EXPECT_THAT(gaussian_filter(flat, {.sigma = {1.3}}).read<uint8_t>(), testing::Each(255));
}

TEST(Filters, OtherWeightsNeedNoOtherShaderAndTheDeviceIsLetGo) {
    const auto alive = std::make_shared<int>();
    {
        const Device device = fresh_device({.on_note = [alive](std::string_view) {}});
        const Array array(device, {8, 400}, Scalar::f32);
        for (const double sigma : {1.0, 40.0}) {
            gaussian_filter(array, {.sigma = {0, sigma}});
            const uint64_t shaders = device.stats().shaders;
            gaussian_filter(array, {.sigma = {0, sigma + 0.1}});
            EXPECT_EQ(device.stats().shaders, shaders);
        }
    }
    EXPECT_EQ(alive.use_count(), 1);
}

TEST(Filters, EmptyArraysAndWindowsOfOneCell) {
    const Device device = shared_device();
    EXPECT_EQ(median_filter(Array(device, {0, 5}, Scalar::f32), {{3}}).shape(), (Shape{0, 5}));
    const Array array = Array::from(device, {3}, std::vector<float>{-1.5F, 2, 300.9F});
    EXPECT_THAT(uniform_filter(array, {1}, {.output = Scalar::u8}).read<uint8_t>(),
                testing::ElementsAre(255, 2, 44));
    EXPECT_NE(gaussian_filter(array, {.sigma = {0}}), array);
    EXPECT_THAT(
        binary_erosion(array, {.structure = Window{{2}, {0, 0}}, .output = Scalar::u8}).read<uint8_t>(),
        testing::Each(1));
}

// Only on a large array is a fused shader worth compiling.
TEST(Filters, BothAxesOfALargeImageTakeOneTrip) {
    constexpr uint64_t side = 5603;
    std::vector<uint8_t> cells(side * side);
    Random random(2);
    for (uint8_t& cell : cells) cell = static_cast<uint8_t>(random.word());
    std::vector<std::string> shaders;
    const Device device({.cache = "",
                         .on_note = [](std::string_view) {},
                         .on_shader = [&](std::string_view text) { shaders.emplace_back(text); }});
    if (!device.features().subgroups) GTEST_SKIP() << "a CPU fuses only with subgroups";
    const Array image = Array::from(device, {side, side}, cells);
    const FilterOptions options{.mode = {Mode::constant, Mode::mirror}, .cval = 7, .output = Scalar::i16};
    const std::vector<int16_t> both = sobel(image, 1, options).read<int16_t>();
    // On a GPU, an image must be far larger before the trip that is saved pays for the shader.
    if (device.adapter().kind == AdapterKind::cpu) {
        EXPECT_THAT(shaders, testing::Contains(testing::AllOf(HasSubstr("filter0"), HasSubstr("filter1"))));
    }
    const Array across = correlate1d(image, {-1, 0, 1}, 1, {.mode = {Mode::mirror}, .output = Scalar::i16});
    EXPECT_TRUE(both ==
                correlate1d(across, {1, 2, 1}, 0, {.mode = {Mode::constant}, .cval = 7}).read<int16_t>());
}

TEST(Filters, ReachPastTwoToThe32Cells) {
    const Device device = shared_device();
    if (device.adapter().kind != AdapterKind::discrete) GTEST_SKIP() << "needs a GPU";
    constexpr uint64_t length = (uint64_t{1} << 32) + 1000;
    Array array(device, {length}, Scalar::u8);
    array.write({{length - 1}, {1}}, std::vector<uint8_t>{9});
    const Array widened = maximum_filter(array, {{101}}, {.mode = {Mode::wrap}});
    EXPECT_THAT(widened.read<uint8_t>({{49}, {2}}), testing::ElementsAre(9, 0));
    EXPECT_THAT(widened.read<uint8_t>({{length - 52}, {2}}), testing::ElementsAre(0, 9));
}

TEST(Filters, MistakesNameTheirCause) {
    const Device device = shared_device({.limits = LimitSet::defaults});
    const Array array(device, {4, 5}, Scalar::f32);
    const auto refused = [](const std::function<Array()>& call, const char* message) {
        EXPECT_THAT(call, ThrowsMessage<InputError>(HasSubstr(message)));
    };
    refused([&] { return laplace(Array(device, {2, 2, 2, 2}, Scalar::f32)); }, "1 to 3 axes");
    refused([&] { return laplace(Array(device, {4}, Scalar::i32)); }, "convert the input to f32");
    refused([&] { return laplace(array, {.origin = {1}}); }, "has no origin");
    refused([&] { return laplace(array, {.axes = {{1, -1}}}); }, "given twice");
    refused([&] { return uniform_filter(array, {3, 3, 3}); }, "size has 3 items");
    refused([&] { return uniform_filter(array, {4}, {.origin = {2}}); }, "must be from -2 to 1");
    refused([&] { return gaussian_filter(array, {.sigma = {-1}}); }, "sigma must be");
    refused([&] { return gaussian_filter(array, {.sigma = {1e9}}); }, "radius must be below");
    refused([&] { return correlate(array, {{2, 2}, {1, 2, 3}}); }, "3 values do not fill");
    refused([&] { return median_filter(array, {{2000}}); }, "past the limit");
    refused([&] { return minimum_filter(array, {{1, 2}, {0, 0}}); }, "covers no cell");
    refused([&] { return rank_filter(array, 9, {{3}}); }, "has no rank 9");
    refused([&] { return binary_dilation(array, {.mask = Array(device, {4}, Scalar::u8)}); },
            "the mask must");
}

}  // namespace
}  // namespace widegrid::test
