#include "lang/compile.hpp"

namespace widegrid::lang {
namespace {

TEST(Diagnostics, AFloatVectorInAnIntegerElement) {
    EXPECT_EQ(
        report("@kernel\nfn paint(image: out<vec4<u8>>) {\n  image = vec4f(10.0, 5.0, 100.0, 200.0);\n}"),
        R"(k.wgsl:3:11: error: 'image' holds vec4<u8> (rgba8uint), which is written as vec4<u32>, not vec4<f32>
    image = vec4f(10.0, 5.0, 100.0, 200.0);
            ^~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
help: convert with vec4u(...), or declare out<vec4<unorm8>> to store values from 0 to 1)");
}

TEST(Diagnostics, AValueThatCameThroughALetHasANote) {
    EXPECT_EQ(
        report("@kernel fn k(p: inout<vec2<u16>>) {\nlet c = vec2(10, 5);\np = c; }"),
        R"(k.wgsl:3:5: error: 'p' holds vec2<u16> (rg16uint), which is written as vec2<u32>, not vec2<i32>
    p = c; }
        ^
help: convert with vec2u(...), or declare inout<vec2<i32>>
k.wgsl:2:1: note: 'c' is vec2<i32> from here
    let c = vec2(10, 5);
    ^~~~~~~~~~~~~~~~~~~)");
}

TEST(Diagnostics, AWrongChannelCount) {
    EXPECT_EQ(
        report("@kernel fn k(p: out<vec4<unorm8>>) {\np = vec3f(1); }"),
        R"(k.wgsl:2:5: error: 'p' holds vec4<unorm8> (rgba8unorm), which is written as vec4<f32>, not vec3<f32>
    p = vec3f(1); }
        ^~~~~~~~
help: add the missing components with vec4f(..., ...), or declare out<vec3<f32>>)");
}

TEST(Diagnostics, Stores) {
    const auto storing = [](std::string_view type, std::string_view body) {
        return mistake(fmt::format("@kernel fn k(p: out<{}>) {{\n{} }}", type, body));
    };
    EXPECT_EQ(storing("vec4<u8>", "p = vec4(10, 5, 10, 20);"), "no error");
    EXPECT_EQ(storing("vec4<u8>", "let c = vec4(10, 5, 10, 20); p = c;"),
              "2:34: 'p' holds vec4<u8> (rgba8uint), which is written as vec4<u32>, not vec4<i32>");
    EXPECT_EQ(storing("vec4<unorm8>", "p = vec4u(1);"),
              "2:5: 'p' holds vec4<unorm8> (rgba8unorm), which is written as vec4<f32>, not vec4<u32>");
    EXPECT_EQ(storing("vec4f", "p = vec3f(1);"), "2:5: 'p' holds vec4<f32> (rgba32float), not vec3<f32>");
    EXPECT_EQ(storing("vec4<i8>", "p = vec4u(1);"),
              "2:5: 'p' holds vec4<i8> (rgba8sint), which is written as vec4<i32>, not vec4<u32>");
    EXPECT_EQ(storing("vec3<u8>", "p = vec3f(1);"),
              "2:5: 'p' holds vec3<u8>, which is written as vec3<u32>, not vec3<f32>");
    EXPECT_EQ(storing("f32", "let n = 1u; p = n;"), "2:17: 'p' holds f32, not u32");
    EXPECT_EQ(storing("vec4f", "p.x = 1u;"), "2:7: cannot store u32 in a place that holds f32");
    EXPECT_EQ(storing("vec4f", "p.xy = vec2f(1);"), "2:1: several components cannot be assigned at once");
    EXPECT_EQ(storing("u32", "p = -1;"), "2:5: -1 does not fit in u32");
}

TEST(Diagnostics, HabitsFromOtherLanguagesGetHelp) {
    const auto help = [](const std::string& source) {
        const std::string text = report(source);
        return text.substr(text.rfind('\n') + 1);
    };
    EXPECT_EQ(help(kernel("b = a**2;")), "help: for a power, use pow(x, y)");
    EXPECT_EQ(help(kernel("b = PI;")), "help: declare it: const PI = radians(180.0);");
    EXPECT_EQ(mistake(kernel("b = PI;", "const PI = radians(180.0);")), "no error");
    EXPECT_EQ(help("@kernel fn k(u: out<float32>) {}"),
              "help: types of numbers are written with their bits: f32, i32, u32, u8 and so on");
    EXPECT_EQ(mistake(kernel("var s = 0; s += a;")), "2:12: this stores a float in an i32");
    EXPECT_EQ(help("kernels/heat.wgsl"), "help: give the file's text, not its name");
}

TEST(Diagnostics, Arrays) {
    EXPECT_EQ(mistake(kernel("a = 1;")), "2:1: 'a' is in, so it cannot be written");
    EXPECT_EQ(mistake(kernel("b[0, 1] = 1;")),
              "2:1: the brackets after 'b' name a neighbour, which cannot be written");
    EXPECT_EQ(mistake(kernel("b = b[0, 1];")), "2:5: 'b' is out, so it has no neighbours to read");
    EXPECT_EQ(mistake(kernel("b = a[0, 1] + a[1];")),
              "2:15: 'a' has 1 offset here, but an earlier neighbour has 2");
    EXPECT_EQ(mistake(kernel("b = a[0, 1];"), {.rank = 3}),
              "2:5: 'a' has 2 offsets here, but the arrays have 3 axes");
    EXPECT_EQ(mistake(kernel("b = a[0, 0, 0, 1];")), "2:5: 'a' has 4 offsets, and neighbours have at most 3");
    EXPECT_EQ(mistake(kernel("b = a[0.5];")), "2:7: an offset must be an integer, not f32");
    EXPECT_EQ(mistake(kernel("b = f32(index().x);"), {.rank = 5}),
              "2:9: index() needs 1 to 4 axes, but the arrays have 5");
    EXPECT_EQ(mistake(kernel("b = f(n);", "fn f(g: in<f32>) -> f32 { return g; }")),
              "2:7: 'g' of 'f' is in<f32>, but 'n' is read as i32");
}

TEST(Diagnostics, AnOffsetThatIsNotConstantNamesTheCall) {
    EXPECT_EQ(report(kernel("b = at(a, n);", "fn at(g: in<f32>, d: i32) -> f32 { return g[d + 1]; }")),
              R"(k.wgsl:4:45: error: this offset of 'g' is not constant
    fn at(g: in<f32>, d: i32) -> f32 { return g[d + 1]; }
                                                ^~~~~
help: offsets are relative to this cell, and may use constants, @const parameters and the counters of constant loops; to read anywhere, declare it table<T>
k.wgsl:2:5: note: in this call of 'at'
    b = at(a, n);
        ^~~~~~~~)");
}

TEST(Diagnostics, MisspeltNames) {
    EXPECT_EQ(mistake(kernel("let alpha = 1.0; b = alhpa;")),
              "2:22: unknown name 'alhpa'; did you mean 'alpha'?");
    EXPECT_EQ(mistake(kernel("if (false) { b = sqr(a); }")),
              "2:18: unknown function 'sqr'; did you mean 'sqrt'?");
    EXPECT_EQ(mistake(kernel("b = S().mas;", "struct S { mass: f32 }")),
              "2:9: S has no field 'mas'; did you mean 'mass'?");
    EXPECT_EQ(mistake(kernel("b = vec2f().z;")), "2:13: vec2<f32> has no component 'z'");
    EXPECT_EQ(mistake("@kernal fn k() {}"), "1:1: unknown attribute 'kernal'; did you mean 'kernel'?");
}

TEST(Diagnostics, Types) {
    EXPECT_EQ(mistake(kernel("b = a * n;")), "2:5: '*' does not apply to f32 and i32");
    EXPECT_EQ(mistake(kernel("if (n) {}")), "2:4: a condition must be bool, not i32");
    EXPECT_EQ(mistake(kernel("b = sqrt(n);")), "2:10: 'sqrt' does not take i32");
    EXPECT_EQ(mistake(kernel("b = max(a, n);")), "2:12: argument 2 of 'max' must be f32, not i32");
    EXPECT_EQ(mistake(kernel("b = max(a);")), "2:5: 'max' takes 2 arguments, not 1");
    EXPECT_EQ(mistake(kernel("b = vec3f(a, a).x;")), "2:5: vec3<f32> takes 3 components, not 2");
    EXPECT_EQ(mistake(kernel("let x = 1.0; x = 2;")),
              "2:14: 'x' is not a variable, so it cannot be assigned");
    EXPECT_EQ(mistake(kernel("b++;")), "2:1: '++' and '--' need an integer, not f32");
    EXPECT_EQ(mistake(kernel("b = f();", "fn f() {}")), "2:5: this function returns nothing");
    EXPECT_EQ(mistake(kernel("const c = a;")), "2:11: the value of 'c' must be constant");
    EXPECT_EQ(mistake(kernel("switch n { case 1, 1: {} default: {} }")),
              "2:20: an earlier case has this value");
}

TEST(Diagnostics, Constants) {
    EXPECT_EQ(mistake(kernel("b = f32(n / 0);")), "2:13: division by zero");
    EXPECT_EQ(mistake(kernel("b = f32(n << 32);")), "2:14: i32 can be shifted by at most 31");
    EXPECT_EQ(mistake(kernel("b = 1e39;")), "2:5: 1e+39 does not fit in f32");
    EXPECT_EQ(mistake(kernel("b = 1.0 / 0;")), "2:5: this constant is not a finite number");
    EXPECT_EQ(mistake(kernel("b = 1 << 63;")), "2:5: this constant overflows 64 bits");
    EXPECT_EQ(mistake(kernel("b = vec2f()[2];")), "2:13: index 2 is outside vec2<f32>, whose last is 1");
    EXPECT_EQ(mistake(kernel("", "const_assert 1 > 2;")), "4:14: this assertion is false");
}

TEST(Diagnostics, ATypeThatTheDeviceLacks) {
    EXPECT_EQ(report("@kernel fn k(u: inout<f64>) { u = u * 2; }", {.features = {.int64 = true}}),
              R"(k.wgsl:1:35: error: '*' needs f64 arithmetic, which this device lacks
    @kernel fn k(u: inout<f64>) { u = u * 2; }
                                      ^~~~~
help: declare the parameter with f32 in place of f64 to have its values converted; here f64 can only be copied, selected and compared)");
}

TEST(Diagnostics, Structure) {
    EXPECT_EQ(mistake("fn f() {}"), "0:0: there is no @kernel function");
    EXPECT_EQ(mistake("fn k(b: out<f32>) {}"),
              "1:6: 'k' is not a @kernel function, so it cannot write an array");
    EXPECT_EQ(mistake(kernel("", "fn f() { g(); }\nfn g() { f(); }")), "5:10: 'f' calls itself, through 'g'");
    EXPECT_EQ(mistake(kernel("", "const C = C;")), "4:11: 'C' is defined in terms of itself");
    EXPECT_EQ(mistake(kernel("", "fn f(x: f32) -> f32 { if (x > 0) { return x; } }")),
              "4:4: 'f' can reach its end without returning a value");
    EXPECT_EQ(mistake(kernel("break;")), "2:1: 'break' is outside any loop or switch");
    EXPECT_EQ(mistake(kernel("return a;")), "2:8: 'k' returns nothing");
    EXPECT_EQ(mistake(kernel("loop { b += 1; }")), "2:1: this loop never ends");
    EXPECT_EQ(mistake(kernel("loop { if (a > 0) { continue; } let x = a; continuing { break if x > 0; } }")),
              "2:66: a 'continue' may skip the declaration of 'x'");
}

TEST(Diagnostics, WhatOnlyAShaderHas) {
    EXPECT_EQ(mistake("[[group(0), binding(0)]] var<storage> a: A;"),
              "1:1: attributes in [[...]] are an old WGSL syntax, now written with '@'");
    EXPECT_EQ(mistake("@group(0) @binding(0) var<storage> a: A;"), "1:1: a kernel file has no bindings");
    EXPECT_EQ(mistake("@compute @workgroup_size(8) fn main() {}"), "1:1: a kernel file has no @compute");
    EXPECT_EQ(mistake("var<private> seed: u32;"), "1:1: a kernel file has no module-scope variables");
    EXPECT_EQ(mistake(kernel("workgroupBarrier();")), "2:1: a kernel cannot use 'workgroupBarrier'");
    EXPECT_EQ(mistake(kernel("b = textureLoad(a);")), "2:5: a kernel cannot use 'textureLoad'");
    EXPECT_EQ(mistake(kernel("b = subgroupAdd(a);")), "2:5: a kernel cannot use 'subgroupAdd'");
}

TEST(Diagnostics, Syntax) {
    EXPECT_EQ(mistake(kernel("b = a")), "2:6: expected ';'");
    EXPECT_EQ(mistake(kernel("b = a > 0 ? 1 : 2;")), "2:11: WGSL has no '?' operator");
    EXPECT_EQ(mistake(kernel("if (n & 1 == 0) {}")), "2:11: '==' after '&' needs parentheses");
    EXPECT_EQ(mistake(kernel("b = 1.5x;")), "2:5: '1.5x' is not a number");
    EXPECT_EQ(mistake(kernel("b = f32(4294967296u);")), "2:9: 4294967296u does not fit in u32");
    EXPECT_EQ(mistake(kernel("/* /* */")), "2:1: this comment is never closed");
    EXPECT_EQ(mistake("@kernel fn k(b: out<f32>) {"), "1:27: this '{' is never closed");
    EXPECT_EQ(mistake("\x93NUMPY"), "1:1: this is not UTF-8 text");
}

TEST(Diagnostics, ColumnsCountCharacters) {
    EXPECT_EQ(
        report("\xEF\xBB\xBF// température\r\n@kernel fn k(b: out<f32>) {\r\n\t/* ∇²θ */ b = κ;\r\n}\r\n"),
        "k.wgsl:3:16: error: unknown name 'κ'\n    /* ∇²θ */ b = κ;\n                  ^");
    EXPECT_EQ(mistake("\xEF\xBB\xBFlet x = 1;"),
              "1:1: expected 'fn', 'const', 'struct' or 'alias', found 'let'");
}

TEST(Diagnostics, ALongLineIsCutAroundTheMistake) {
    const std::string text =
        report(kernel("b = " + repeat("a + ", 500) + "oops" + repeat(" + a", 500) + ";"));
    EXPECT_LT(text.size(), 400);
    EXPECT_THAT(text, HasSubstr("\n    ..." + repeat("a + ", 20) + "oops"));
    EXPECT_THAT(text, testing::EndsWith("...\n" + std::string(87, ' ') + "^~~~"));
}

}  // namespace
}  // namespace widegrid::lang
