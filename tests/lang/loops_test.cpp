#include "lang/compile.hpp"

namespace widegrid::lang {
namespace {

Phase phase_of(std::string_view body) {
    return compile(kernel(body)).phases.at(0);
}

TEST(Loops, EveryFormUnrolls) {
    for (const char* body : {
             "for (var i = -1; i <= 1; i++) { b += a[i]; }",
             "var i = -1; while (i < 2) { b += a[i]; i += 1; }",
             "var i = -1; loop { if (i > 1) { break; } b += a[i]; i++; }",
             "var i = -1; loop { b += a[i]; continuing { i++; break if i == 2; } }",
             "for (var i = 3u; i > 0; i--) { b += a[2 - i32(i)]; }",
             "for (var i = -1; ; i++) { b += a[i]; if (i == 1) { return; } }",
         }) {
        EXPECT_EQ(taps(kernel(body)), "a[-1] a[0] a[1]") << body;
        const std::string text = wgsl(kernel(body));
        EXPECT_EQ(occurrences(text, "loop") + occurrences(text, "switch") + occurrences(text, "var i"), 0)
            << text;
    }
}

TEST(Loops, AConstantContinueCostsNothing) {
    EXPECT_THAT(wgsl(kernel("b = a; for (var i = -1; i <= 1; i++) { if (i == 0) { continue; } b += a[i]; }")),
                HasSubstr("    b = {a[0]};\n    b = b + {a[-1]};\n    b = b + {a[1]};\n    return"));
}

TEST(Loops, ARunTimeBreakLeavesASwitch) {
    EXPECT_THAT(wgsl(kernel("b = a; for (var i = 1; i < 3; i++) { if (a[i] < 0) { break; } b += a[i]; }")),
                HasSubstr(R"(
    switch 0 {
        default: {
            if ({a[1]} < 0.0f) {
                break;
            }
            b = b + {a[1]};
            if ({a[2]} < 0.0f) {
                break;
            }
            b = b + {a[2]};
        }
    }
)"));
}

TEST(Loops, AJumpOutOfAnInnerSwitchSetsAFlag) {
    const std::string text =
        wgsl(kernel("for (var i = 0; i < 1; i++) { if (a < 0) { continue; } if (a > 9) { break; } b = a; }"));
    EXPECT_THAT(text, HasSubstr("done = true;"));
    EXPECT_THAT(text, HasSubstr("if (done) {"));
    EXPECT_THAT(text, Not(HasSubstr("loop")));
}

TEST(Loops, ACounterIsUnknownAfterARunTimeBreak) {
    EXPECT_EQ(taps(kernel("var i = 0; for (; i < 2; i++) { if (a > 0) { continue; } } b = a[i];")),
              "a[0] a[2]");
    EXPECT_EQ(mistake(kernel("var i = 0; for (; i < 2; i++) { if (a > 0) { break; } } b = a[i];")),
              "2:63: this offset of 'a' is not constant");
}

TEST(Loops, AConditionMayBePartlyConstant) {
    EXPECT_EQ(taps(kernel("for (var i = 0; i < 3 && a[i] > 0; i++) { b += 1; }")), "a[0] a[1] a[2]");
}

TEST(Loops, LocalArraysGetConstantIndices) {
    EXPECT_THAT(
        wgsl(kernel("var v: array<f32, 2>; for (var i = 0; i < 2; i++) { v[i] = a[i]; } b = v[0] * v[1];")),
        HasSubstr("    v[0] = {a[0]};\n    v[1] = {a[1]};\n"));
}

TEST(Loops, ALongOneStaysALoopAndIsCounted) {
    for (const char* body : {
             "b = a; for (var i = 0; i < 1000; i++) { b = sin(b); }",
             "b = a; for (var i = 3000u; i != 0; i -= 3) { b = sin(b); }",
             "b = a; var i = 0; while (i < 1000) { b = sin(b); if (b > 2) { break; } i++; }",
         }) {
        const Phase phase = phase_of(body);
        EXPECT_EQ(occurrences(wgsl(kernel(body)), "sin"), 1) << body;
        EXPECT_FALSE(phase.unbounded) << body;
        EXPECT_GE(phase.operations, 4000) << body;
        EXPECT_LE(phase.operations, 12000) << body;
    }
    EXPECT_GE(phase_of("for (var i = 0; i < 2000000000; i++) { b += a; }").operations, 2000000000);
}

TEST(Loops, ALongOneUnrollsForItsOffsets) {
    EXPECT_EQ(phase_of("for (var i = 0; i < 250; i++) { b += a[i]; }").taps.size(), 250);
    EXPECT_EQ(phase_of("for (var i = 0; i < 1000; i++) { b += a[i ^ 1]; }").taps.size(), 1000);
    const std::string text =
        wgsl(kernel("for (var t = 0; t < 1000; t++) { for (var i = 0; i < 3; i++) { b += a[i]; } }"));
    EXPECT_EQ(occurrences(text, "loop"), 1);
    EXPECT_EQ(occurrences(text, "{a["), 3);
}

TEST(Loops, OneOverManyNeighboursRoamsBetweenTwoCorners) {
    for (const auto& [body, corners] : {
             std::pair{"for (var i = 0; i < 1000; i++) { b += a[i]; }", "a[0] a[999]"},
             {"for (var i = 900u; i > 0; i -= 3) { let d = 5 - i32(i); b += a[-2 * d]; }", "a[-4] a[1790]"},
             {"for (var i = 0; i < 1681; i++) { b += a[i / 41 - 20, i % 41 - 20]; }", "a[-20,-20] a[20,20]"},
         }) {
        EXPECT_EQ(taps(kernel(body)), corners) << body;
        EXPECT_TRUE(phase_of(body).roams) << body;
        EXPECT_FALSE(phase_of(body).unbounded) << body;
    }
}

TEST(Loops, OnlyTheOuterOneOfAWindowStays) {
    const std::string body =
        "for (var y = -20; y <= 20; y++) { for (var x = -20; x <= 20; x++) { b += a[y, x]; } }";
    EXPECT_EQ(occurrences(wgsl(kernel(body)), "loop"), 1);
    EXPECT_EQ(taps(kernel(body)), "a[-20,-20] a[20,20]");
}

TEST(Loops, ALongOneUnrollsForItsComponents) {
    const Program program = compile(
        "@kernel fn k(f: in<array<f32, 400>>, b: out<f32>) {"
        " for (var i = 0; i < 400; i += 2) { b += f[0][i]; } }");
    EXPECT_EQ(program.phases[0].taps.size(), 200);
}

TEST(Loops, OneOfConstantsIsEvaluated) {
    EXPECT_EQ(taps(kernel("var s = 0; for (var i = 1; i <= 1000; i++) { s += i; } b = a[s];")), "a[500500]");
}

TEST(Loops, OneWithAnUnknownEndIsUnbounded) {
    for (const char* body : {
             "for (var i = 0; i < n; i++) { b += a; }",
             "b = a; while (true) { b /= 2; if (b < 1) { break; } }",
             "var i = 0; while (i < 3) { if (a > 0) { continue; } i++; }",
             "for (var i = 0u; i <= 4294967295u; i++) { b += a; }",
         }) {
        EXPECT_TRUE(phase_of(body).unbounded) << body;
        EXPECT_EQ(occurrences(wgsl(kernel(body)), "loop"), 1) << body;
    }
}

TEST(Loops, AConstParameterIsAConstantBound) {
    const std::string source =
        "@kernel fn k(a: in<f32>, b: out<f32>, @const r: i32 = 0) {"
        " var v: array<f32, 2 * r + 1>; for (var i = -r; i <= r; i++) { v[i + r] = a[i]; } b = v[r]; }";
    EXPECT_EQ(taps(source), "a[0]");
    EXPECT_EQ(taps(source, {.constants = {{"r", 1}}}), "a[-1] a[0] a[1]");
}

}  // namespace
}  // namespace widegrid::lang
