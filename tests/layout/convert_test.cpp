#include "layout/convert.hpp"

#include <gmock/gmock.h>

#include <cfloat>
#include <cmath>
#include <numeric>

#include "layout/box.hpp"
#include "layout/input_error.hpp"
#include "widegrid/host.hpp"

namespace widegrid {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <class To>
struct Converted {
    std::vector<To> values;
    bool rounded;
};

template <class To, class From>
Converted<To> convert_box(const Conversion& conversion, const Box& box, const std::vector<From>& from,
                          size_t count) {
    std::vector<To> to(count);
    const bool rounded =
        conversion(box, std::as_bytes(std::span(from)), std::as_writable_bytes(std::span(to)));
    return {to, rounded};
}

template <class To, class From>
Converted<To> convert(const std::vector<From>& from, const Type& from_type = type_of<From>(),
                      const Type& to_type = type_of<To>()) {
    const Conversion conversion(from_type, {from.size()}, to_type, "a");
    return convert_box<To>(conversion, whole_box(conversion.shape()), from, from.size());
}

template <class To, class From>
void expect_exact_range(From low, From high) {
    const auto result = convert<To>(std::vector{low, high});
    EXPECT_THAT(result.values, ElementsAre(std::numeric_limits<To>::min(), std::numeric_limits<To>::max()));
    EXPECT_FALSE(result.rounded);
    EXPECT_THROW(convert<To>(std::vector<From>{low - 1}), InputError);
    EXPECT_THROW(convert<To>(std::vector<From>{high + 1}), InputError);
}

TEST(Conversion, IntegersNeverWrap) {
    expect_exact_range<uint8_t>(0, 255);
    expect_exact_range<int8_t>(-128.0F, 127.0F);
    expect_exact_range<uint16_t>(0.0, 65535.0);
    expect_exact_range<int16_t>(-32768, 32767);
    expect_exact_range<uint32_t, int64_t>(0, UINT32_MAX);
    expect_exact_range<int32_t, double>(INT32_MIN, INT32_MAX);
    EXPECT_THROW(convert<int64_t>(std::vector{UINT64_MAX}), InputError);
    EXPECT_THROW(convert<int64_t>(std::vector{0x1p63}), InputError);
    for (const double value : {0.5, HUGE_VAL, std::nan("")}) {
        EXPECT_THROW(convert<int32_t>(std::vector{value}), InputError);
    }
}

TEST(Conversion, FloatsRoundAndSaySo) {
    EXPECT_FALSE(convert<float>(std::vector<double>{0.5, FLT_MAX, -HUGE_VAL, std::nan("")}).rounded);
    EXPECT_FALSE(convert<float>(std::vector<int64_t>{int64_t{1} << 40, INT64_MIN}).rounded);
    EXPECT_TRUE(convert<float>(std::vector{0.1}).rounded);
    EXPECT_TRUE(convert<float>(std::vector{(1 << 24) + 1}).rounded);
    EXPECT_TRUE(convert<double>(std::vector{UINT64_MAX}).rounded);
    EXPECT_THROW(convert<float>(std::vector{1e39}), InputError);
    EXPECT_EQ(Conversion(Scalar::f64, {}, Scalar::f32, "a").rounding_note(),
              "a: values were rounded from f64 to f32");
}

TEST(Conversion, EveryFiniteHalfSurvivesARoundTrip) {
    std::vector<uint16_t> halves(0x7c00);
    std::iota(halves.begin(), halves.end(), 0);
    const std::vector<float> floats = convert<float>(halves, Scalar::f16).values;
    for (const int bits : halves) {
        const int exponent = bits >> 10;
        ASSERT_EQ(floats[bits],
                  std::ldexp((bits & 1023) + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25));
    }
    const auto back = convert<uint16_t>(floats, Scalar::f32, Scalar::f16);
    EXPECT_EQ(back.values, halves);
    EXPECT_FALSE(back.rounded);
}

TEST(Conversion, Unorm8IsItsByteBesideIntegersAndAFractionBesideFloats) {
    const std::vector<uint8_t> bytes{0, 51, 255};
    EXPECT_TRUE(Conversion(Scalar::u8, {3}, Scalar::unorm8, "a").keeps_bytes());
    EXPECT_THAT(convert<int32_t>(bytes, Scalar::unorm8).values, ElementsAre(0, 51, 255));
    EXPECT_THAT(convert<float>(bytes, Scalar::unorm8).values, ElementsAre(0.0F, 0.2F, 1.0F));
    EXPECT_EQ(convert<uint8_t>(std::vector{0.0, 0.2, 1.0}, Scalar::f64, Scalar::unorm8).values, bytes);
    EXPECT_THROW(convert<uint8_t>(std::vector{1.01}, Scalar::f64, Scalar::unorm8), InputError);
}

TEST(Conversion, NamesTheIndexInTheWholeArray) {
    std::vector<int64_t> values(size_t{2} * 30000 * 3);
    values[(((1 * 30000) + 20000) * 3) + 2] = int64_t{1} << 40;
    const Conversion conversion(Scalar::i64, {9, 30000, 3}, Type::parse("vec3<i32>"), "a.npy");
    EXPECT_EQ(
        input_error_of(
            [&] { convert_box<int32_t>(conversion, {{5, 0}, {2, 30000}}, values, values.size()); }),
        "a.npy: the value 1099511627776 at [6, 20000, 2] does not fit i32, which holds whole numbers from "
        "-2147483648 to 2147483647");
}

TEST(Conversion, VectorsAreLastAxes) {
    const Type vec3 = Type::parse("vec3f");
    const Conversion gather(Scalar::f32, {4, 5, 3}, vec3, "a");
    EXPECT_EQ(gather.shape(), (Shape{4, 5}));
    EXPECT_EQ(gather.source_box({{1, 2}, {2, 3}}), (Box{{1, 2, 0}, {2, 3, 3}}));
    EXPECT_EQ(input_error_of([&] { Conversion(Scalar::f32, {4, 5}, vec3, "a"); }),
              "a holds f32 of shape 4x5, but vec3<f32> needs a shape that ends in 3");

    const Conversion spread(vec3, {4}, Scalar::i32, "a");
    const Box part{{2, 1}, {2, 2}};
    EXPECT_EQ(spread.shape(), (Shape{4, 3}));
    EXPECT_EQ(spread.source_box(part), (Box{{2}, {2}}));
    EXPECT_THAT(convert_box<int32_t>(spread, part, std::vector<float>{1, 2, 3, 4, 5, 6}, 4).values,
                ElementsAre(2, 3, 5, 6));
}

TEST(Conversion, RecordsMatchByFieldName) {
    const Type file = Type::record("", {{"id", Scalar::i32}, {"at", Type::parse("array<i32, 2>")}});
    const Type wanted = Type::record("Dot", {{"at", Type::parse("vec2<u8>")}, {"id", Scalar::u8}});
    const Conversion conversion(file, {2}, wanted, "a");
    const Box all = whole_box({2});
    EXPECT_THAT(convert_box<uint8_t>(conversion, all, std::vector{1, 2, 3, 4, 5, 6}, 6).values,
                ElementsAre(2, 3, 1, 5, 6, 4));
    EXPECT_THAT(
        input_error_of([&] { convert_box<uint8_t>(conversion, all, std::vector{1, 2, 3, 4, 5, -6}, 6); }),
        HasSubstr("-6 at [1].at[1] does not fit u8"));

    const Type other = Type::record("Dot", {{"at", Type::parse("vec2f")}, {"name", Scalar::u8}});
    EXPECT_THAT(
        input_error_of([&] { Conversion(file, {2}, other, "a"); }),
        HasSubstr("it holds: {id: i32, at: array<i32, 2>}\n  wanted:   Dot {at: vec2<f32>, name: u8}"));
    EXPECT_THROW(Conversion(file, {2}, Scalar::i32, "a"), InputError);
    EXPECT_THROW(Conversion(Scalar::i32, {3}, file, "a"), InputError);
}

}  // namespace
}  // namespace widegrid
