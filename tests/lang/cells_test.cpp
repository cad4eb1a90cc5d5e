#include "lang/compile.hpp"

namespace widegrid::lang {
namespace {

using testing::ElementsAre;

TEST(Cells, HeatBecomesAFunctionOfItsTaps) {
    EXPECT_EQ(wgsl(R"(@kernel fn heat(u: inout<f32>, alpha: f32 = 0.2) {
                          u += alpha * (u[-1, 0] + u[1, 0] - 2 * u[0, 0]);
                      })"),
              "fn wg_kernel_heat(wg_cell: {cell}) -> {result} {\n"
              "    var u = {u[0,0]};\n"
              "    u = u + {alpha.0} * ({u[-1,0]} + {u[1,0]} - 2.0f * {u[0,0]});\n"
              "    return {result}(u);\n"
              "}\n\n");
}

TEST(Cells, OffsetsEndOnTheLastAxis) {
    EXPECT_EQ(compile(kernel("b = a[5];")).phases[0].taps[0].offset, (Offset{0, 0, 5}));
    EXPECT_EQ(compile(kernel("b = a[4, -5];")).phases[0].taps[0].offset, (Offset{0, 4, -5}));
    EXPECT_EQ(compile(kernel("b = a[3, 4, 1 << 20];")).phases[0].taps[0].offset, (Offset{3, 4, 1 << 20}));
}

TEST(Cells, OnlyTheLeavesUsedAreTaps) {
    const auto reading = [](std::string_view body) {
        return taps(
            fmt::format("struct S {{ at: vec2f, mass: f16, w: array<u8, 3> }}\n"
                        "@kernel fn k(s: in<S>, b: out<f32>) {{ {} }}",
                        body));
    };
    EXPECT_EQ(reading("b = s[1, 0].mass;"), "s[1,0].2");
    EXPECT_EQ(reading("b = s[0, 1].at.yy.x;"), "s[0,1].1");
    EXPECT_EQ(reading("let n = s[0, 1]; let w = n.w; b = f32(w[2]);"), "s[0,1].5");
    EXPECT_EQ(reading("b = length(s.at);"), "s.0 s.1");
    EXPECT_EQ(reading("b = f32(s.w[iteration()]);"), "s.3 s.4 s.5");
    EXPECT_EQ(reading("let unused = s[1].mass; _ = s[2];"), "");
}

TEST(Cells, OffsetsFoldThroughTablesAndHelpers) {
    EXPECT_EQ(taps(R"(
        const CX = array(0, 1, -1);
        fn opposite(i: i32) -> i32 {
            for (var j = 0; j < 3; j++) { if (CX[j] == -CX[i]) { return j; } }
            return 0;
        }
        @kernel fn stream(f: inout<array<f32, 3>>) {
            var g: array<f32, 3>;
            for (var i = 0; i < 3; i++) { g[i] = f[-CX[i]][opposite(i)]; }
            f = g;
        })"),
              "f[0].0 f[-1].2 f[1].1");
}

TEST(Cells, AnInoutThatMayKeepItsValueIsRead) {
    EXPECT_EQ(taps("@kernel fn k(u: inout<f32>) { u = u[1]; }"), "u[1]");
    EXPECT_EQ(taps("@kernel fn k(u: inout<f32>) { if (u[1] > 0) { u = 1; } }"), "u[0] u[1]");
    EXPECT_EQ(taps("@kernel fn k(u: inout<f32>) { if (u[1] > 0) { return; } u = 1; }"), "u[0] u[1]");
}

TEST(Cells, WritesAreOutsAndChangedInouts) {
    const std::string source =
        "@kernel fn k(p: inout<f32>, q: inout<f32>, r: out<f32>, @const on: bool = false) {"
        " if (on) { p = 1; } q = p; }";
    EXPECT_THAT(compile(source).phases[0].writes, ElementsAre(1, 2));
    EXPECT_THAT(compile(source, {.constants = {{"on", true}}}).phases[0].writes, ElementsAre(0, 1, 2));
    EXPECT_THAT(wgsl("@kernel fn k(p: inout<f32>) {}"), HasSubstr("fn wg_kernel_k(wg_cell: {cell}) {"));
}

TEST(Cells, AnEarlyReturnStores) {
    EXPECT_EQ(occurrences(wgsl(kernel("if (a > 0) { b = 1; return; } b = 2;")), "return {result}(b);"), 2);
}

TEST(Cells, BoolsCrossHolesAsWords) {
    const std::string text = wgsl("@kernel fn k(a: in<bool>, b: out<bool>) { b = !a; }");
    EXPECT_THAT(text, HasSubstr("b = !({a} != 0u);"));
    EXPECT_THAT(text, HasSubstr("return {result}(u32(b));"));
}

TEST(Cells, NarrowTypesAreSeenWide) {
    const std::string text = wgsl(
        "enable f16; alias H = vec2<f16>;"
        "@kernel fn k(a: in<H>, b: out<array<unorm8, 1>>) { let h: vec2h = a; (b)[0] = h.y + 1.0h; }");
    EXPECT_THAT(text, HasSubstr("b[0] = {a.1} + 1.0f;"));
    EXPECT_THAT(text, Not(HasSubstr("f16")));
}

TEST(Cells, TheRankComesFromOffsetsOrCoordinates) {
    EXPECT_EQ(compile(kernel("b = a;")).rank, std::nullopt);
    EXPECT_EQ(compile(kernel("b = f32(index64().x);"), {.rank = 7}).rank, std::nullopt);
    EXPECT_EQ(compile(kernel("b = f32(index());")).rank, 1);
    EXPECT_EQ(compile(kernel("b = f32(index().y);")).rank, 2);
    EXPECT_EQ(compile(kernel("b = f32(index().y) + a[0, 0, 1];")).rank, 3);
    EXPECT_EQ(compile(kernel("b = f32(shape().w);")).rank, 4);
    EXPECT_EQ(compile(kernel("b = f32(index().y);"), {.rank = 3}).rank, 3);
}

TEST(Cells, APhaseSaysWhichCoordinatesItUses) {
    const Phase phase = compile(kernel("let unused = shape(); b = f();",
                                       "fn f() -> f32 { return f32(index().x + iteration()); }"))
                            .phases[0];
    EXPECT_TRUE(phase.uses_index && phase.uses_iteration);
    EXPECT_FALSE(phase.uses_shape || phase.uses_index64);
}

TEST(Helpers, OneWithoutHolesIsDeclaredOnce) {
    const std::string text = wgsl(
        "fn scale(x: f32, by: f32) -> f32 { return x * by; } fn unused() { let x: u32 = 1.5; }"
        "@kernel fn p(u: inout<f32>) { u = scale(u, 2); }"
        "@kernel fn q(u: inout<f32>) { u = scale(u, 3); }");
    EXPECT_EQ(occurrences(text, "fn scale"), 1);
    EXPECT_THAT(text, HasSubstr("scale(u, 3.0f)"));
    EXPECT_THAT(text, Not(HasSubstr("unused")));
}

TEST(Helpers, OneWithAnArrayIsClonedForEachOffset) {
    const std::string source =
        "fn at(g: in<f32>, d: i32) -> f32 { return g[d] - g; }"
        "@kernel fn k(u: inout<f16>) { u = 1; u += at(u, 1) + at(u, 2) + at(u, 1); }";
    EXPECT_EQ(taps(source), "u[1] u[0] u[2]");
    EXPECT_THAT(wgsl(source), HasSubstr("at(wg_cell) + at_2(wg_cell) + at(wg_cell)"));
}

TEST(Helpers, AConstantBoundUnrollsTheirLoops) {
    const std::string power =
        "fn power(x: f32, k: i32) -> f32 { var p = 1.0; for (var i = 0; i < k; i++) { p *= x; } return p; }";
    EXPECT_THAT(wgsl(kernel("b = power(a, 3);", power)), Not(HasSubstr("loop")));
    EXPECT_TRUE(compile(kernel("b = power(a, n);", power)).phases[0].unbounded);
}

TEST(Helpers, EffectsKeepTheirOrder) {
    const std::string text = wgsl(kernel("var s = n; if (s > 0 && bump(&s) > s) { b = 1; }",
                                         "fn bump(p: ptr<function, i32>) -> i32 { *p += 1; return *p; }"));
    EXPECT_THAT(text,
                HasSubstr("    if (test) {\n        let result = bump(&s);\n        let before_2 = s;\n"));
}

TEST(Output, NamesAvoidWhatIsPredeclaredOrGenerated) {
    const std::string text =
        wgsl(kernel("{ let max = a; let wg_cell = max; let filter = wg_cell; b = filter; } b = max(b, 0);"));
    EXPECT_THAT(text, HasSubstr("let my_wg_cell = my_max;\n    let my_filter = my_wg_cell;"));
    EXPECT_THAT(text, HasSubstr("b = max(b, 0.0f);"));
}

TEST(Output, ParenthesesKeepTheMeaning) {
    EXPECT_THAT(wgsl(kernel("b = a - (a - -(-a)) / (a * a);")),
                HasSubstr("b = {a} - ({a} - -(-{a})) / ({a} * {a});"));
    EXPECT_THAT(wgsl(kernel("b = f32(((n + 1) << 2) & 7);")), HasSubstr("(({n} + 1i) << 2u) & 7i"));
}

TEST(Output, StatementsKnowTheirOrigin) {
    const Module module(kernel("let x = 2.0;\n  b = x * a;"), "k.wgsl");
    const Code code = module.specialise({}).phases[0].code;
    const auto store =
        std::ranges::find_if(code, [](const Piece& piece) { return piece.text.starts_with("    b = "); });
    ASSERT_NE(store, code.end());
    EXPECT_EQ(to_string(module.diagnose(store->origin, "here")),
              "k.wgsl:3:3: error: here\n    b = x * a;\n    ^~~~~~~~~");
}

TEST(Wide, NumbersStayWordsUnlessTheyNeedArithmetic) {
    const Specialisation able{.features = {.int64 = true, .float64 = true}};
    const std::string copy =
        wgsl("@kernel fn k(a: in<f64>, b: out<f64>) { b = select(a, 1.0, a < a[1]); }", able);
    EXPECT_THAT(copy, HasSubstr("vec2<u32>(0x0u, 0x3ff00000u)"));
    EXPECT_THAT(copy, HasSubstr("wg_lang_less_f64({a[0]}, {a[1]})"));
    EXPECT_THAT(copy, Not(HasSubstr(": f64")));
    EXPECT_THAT(wgsl("@kernel fn k(a: in<f64>, b: out<f64>) { b = a * 0.1; }", able),
                HasSubstr("b = wg_lang_f64_of_words({a}) * 0.1lf;"));
}

}  // namespace
}  // namespace widegrid::lang
