#include "widegrid/histogram.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "layout/cast.hpp"
#include "ops/sites.hpp"
#include "support/grid.hpp"
#include "widegrid/error.hpp"

namespace widegrid::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr double infinity = std::numeric_limits<double>::infinity();

double value_of_bits(Scalar scalar, uint64_t bits) {
    double value = 0;
    cast_scalars({scalar, reinterpret_cast<const std::byte*>(&bits), 0},
                 {Scalar::f64, reinterpret_cast<std::byte*>(&value), 0}, 1);
    return scalar == Scalar::unorm8 ? static_cast<float>(value) : value;
}

uint64_t any_bits(Random& random) {
    const uint64_t high = random.word();
    return (high << 32) | random.word();
}

// Zero if the type has nothing near.
uint64_t bits_near(Scalar scalar, double value) {
    if (is_integer(scalar)) value = std::round(value);
    uint64_t bits = 0;
    cast_scalars({Scalar::f64, reinterpret_cast<const std::byte*>(&value), 0},
                 {scalar, reinterpret_cast<std::byte*>(&bits), 0}, 1);
    return bits;
}

// Most cells are on an edge or a few steps from one; the others have any bits, NaN's included.
void check_counts(Random& random, const Device& device, Scalar scalar, const std::vector<double>& edges) {
    Array array(device, random_shape(random, random.between(0U, 3U), 90000), scalar);
    std::vector<std::byte> cells(array.size() * size_of(scalar));
    std::vector<int64_t> expected(edges.size() - 1);
    for (uint64_t i = 0; i < array.size(); ++i) {
        uint64_t bits = bits_near(scalar, edges[random.word() % edges.size()]);
        bits += random.percent(80) ? random.between(-2, 2) : random.between(-1100, 1100);
        if (random.percent(15)) bits = any_bits(random);
        if (scalar == Scalar::boolean) bits &= 1;
        std::memcpy(&cells[i * size_of(scalar)], &bits, size_of(scalar));
        const double value = value_of_bits(scalar, bits);
        if (value >= edges.front() && value <= edges.back())
            ++expected[std::upper_bound(edges.begin(), edges.end() - 1, value) - edges.begin() - 1];
    }
    array.write_bytes(array.box(), cells);
    EXPECT_EQ(histogram(array, edges).counts.read<int64_t>(), expected)
        << describe(array) << ", " << expected.size() << " bins from " << edges.front() << " to "
        << edges.back();
}

TEST(Histogram, CountsBesideEvenEdges) {
    for_each_seed(45, [](Random& random) {
        const Scalar scalar = random.pick(all_scalars());
        const double width = random.pick({1.0, 0.1, 255.0, 65536.0, 1e10, 3e19, 1e-40, 1e-5, 1e300});
        const double low = width * random.pick({0.0, 0.0, -0.5, -1.0, 3.0, 1e3, -1e6});
        const int bins = random.pick({1, 2, 10, 255, 256, 1000, 5000, 70001});
        std::vector<double> edges(bins + 1);
        for (int i = 0; i <= bins; ++i) edges[i] = low + (width / bins * i);
        check_counts(random, random_device(random), scalar, edges);
        return true;
    });
}

TEST(Histogram, CountsBesideAnyEdges) {
    for_each_seed(25, [](Random& random) {
        const Scalar scalar = random.pick(all_scalars());
        std::vector<double> edges(random.pick({2, 3, 30, 700}));
        for (double& edge : edges) {
            edge = value_of_bits(random.percent(80) ? scalar : Scalar::f64, any_bits(random));
            if (std::isnan(edge) || random.percent(10))
                edge = random.pick({0.0, -0.0, infinity, -infinity, 0x1p63, -0x1p63, 0x1p64, 0x1p32});
        }
        std::ranges::sort(edges);
        check_counts(random, random_device(random), scalar, edges);
        return true;
    });
}

TEST(Histogram, MillionsOfBinsHoldTheCellsOnTheirEdges) {
    constexpr uint64_t bins = 3000017;
    const Array none(shared_device(), {0}, Scalar::f32);
    const HistogramOptions options{.bins = bins, .range = {{-1, 2}}};
    std::vector<float> cells;
    for (const double edge : histogram(none, options).edges) {
        cells.push_back(static_cast<float>(edge));
        cells.push_back(std::nextafter(cells.back(), -2.0F));
    }
    std::vector<int64_t> expected(bins, 2);
    ++expected.back();
    EXPECT_TRUE(
        histogram(Array::from(none.device(), {cells.size()}, cells), options).counts.read<int64_t>() ==
        expected);
}

TEST(Histogram, TheRangeIsThatOfTheCells) {
    std::vector<double> fractions;
    const Histogram result =
        histogram(Array::from(shared_device(), {5}, std::vector<int16_t>{-3, 5, 0, 1, 5}),
                  {.bins = 4, .progress = [&](double fraction) { fractions.push_back(fraction); }});
    EXPECT_THAT(result.edges, ElementsAre(-3, -1, 1, 3, 5));
    EXPECT_THAT(result.counts.read<int64_t>(), ElementsAre(1, 1, 1, 2));
    EXPECT_TRUE(std::ranges::is_sorted(fractions));
    EXPECT_EQ(fractions.back(), 1);
}

TEST(Histogram, OneBinCountsPast32Bits) {
    const Device device = shared_device();
    if (device.adapter().kind == AdapterKind::cpu) GTEST_SKIP() << "needs a GPU";
    const Array zeros(device, {65537, 65539}, Scalar::u8);
    EXPECT_THAT(histogram(zeros, {.bins = 2, .range = {{0, 2}}}).counts.read<int64_t>(),
                ElementsAre(zeros.size(), 0));
}

TEST(Histogram, NamesMistakes) {
    const Array array = Array::from(shared_device(), {2}, std::vector{1.0F, std::nanf("")});
    const auto refused = [](const char* text) { return ThrowsMessage<InputError>(HasSubstr(text)); };
    EXPECT_THAT([&] { histogram(array); }, refused("holds NaN"));
    EXPECT_THAT([&] { histogram(array, {.bins = 0}); }, refused("bins, not 0"));
    EXPECT_THAT([&] { histogram(array, {.bins = max_bins + 1}); }, refused("bins, not 134217729"));
    EXPECT_THAT([&] { histogram(array, {.range = {{1, 0}}}); }, refused("not from 1 to 0"));
    EXPECT_THAT([&] { histogram(array, {.range = {{0, infinity}}}); }, refused("not from 0 to inf"));
    EXPECT_THAT([&] { histogram(array, {.range = {{0, 1e39}}}); }, refused("too wide for edges of f32"));
    EXPECT_THAT([&] { histogram(array, {.range = {{1, 1 + 1e-7}}}); }, refused("too many bins"));
    EXPECT_THAT([&] { histogram(array, std::vector{1.0}); }, refused("at least 2 edges"));
    EXPECT_THAT([&] { histogram(array, std::vector{1.0, 0.5}); }, refused("0.5 follows 1"));
    EXPECT_THAT([&] { histogram(array, std::vector{1.0, std::nan("")}); }, refused("edge 1"));
    EXPECT_THAT([&] { histogram(Array(array.device(), {2}, Type::parse("vec2f"))); },
                refused("single numbers"));
}

}  // namespace
}  // namespace widegrid::test
