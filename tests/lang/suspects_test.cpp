#include "lang/compile.hpp"

namespace widegrid::lang {
namespace {

std::string warnings(std::string_view source) {
    const Module module(source, "k.wgsl");
    std::string text;
    for (const Diagnostic& each : module.warnings())
        text += fmt::format("{}{}:{}: {}", text.empty() ? "" : "\n", each.line, each.column, each.message);
    return text;
}

TEST(Suspects, AFractionOfIntegers) {
    const Module module(kernel("b = 4 / 3 * a;"), "k.wgsl");
    ASSERT_EQ(module.warnings().size(), 1);
    EXPECT_EQ(to_string(module.warnings()[0]), R"(k.wgsl:2:5: warning: 4 / 3 is 1, since both are integers
    b = 4 / 3 * a;
        ^~~~~
help: for the fraction, write 4.0 / 3.0)");
}

TEST(Suspects, FractionsAreFoundAnywhere) {
    EXPECT_EQ(warnings(kernel("if (a > 1/2) { b = pow(a, 1/3); }", "const W = array(-1/12, 0.5);")),
              "2:9: 1 / 2 is 0, since both are integers\n"
              "2:27: 1 / 3 is 0, since both are integers\n"
              "4:17: -1 / 12 is 0, since both are integers");
    EXPECT_EQ(warnings("@kernel fn k(u: inout<f32>, c: f32 = 1/4) { u *= c; }"),
              "1:38: 1 / 4 is 0, since both are integers");
}

TEST(Suspects, OtherDivisionsAreLeftAlone) {
    for (const char* value : {"a * 1 / 2", "1.0 / 2", "6 / 3", "f32(n / 2)", "f32(7i / 2)", "f32(7 % 2)"})
        EXPECT_EQ(warnings(kernel(fmt::format("b = {};", value))), "") << value;
}

TEST(Suspects, AnArrayThatNoFunctionAssigns) {
    EXPECT_EQ(warnings(kernel("let c = 2.0 * a;")), "1:38: 'b' is never assigned, so it becomes all zeros");
    EXPECT_EQ(warnings("@kernel fn f(u: inout<f32>) {}\n@kernel fn g(u: inout<f32>) { let v = u[1]; }"),
              "1:14: 'u' is never assigned, so it does not change");
}

TEST(Suspects, EveryWayOfWritingCounts) {
    EXPECT_EQ(warnings(kernel("set(&b);", "fn set(p: ptr<function, f32>) { *p = 1.0; }")), "");
    EXPECT_EQ(warnings("@kernel fn k(v: out<vec2f>, w: inout<array<u32, 2>>) { v.x = 1.0; (w)[1]++; }"), "");
    EXPECT_EQ(warnings("@kernel fn clear(h: out<u32>) {}\n"
                       "@kernel fn count(a: in<u32>, h: accum<u32>) { h.add(a, 1); }"),
              "");
}

TEST(Suspects, OnlyTheFirstFewAreListed) {
    std::string body;
    for (int i = 0; i < 1000; ++i) body += "b += 1 / 2;";
    EXPECT_EQ(Module(kernel(body), "k.wgsl").warnings().size(), 8);
}

}  // namespace
}  // namespace widegrid::lang
