#include "widegrid/elementwise.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "support/devices.hpp"
#include "widegrid/error.hpp"

namespace widegrid::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Device plain_device() {
    return shared_device({.limits = LimitSet::defaults});
}

template <class T>
Array row(const std::vector<T>& cells) {
    return Array::from(plain_device(), {cells.size()}, cells);
}

TEST(Elementwise, AgreesWithTheHostOnFloats) {
    struct Case {
        std::string_view name;
        double (*reference)(double);
    };
    const std::vector<float> cells{1e-20F, 1e-3F, 0.7F, 1.0001F, 3.1415927F, 50, 12345.678F, 3e30F};
    for (const auto& [name, reference] :
         std::vector<Case>{{"log", [](double x) { return std::log(x); }},
                           {"log1p", [](double x) { return std::log1p(x); }},
                           {"tanh", [](double x) { return std::tanh(x); }},
                           {"arcsinh", [](double x) { return std::asinh(x); }},
                           {"cbrt", [](double x) { return std::cbrt(x); }},
                           {"tan", [](double x) { return std::tan(x); }},
                           {"arctan", [](double x) { return std::atan(x); }},
                           {"rint", [](double x) { return std::rint(x); }}}) {
        const std::vector<float> found = elementwise(name, {row(cells)}).read<float>();
        for (size_t i = 0; i < cells.size(); ++i)
            EXPECT_FLOAT_EQ(found[i], static_cast<float>(reference(cells[i]))) << name << " " << cells[i];
    }
    EXPECT_THAT(elementwise("power", {row<float>({-2, 0, 10}), 3}).read<float>(), ElementsAre(-8, 0, 1000));
    EXPECT_THAT(elementwise("floor_divide", {row<float>({1, -1}), 0.1}).read<float>(), ElementsAre(9, -10));
}

TEST(Elementwise, WrapsIntegersAndRoundsTheirQuotientsDown) {
    const Array a = row<int8_t>({-128, -7, 7, 127});
    const Array b = row<int8_t>({-1, 2, -2, 0});
    EXPECT_THAT(elementwise("add", {a, 1}).read<int8_t>(), ElementsAre(-127, -6, 8, -128));
    EXPECT_THAT(elementwise("floor_divide", {a, b}).read<int8_t>(), ElementsAre(-128, -4, -4, 0));
    EXPECT_THAT(elementwise("remainder", {a, b}).read<int8_t>(), ElementsAre(0, 1, -1, 0));
    EXPECT_THAT(elementwise("power", {a, 3}).read<int8_t>(), ElementsAre(0, -87, 87, 127));
    EXPECT_THAT(elementwise("right_shift", {a, b}).read<int8_t>(), ElementsAre(-1, -2, 0, 127));
    EXPECT_THAT(elementwise("clip", {a, -1000, 5}).read<int8_t>(), ElementsAre(-128, -7, 5, 5));
    EXPECT_THAT(elementwise("add", {a, Operand(1, Scalar::i32)}).read<int32_t>(),
                ElementsAre(-127, -6, 8, 128));
}

TEST(Elementwise, ComparesSignedWithUnsignedOnEveryDevice) {
    constexpr uint64_t most = std::numeric_limits<uint64_t>::max();
    const Array less = elementwise("less", {row<int64_t>({-1, 5, 5}), row<uint64_t>({0, 5, most})});
    EXPECT_THAT(cast(less, Scalar::u8).read<uint8_t>(), ElementsAre(1, 0, 1));
}

TEST(Elementwise, CountsAUnormAsItsByte) {
    Array image(plain_device(), {3}, Scalar::unorm8);
    elementwise_into(image, "add", {image, row<uint8_t>({1, 128, 255})});
    elementwise_into(image, "add", {image, 1});
    EXPECT_THAT(cast(image, Scalar::i32).read<int32_t>(), ElementsAre(2, 129, 0));
}

TEST(Elementwise, CopiesNoSmallOperandAndCompilesNothingForANewNumber) {
    const Device device = fresh_device();
    const Array a(device, {512, 512}, Scalar::f32);
    elementwise_into(a, "add", {a, Array::from(device, {512, 1}, std::vector<float>(512, 1))});
    elementwise_into(a, "multiply", {a, 2.5});
    const uint64_t shaders = device.stats().shaders;
    elementwise_into(a, "multiply", {a, 4});
    EXPECT_EQ(device.stats().shaders, shaders);
    EXPECT_LT(device.stats().peak_bytes, 6 * a.size());
    EXPECT_THAT(a.read<float>(), testing::Each(10));
}

TEST(Elementwise, NamesMistakes) {
    const Array a = row<uint8_t>({1, 2});
    const auto refused = [](std::string_view name, const std::vector<Operand>& operands, const char* text) {
        EXPECT_THAT([&] { elementwise(name, operands); }, ThrowsMessage<InputError>(HasSubstr(text)));
    };
    refused("sqr", {a}, "there is no elementwise function 'sqr'");
    refused("add", {a}, "add takes 2 operands, not 1");
    refused("add", {1, 2}, "add needs an array");
    refused("add", {a, 256}, "add: 256 does not fit u8");
    refused("add", {a, Operand(std::vector{1, 2}, std::nullopt)}, "an array or a single number");
    refused("invert", {row<float>({1})}, "invert does not take f32");
    refused("divide", {a, a}, "computes in f64, for which this device has no arithmetic");
}

}  // namespace
}  // namespace widegrid::test
