#include <bit>
#include <cmath>
#include <cstdlib>
#include <random>

#include "lang/compile.hpp"

namespace widegrid::lang {
namespace {

// The text stored into `r`, where `zero`, `big` and `n` are a known 0, a known 2^31 - 1 and an unknown i32.
std::string stored(std::string_view type, std::string_view expression) {
    const std::string text = wgsl(
        fmt::format("@kernel fn k(n: in<i32>, r: out<{}>) {{ let zero = 0; let big = 2147483647; r = {}; }}",
                    type, expression));
    const size_t start = text.find("    r = ") + 8;
    return text.substr(start, text.find(';', start) - start);
}

TEST(Folding, Literals) {
    EXPECT_EQ(stored("f32", "1. + .5 + 1e1 + 2.5E-1f + 0x1.8p1 + 0x.8 + 1f + 0X1P-2f"), "16.5f");
    EXPECT_EQ(stored("u32", "0xffu + 0x1f + 0"), "286u");
    EXPECT_EQ(stored("i32", "-2147483648"), "i32(-2147483648)");
    EXPECT_EQ(stored("f32", "1 / 2 /* nested /* comment */ */ + 1 / 2.0"), "0.5f");
    EXPECT_EQ(stored("f32", "-0.0"), "-0.0f");
}

TEST(Folding, FloatsRoundTrip) {
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
    std::vector<uint32_t> patterns{1, 0x007FFFFF, 0x7F7FFFFF, 0x15AE43FD};
    while (patterns.size() < 300) patterns.push_back(static_cast<uint32_t>(random() % 0x7F800000));
    for (const uint32_t bits : patterns) {
        const std::string text = stored("f32", fmt::format("bitcast<f32>({}u)", bits));
        EXPECT_EQ(std::bit_cast<uint32_t>(std::strtof(text.c_str(), nullptr)), bits) << text;
        EXPECT_EQ(std::bit_cast<uint32_t>(static_cast<float>(std::strtod(text.c_str(), nullptr))), bits)
            << text;
    }
}

TEST(Folding, KnownValuesFollowTheRunTimeRules) {
    EXPECT_EQ(stored("i32", "big + 2"), "-2147483647i");
    EXPECT_EQ(stored("i32", "7 / zero"), "7i");
    EXPECT_EQ(stored("i32", "7 % zero"), "0i");
    EXPECT_EQ(stored("i32", "(-big - 1) / (zero - 1)"), "i32(-2147483648)");
    EXPECT_EQ(stored("i32", "(zero - 7) / 2 * 10 + (zero - 7) % 2"), "-31i");
    EXPECT_EQ(stored("u32", "u32(zero) - 1"), "4294967295u");
    EXPECT_EQ(stored("i32", "1 << u32(zero + 33)"), "2i");
    EXPECT_EQ(stored("i32", "(zero - 8) >> 1"), "-4i");
    EXPECT_EQ(stored("i32", "i32(f32(big) * 4)"), "2147483520i");
    EXPECT_EQ(stored("u32", "u32(f32(zero) - 1.5)"), "0u");
    EXPECT_EQ(stored("f32", "f32(zero) + 16777216 + 1 + 1"), "1.6777216e+07f");
}

TEST(Folding, LegalCodeNeverBecomesAnIllegalConstant) {
    EXPECT_EQ(stored("i32", "n / zero"), "{n} / at_run_time");
    EXPECT_EQ(stored("i32", "n << u32(big)"), "{n} << 31u");
    EXPECT_EQ(stored("i32", "vec2(n, 1)[big]"), "vec2<i32>({n}, 1i).y");
    EXPECT_EQ(stored("i32", "clamp(n, big, zero)"), "clamp({n}, at_run_time, at_run_time_2)");
    EXPECT_EQ(stored("f32", "1 / f32(zero)"), "wg_lang_f32_of_bits(0x7f800000u)");
    EXPECT_EQ(stored("f32", "log(f32(zero))"), "wg_lang_f32_of_bits(0xff800000u)");
}

TEST(Folding, Builtins) {
    EXPECT_EQ(stored("vec4f", "vec4(round(2.5), fract(-0.25), sign(-3.0), smoothstep(0, 2, 1))"),
              "vec4<f32>(2.0f, 0.75f, -1.0f, 0.5f)");
    EXPECT_EQ(stored("vec3i", "vec3(abs(-3), clamp(9, 0, 4), dot(vec2(1, 2), vec2(3, 4)))"),
              "vec3<i32>(3i, 4i, 11i)");
    EXPECT_EQ(stored("vec3f", "cross(vec3(1, 0, 0), vec3(0, 1, 0)) * length(vec2(3, 4))"),
              "vec3<f32>(0.0f, 0.0f, 5.0f)");
    EXPECT_EQ(
        stored("vec4i",
               "vec4(firstLeadingBit(-2), firstTrailingBit(0), countOneBits(-1), extractBits(0xf0, 4, 4))"),
        "vec4<i32>(0i, -1i, 32i, -1i)");
    EXPECT_EQ(stored("vec2u", "vec2(reverseBits(1u), insertBits(0xffu, 0u, 4, 2))"),
              "vec2<u32>(2147483648u, 207u)");
    EXPECT_EQ(stored("u32", "pack4x8unorm(vec4(1, 0, 0.5, 2)) ^ 0xff8000ff"), "0u");
    EXPECT_EQ(stored("vec2f", "unpack2x16float(pack2x16float(vec2(1.5, 2049)))"), "vec2<f32>(1.5f, 2048.0f)");
    EXPECT_EQ(stored("vec4i", "unpack4xI8(pack4xI8Clamp(vec4(-200, 200, -1, 5)))"),
              "vec4<i32>(-128i, 127i, -1i, 5i)");
    EXPECT_EQ(stored("vec2f", "vec2(modf(-2.5).whole, f32(frexp(8.0).exp))"), "vec2<f32>(-2.0f, 4.0f)");
    EXPECT_EQ(stored("vec2i", "select(vec2(1, 2), vec2(3, 4), vec2(1, 5) < vec2(2))"), "vec2<i32>(3i, 2i)");
}

TEST(Folding, Matrices) {
    EXPECT_EQ(stored("vec3f", "mat2x3(1, 2, 3, 4, 5, 6) * vec2(1, 10)"), "vec3<f32>(41.0f, 52.0f, 63.0f)");
    EXPECT_EQ(stored("vec2f", "vec3(1, 10, 100) * mat2x3(1, 2, 3, 4, 5, 6)"), "vec2<f32>(321.0f, 654.0f)");
    EXPECT_EQ(stored("vec2f", "transpose(mat2x3(1, 2, 3, 4, 5, 6))[2]"), "vec2<f32>(3.0f, 6.0f)");
    EXPECT_EQ(
        stored("f32", "determinant(mat3x3(2, 0, 1, 1, 3, 2, 1, 1, 4) * mat3x3(1, 0, 0, 0, 2, 0, 0, 0, 1))"),
        "36.0f");
}

TEST(Folding, WideConstantsNeedNoFeature) {
    EXPECT_EQ(stored("u64", "(1lu << 40) + 5"), "vec2<u32>(0x5u, 0x100u)");
    EXPECT_EQ(stored("i64", "-1"), "vec2<u32>(0xffffffffu, 0xffffffffu)");
}

TEST(Folding, TheDeadSideIsDropped) {
    EXPECT_EQ(taps(kernel("if (1 > 2) { b = a[1]; } else if (true) { b = a[2]; } else { b = a[3]; }")),
              "a[2]");
    EXPECT_EQ(taps(kernel("b = select(a[1], a[2], true);")), "a[2]");
    EXPECT_EQ(taps(kernel("if (false && a[1] > 0) { b = 1; } if (a[2] > 0 || true) { b = a[3]; }")), "a[3]");
    EXPECT_EQ(
        taps(kernel(
            "switch 2 { case 1: { b = a[1]; } case 2, 3: { b = a[2]; break; } default: { b = a[3]; } }")),
        "a[2]");
}

TEST(Folding, AVariableIsKnownUntilARunTimeBranchChangesIt) {
    EXPECT_EQ(
        taps(kernel("var d = vec2(1, 2); d.y += 3; var e = 7; if (a > 0) { e = 8; b = a[e]; } b += a[d.y];")),
        "a[0] a[8] a[5]");
    EXPECT_EQ(taps(kernel("var e = 7; if (a > 0) { e = 8; } else { b = a[e]; }")), "a[0] a[7]");
    EXPECT_EQ(mistake(kernel("var e = 7; if (a > 0) { e = 8; } b = a[e];")),
              "2:40: this offset of 'a' is not constant");
    EXPECT_EQ(mistake(kernel("var e = 7; let p = &e; *p = n; b = a[e];")),
              "2:38: this offset of 'a' is not constant");
}

TEST(Folding, ConstantsMayComeInAnyOrder) {
    EXPECT_EQ(taps(kernel("b = a[D.reach];",
                          "const D = S(twice(N)); struct S { reach: I } alias I = i32; const N = 3;"
                          "const_assert N < 4; fn twice(x: i32) -> i32 { return 2 * x; }")),
              "a[6]");
}

}  // namespace
}  // namespace widegrid::lang
