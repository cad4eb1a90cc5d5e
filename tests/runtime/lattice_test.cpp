// What lattice methods rely on: cells of many numbers that each move their own way, and f16 storage.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include "support/trial.hpp"

namespace widegrid::test {
namespace {

Profile streaming_cells() {
    return {.ranks = {2, 2, 3},
            .most_cells = 4000,
            .reaches = {1},
            .scalars = {Scalar::u32, Scalar::u32, Scalar::u16},
            .grids = {1},
            .steps = {1, 2, 3},
            .streams = true};
}

TEST(Lattice, StreamsPastEveryKindOfEdge) {
    for_each_seed(6, [](Random& random) {
        const Site site = random_site(random, Squeeze::pages,
                                      random.pick({Storages::buffers, Storages::buffers, Storages::mixed}));
        return Trial(random, streaming_cells(), site)
            .run(Schedule{.width = random.pick({2U, 2U, 4U}),
                          .height = random.pick({1U, 1U, 1U, 2U}),
                          .lanes = random.pick({8U, 64U})});
    });
}

TEST(Lattice, StreamsThroughSlabs) {
    Profile profile = streaming_cells();
    profile.shapes = {{3, 4000}, {90, 90}};
    profile.scalars = {Scalar::u32};
    for_each_seed(
        2, [&](Random& random) { return Trial(random, profile, {budgeted(256)}).run(Schedule{.width = 2}); });
}

// Every f16, the ties between them and the nearest f32s to those, whether stored or kept in registers.
TEST(Lattice, RoundsToTheNearestHalf) {
    const auto half = [](int code) {
        return code < 1024 ? std::ldexp(static_cast<float>(code), -24)
                           : std::ldexp(static_cast<float>(1024 + (code % 1024)), (code / 1024) - 25);
    };
    constexpr float infinity = std::numeric_limits<float>::infinity();
    std::vector<float> given;
    std::vector<uint32_t> expected;
    const auto add = [&](float value, float rounded) {
        given.insert(given.end(), {value, -value});
        expected.insert(expected.end(),
                        {std::bit_cast<uint32_t>(rounded), std::bit_cast<uint32_t>(-rounded)});
    };
    for (int code = 0; code < 0x7bff; ++code) {
        const float tie = (half(code) + half(code + 1)) / 2;
        add(half(code), half(code));
        add(std::nextafter(tie, 0.0F), half(code));
        add(tie, half(code + (code % 2)));
        add(std::nextafter(tie, infinity), half(code + 1));
    }
    for (const float large : {65504.0F, 65520.0F, 1e10F, std::numeric_limits<float>::max()})
        add(large, 65504);
    add(1e-40F, 0);
    add(infinity, infinity);
    given.push_back(std::numeric_limits<float>::quiet_NaN());

    const Device device = shared_device();
    const Shape shape{given.size()};
    const Array stored(device, shape, Scalar::f16);
    const Array kept(device, shape, Scalar::u32);
    const Array loaded(device, shape, Scalar::u32);
    const std::string widen = "@kernel fn widen(h: in<f16>, bits: out<u32>) { bits = bitcast<u32>(h); }";
    const Kernel both(device, "@kernel fn narrow(a: in<f32>, h: out<f16>) { h = a; }" + widen);
    both({{"a", Array::from(device, shape, given)}, {"h", stored}, {"bits", kept}});
    Kernel(device, widen)({{"h", stored}, {"bits", loaded}});
    for (const Array& result : {kept, loaded}) {
        const std::vector<uint32_t> bits = result.read<uint32_t>();
        for (size_t i = 0; i < expected.size(); ++i) ASSERT_EQ(bits[i], expected[i]) << given[i];
        EXPECT_TRUE(std::isnan(std::bit_cast<float>(bits.back())));
    }
}

}  // namespace
}  // namespace widegrid::test
