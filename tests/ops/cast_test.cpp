#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <limits>

#include "support/devices.hpp"
#include "widegrid/elementwise.hpp"
#include "widegrid/error.hpp"

namespace widegrid::test {
namespace {

using testing::ElementsAre;

constexpr uint64_t count = 3001;

// Of every size, and often with few digits, so that ties occur.
uint64_t any_bits(Random& random) {
    uint64_t bits = 0;
    for (int i = 0; i < 4; ++i) bits = (bits << 16U) | random.between(0U, 0xffffU);
    return (bits >> random.between(0U, 63U)) << random.between(0U, 63U);
}

template <class To, class From>
void expect_as_on_the_host(const Device& device, const std::vector<From>& cells) {
    const auto found =
        cast(Array::from(device, {cells.size()}, cells), type_of<To>().scalar()).template read<To>();
    for (size_t i = 0; i < cells.size(); ++i) ASSERT_EQ(found[i], static_cast<To>(cells[i])) << +cells[i];
}

TEST(Cast, RoundsAndWrapsAsTheHostDoes) {
    Random random(1);
    std::vector<int64_t> wholes;
    std::vector<double> reals{0.0, std::numeric_limits<double>::infinity(), 1e-310};
    std::vector<double> small;
    for (uint64_t i = 0; i < count; ++i) {
        wholes.push_back(static_cast<int64_t>(any_bits(random)));
        reals.push_back(std::ldexp(static_cast<double>(wholes.back()), random.between(-220, 60)));
        small.push_back(static_cast<double>(wholes.back()) / 7);
    }
    for (const LimitSet limits : {LimitSet::native, LimitSet::defaults}) {
        const Device device = shared_device(paged(4096, limits));
        expect_as_on_the_host<float>(device, wholes);
        expect_as_on_the_host<double>(device, wholes);
        expect_as_on_the_host<int8_t>(device, wholes);
        expect_as_on_the_host<uint16_t>(device, wholes);
        expect_as_on_the_host<double>(device, std::vector<uint64_t>(wholes.begin(), wholes.end()));
        expect_as_on_the_host<uint64_t>(device, std::vector<int16_t>(wholes.begin(), wholes.end()));
        expect_as_on_the_host<float>(device, reals);
        expect_as_on_the_host<double>(device, std::vector<float>(reals.begin(), reals.end()));
        expect_as_on_the_host<int64_t>(device, small);
    }
}

TEST(Cast, OverflowsHalvesToInfinity) {
    const Array given = Array::from(shared_device(), {3}, std::vector<int32_t>{65519, 65520, -70000});
    constexpr float infinity = std::numeric_limits<float>::infinity();
    EXPECT_THAT(cast(cast(given, Scalar::f16), Scalar::f32).read<float>(),
                ElementsAre(65504, infinity, -infinity));
}

TEST(Cast, RefusesCellsOfSeveralNumbers) {
    EXPECT_THROW(cast(Array(shared_device(), {3}, Type::parse("vec2f")), Scalar::i32), InputError);
}

}  // namespace
}  // namespace widegrid::test
