#include "lang/compile.hpp"

namespace widegrid::lang {
namespace {

TEST(Parameters, OneNameIsOneParameter) {
    const Module module(R"(
        struct Body { at: vec2<f16>, alive: bool }
        @kernel fn first(a: in<Body>, t: out<u8>, rate: f32) {}
        @kernel fn second(@boundary(wrap, constant, 2) t: inout<u8>, rate: f32 = 1.0 / 4, @const r: vec2i = vec2(1, -2)) {})",
                        "k.wgsl");
    const std::vector<Parameter>& all = module.parameters();
    ASSERT_EQ(all.size(), 4);
    EXPECT_EQ(to_string(all[0].type), "Body {at: vec2<f16>, alive: bool}");
    EXPECT_TRUE(all[0].input && !all[0].output);
    EXPECT_TRUE(!all[1].input && all[1].output);
    EXPECT_EQ(all[1].boundary, Boundary({Mode::wrap, Mode::constant}, 2));
    EXPECT_EQ(all[2].kind, Parameter::Kind::value);
    EXPECT_EQ(all[2].default_value, Value(0.25));
    EXPECT_EQ(all[3].kind, Parameter::Kind::constant);
    EXPECT_EQ(all[3].default_value, Value(std::array{1, -2}));
}

TEST(Parameters, AValueIsBuiltFromItsLeaves) {
    EXPECT_THAT(wgsl("struct P { on: bool, v: vec2f } @kernel fn k(b: out<vec2f>, p: P = P(true, vec2(0))) { "
                     "b = p.v; }"),
                HasSubstr("b = vec2<f32>({p.1}, {p.2});"));
}

TEST(Parameters, TheCallDecidesAnOpenLength) {
    const std::string source = R"(
        fn last(v: array<f32>) -> f32 { return v[arrayLength(v) - 1]; }
        @kernel fn k(a: in<f32>, b: out<f32>, @const w: array<f32> = array(1, 0, 3)) {
            for (var i = 0u; i < arrayLength(&w); i++) { if (w[i] != 0) { b += w[i] * a[i]; } }
            b /= last(w);
        })";
    EXPECT_TRUE(Module(source, "k.wgsl").parameters()[2].open);
    EXPECT_EQ(taps(source), "a[0] a[2]");
    EXPECT_THAT(wgsl(source, {.constants = {{"w", std::vector{0.0, 0.1}}}}),
                HasSubstr("0.1f * {a[1]};\n    b = b / 0.1f;"));
    EXPECT_EQ(report(source, {.constants = {{"w", std::vector<double>{}}}}),
              "'w' takes 1 to 4096 elements, not 0");
}

TEST(Parameters, AConstantMustBeGivenAndFit) {
    const std::string source = "@kernel fn k(b: out<u32>, @const r: u8) { b = r; }";
    EXPECT_THAT(wgsl(source, {.constants = {{"r", 255}}}), HasSubstr("b = 255u;"));
    EXPECT_EQ(report(source), "'r' is @const u8 with no default, so it needs a value");
    EXPECT_THAT(report(source, {.constants = {{"r", 256}}}), testing::StartsWith("'r': 256 does not fit u8"));
}

TEST(Parameters, Mistakes) {
    const auto with = [](std::string_view formal) {
        return mistake(fmt::format("@kernel fn k(b: out<f32>,\n{}) {{}}", formal));
    };
    EXPECT_EQ(with("steps: u32"),
              "2:1: a parameter cannot be named 'steps', which is an option of every call");
    EXPECT_EQ(with("t: table"), "2:4: 'table' takes the type of a cell, as in table<f32>");
    EXPECT_EQ(with("h: accum<u8>"), "2:10: an accum holds u32, i32 or f32, not u8");
    EXPECT_EQ(with("a: inn<f32>"), "2:4: unknown type 'inn'; did you mean 'in'?");
    EXPECT_EQ(with("a: array<f32>"), "2:4: this array needs a length, as in array<f32, 9>");
    EXPECT_EQ(with("m: mat2x2f"), "2:4: a cell or an argument cannot hold a matrix");
    EXPECT_EQ(with("k: i32 = 0.5"), "2:10: the default of 'k' must be i32, not f32");
    EXPECT_EQ(with("@const a: in<f32>"), "2:1: an array parameter cannot be @const");
    EXPECT_EQ(with("@boundary(warp) a: in<f32>"), "2:11: unknown boundary 'warp'; did you mean 'wrap'?");
    EXPECT_EQ(with("@boundary(wrap, 1) a: in<f32>"),
              "2:17: a boundary's value comes last, and needs the mode 'constant'");
    EXPECT_THAT(with("@boundary(constant, -1) a: in<u8>"),
                testing::StartsWith("2:21: the boundary's value: -1 does not fit u8"));
    EXPECT_EQ(with("b: f32"), "2:1: 'b' is declared twice");
}

TEST(Parameters, PhasesMustAgree) {
    EXPECT_EQ(
        report("@kernel fn p(u: inout<f32>) {}\n@kernel fn q(u: inout<i32>) {}"),
        R"(k.wgsl:2:14: error: 'u' is an array of i32 here, but an array of f32 in an earlier @kernel function
    @kernel fn q(u: inout<i32>) {}
                 ^
k.wgsl:1:14: note: parameters of one name are one parameter; the first is here
    @kernel fn p(u: inout<f32>) {}
                 ^)");
    EXPECT_EQ(
        mistake("@kernel fn p(u: inout<f32>, k: f32 = 1) {}\n@kernel fn q(u: inout<f32>, k: f32 = 2) {}"),
        "2:29: 'k' has another default in an earlier @kernel function");
}

}  // namespace
}  // namespace widegrid::lang
