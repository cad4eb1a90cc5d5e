#include "widegrid/value.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <cstring>

#include "layout/input_error.hpp"
#include "widegrid/parameter.hpp"

namespace widegrid {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <class T>
std::vector<T> packed(std::string_view text, const Type& type) {
    const std::vector<std::byte> bytes = Value::parse(text).pack(type, "x");
    std::vector<T> values(bytes.size() / sizeof(T));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
}

std::string refusal(std::string_view text, const Type& type = {}) {
    return input_error_of([&] { packed<char>(text, type); });
}

Type particle() {
    return Type::record("Particle", {{"position", Type::parse("vec2f")}, {"mass", Scalar::f32}});
}

TEST(Value, ReadsNumbersAsWgslAndPythonWriteThem) {
    const std::vector<std::pair<std::string, Value>> cases{
        {"7", 7},        {" +7 ", 7},    {"-7i", -7},      {"7u", 7},          {"010", 10}, {"0xff", 255},
        {"0X1Fu", 31},   {"1e-3", 1e-3}, {".5", 0.5},      {"2.", 2.0},        {"2f", 2.0}, {"1.5h", 1.5},
        {"0x1p-2", .25}, {"true", true}, {"False", false}, {"-inf", -HUGE_VAL}};
    for (const auto& [text, value] : cases) EXPECT_EQ(Value::parse(text), value) << text;
    EXPECT_TRUE(std::isnan(packed<float>("nan", Scalar::f32).at(0)));
}

TEST(Value, PrintsWhatItReads) {
    for (const char* text : {"0.1", "true", "[[1, 2], [3, 4]]", "{mass: 2, position: [0, 1.5]}", "[]"}) {
        EXPECT_EQ(to_string(Value::parse(text)), text);
    }
    EXPECT_EQ(to_string(Value::parse("1, 2,3,")), "[1, 2, 3]");
    EXPECT_EQ(to_string(Value::parse(R"({"a": (1,), b=2})")), "{a: [1], b: 2}");
}

TEST(Value, RefusesOtherText) {
    for (const char* text :
         {"", "abc", "1 2", "1,,2", "--1", "1.5u", "0x", "[1", "[1,", "1]", "{1}", "{a", "1e999"}) {
        EXPECT_THAT(refusal(text), HasSubstr("is not a value")) << text;
    }
    EXPECT_EQ(refusal("1,x"), "'1,x' is not a value: 'x' is not a number");
    EXPECT_THAT(refusal(std::string(100000, '[')), HasSubstr("nest at most 32 deep"));
}

TEST(Value, QuotesLongTextInWholeCharacters) {
    const std::string start(79, 'a');
    EXPECT_THAT(refusal(start + "é"), testing::StartsWith("'" + start + "...' is not a value"));
}

TEST(Value, KeepsWideIntegersExact) {
    EXPECT_THAT(packed<uint64_t>("18446744073709551615", Scalar::u64), ElementsAre(UINT64_MAX));
    EXPECT_THAT(packed<int64_t>("-9223372036854775808", Scalar::i64), ElementsAre(INT64_MIN));
    EXPECT_THAT(packed<int64_t>("9007199254740993", Scalar::i64), ElementsAre(9007199254740993));
    EXPECT_THAT(packed<int32_t>("1e3", Scalar::i32), ElementsAre(1000));
}

TEST(Value, RefusesWhatDoesNotFit) {
    EXPECT_EQ(refusal("256", Scalar::u8), "x: 256 does not fit u8, which holds whole numbers from 0 to 255");
    const std::vector<std::pair<std::string, Scalar>> cases{{"-1", Scalar::u64},
                                                            {"0.5", Scalar::i32},
                                                            {"nan", Scalar::i32},
                                                            {"inf", Scalar::u32},
                                                            {"1e39", Scalar::f32},
                                                            {"65520", Scalar::f16},
                                                            {"2", Scalar::boolean},
                                                            {"2", Scalar::unorm8},
                                                            {"9223372036854775808", Scalar::i64},
                                                            {"18446744073709551616", Scalar::u64}};
    for (const auto& [text, scalar] : cases)
        EXPECT_THAT(refusal(text, scalar), HasSubstr("does not fit")) << text;
}

TEST(Value, RoundsNarrowFloats) {
    // 2049 and 2051 lie halfway between halves, and so do 2^-25 and 3 * 2^-25.
    EXPECT_THAT(
        packed<uint16_t>("1, -2, 2049, 2051, 65519, 0x1p-25, 0x3p-25, inf", Type::parse("array<f16, 8>")),
        ElementsAre(0x3c00, 0xc000, 0x6800, 0x6802, 0x7bff, 0, 2, 0x7c00));
    EXPECT_THAT(packed<uint8_t>("0, 0.2, 1", Type::parse("vec3<unorm8>")), ElementsAre(0, 51, 255));
}

TEST(Value, FillsArraysFromNestedListsFlatListsOrOneNumber) {
    const Type type = Type::parse("array<vec2<i32>, 2>");
    EXPECT_THAT(packed<int32_t>("[[1,2],[3,4]]", type), ElementsAre(1, 2, 3, 4));
    EXPECT_THAT(packed<int32_t>("1,2,3,4", type), ElementsAre(1, 2, 3, 4));
    EXPECT_THAT(packed<int32_t>("9", type), ElementsAre(9, 9, 9, 9));
    EXPECT_EQ(refusal("1,2", type), "x: array<vec2<i32>, 2> takes 4 values, not 2");
    EXPECT_EQ(refusal("[[1,2],[3]]", type), "x[1]: vec2<i32> takes 2 values, not 1");
}

TEST(Value, FillsStructsByNameOrInOrder) {
    for (const char* text : {"{mass: 3, position: [1, 2]}", "[[1, 2], 3]", "1,2,3"}) {
        EXPECT_THAT(packed<float>(text, particle()), ElementsAre(1, 2, 3)) << text;
    }
    EXPECT_THAT(refusal("{mas: 3}", particle()), HasSubstr("no field 'mas'; did you mean 'mass'?"));
    EXPECT_THAT(refusal("{mass: 3}", particle()), testing::ContainsRegex("'position' of .* is missing"));
    EXPECT_THAT(refusal("{position: 0, mass: 3, mass: 3}", particle()), HasSubstr("given twice"));
    EXPECT_EQ(refusal("{mass: 3}"), "x: f32 has no named fields");
}

TEST(Boundary, ReadsModesAndTheFill) {
    EXPECT_EQ(Boundary::parse("wrap"), Boundary(Mode::wrap));
    EXPECT_EQ(Boundary::parse("constant:1.5"), Boundary(Mode::constant, 1.5));
    EXPECT_EQ(Boundary::parse("constant:[1,0], mirror"),
              Boundary(std::vector{Mode::constant, Mode::mirror}, std::vector{1, 0}));
}

TEST(Boundary, ExplainsMistakes) {
    const auto message = [](const char* text) { return input_error_of([&] { Boundary::parse(text); }); };
    EXPECT_THAT(message("warp"), HasSubstr("did you mean 'wrap'?"));
    EXPECT_THAT(message("wrap,"), HasSubstr("'' is not a boundary"));
    EXPECT_THAT(message("wrap:1"), HasSubstr("only 'constant' takes a value"));
    EXPECT_THAT(message("constant:1,constant:2"), HasSubstr("all axes share one constant"));
}

}  // namespace
}  // namespace widegrid
