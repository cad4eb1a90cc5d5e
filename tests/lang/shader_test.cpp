#include "lang/shader.hpp"

#include "lang/compile.hpp"

namespace widegrid::lang {
namespace {

TexelSupport everything(const TexelFormat& /*format*/) {
    return TexelSupport::read_write;
}

TexelSupportOf guaranteed(bool compat) {
    return [compat](const TexelFormat& format) { return guaranteed_support(format, compat); };
}

std::string inspect(const std::string& text, const TexelSupportOf& support = everything) {
    return KernelError(inspect_shader({"s.wgsl", text}, support)).what();
}

std::string headline(const std::string& text, const TexelSupportOf& support = everything) {
    const std::string all = inspect(text, support);
    return all.substr(0, all.find('\n'));
}

// The body is on line 3.
std::string shader(std::string_view texture, std::string_view body = {}, std::string_view after = {}) {
    return fmt::format(
        "@group(0) @binding(0) var image: texture_storage_2d<{}>;\n"
        "@compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {{\n{}\n}}\n{}",
        texture, body, after);
}

TEST(PlainShaders, AreToldFromKernelFiles) {
    EXPECT_TRUE(is_plain_shader("@compute @workgroup_size(1) fn main() {} // no @kernel"));
    EXPECT_TRUE(is_plain_shader("[[stage(compute)]] fn main() {}"));
    EXPECT_FALSE(is_plain_shader("@compute @kernel fn k() {}"));
    EXPECT_FALSE(is_plain_shader("/* @compute */ fn f() {}"));
    EXPECT_FALSE(is_plain_shader("\x93NUMPY"));
}

TEST(PlainShaders, AStoreThroughALetIsReportedAtTheCall) {
    EXPECT_EQ(inspect(shader("rgba8uint, write", "let c = vec4f(10.0);\ntextureStore(image, id.xy, c);")),
              R"(s.wgsl:4:28: error: 'image' is rgba8uint, which is written as vec4<u32>, not vec4<f32>
    textureStore(image, id.xy, c);
                               ^
help: convert with vec4u(...), or use rgba8unorm to store values from 0 to 1
s.wgsl:3:1: note: 'c' is vec4<f32> from here
    let c = vec4f(10.0);
    ^~~~~~~~~~~~~~~~~~~)");
}

TEST(PlainShaders, AStoreTakesFourComponents) {
    EXPECT_EQ(inspect(shader("r32float, write", "textureStore(image, id.xy, 0.5);")),
              R"(s.wgsl:3:28: error: 'image' is r32float, which is written as vec4<f32>, not f32
    textureStore(image, id.xy, 0.5);
                               ^~~
help: vec4f(...) repeats one value in every component; a store takes four components, and drops those that the format lacks)");
}

TEST(PlainShaders, TypesAreInferred) {
    const auto storing = [](std::string_view value) {
        const std::string text = headline(
            shader("rgba8uint, write",
                   fmt::format("let i = vec4(1); {{ let id = 0.5; }} textureStore(image, id.xy, {});", value),
                   "struct S { v: array<vec4i> } alias V = vec4f; var<storage, read> s: S; const C = vec4(1);"
                   "override scale = 0.5; var photo: texture_2d<f32>; fn f() -> V { return V(); } fn abs(x: "
                   "f32) -> vec4u {}"));
        return text.empty() ? text : text.substr(text.rfind(' ') + 1);
    };
    for (const char* value : {"f()", "V(1)", "vec4(scale)", "vec4(1.0)", "textureLoad(photo, id.xy, 0) * 255",
                              "vec4(vec3f(id), unknown())", "clamp(f(), V(0), V(1)).bgra", "mat4x4f() * f()"})
        EXPECT_EQ(storing(value), "vec4<f32>") << value;
    for (const char* value : {"i", "s.v[id.x]", "-i + 1", "bitcast<vec4i>(f())", "*&s.v[0]"})
        EXPECT_EQ(storing(value), "vec4<i32>") << value;
    EXPECT_EQ(storing("id"), "vec3<u32>");
    for (const char* value :
         {"C", "vec4(1, 2, 3, 4)", "vec4(id, 1)", "C * id.x", "abs(1.0)", "vec4(0, unknown())", "vec4u(f())",
          "select(C, id.xxxx, true)", "subgroupAdd(f())"})
        EXPECT_EQ(storing(value), "") << value;
}

TEST(PlainShaders, AReadOnlyTextureCannotBeWritten) {
    EXPECT_EQ(headline(shader("rgba8unorm, read", "textureStore(image, id.xy, vec4f());")),
              "s.wgsl:3:14: error: 'image' is read-only, so it cannot be written");
    EXPECT_EQ(
        headline("alias T = texture_2d_array<f32>; fn f(t: T) {\ntextureStore(t, vec2(0), 0, vec4f()); }"),
        "s.wgsl:2:14: error: 't' is read-only, so it cannot be written");
}

TEST(PlainShaders, FormatsThatNeedAFeature) {
    EXPECT_EQ(
        inspect(shader("r8uint, write")),
        R"(s.wgsl:1:34: warning: r8uint with write access needs the feature texture-formats-tier1, which not every device has
    @group(0) @binding(0) var image: texture_storage_2d<r8uint, write>;
                                     ^~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
help: use r32uint, or use a storage buffer; every device has those)");
    EXPECT_EQ(
        headline(shader("rgba8unorm, read_write"), guaranteed(false)),
        "s.wgsl:1:34: error: rgba8unorm with read_write access needs the feature texture-formats-tier2, "
        "which this device lacks");
    EXPECT_EQ(headline(shader("rg32float, read_write")),
              "s.wgsl:1:34: error: WebGPU does not allow rg32float with read_write access");
    EXPECT_EQ(headline(shader("rg32float, write"), guaranteed(true)),
              "s.wgsl:1:34: error: rg32float with write access is not available in compatibility mode");
    EXPECT_EQ(inspect(shader("rg32float, write"), guaranteed(false)), "");
    EXPECT_EQ(inspect(shader("r32sint, read_write"), guaranteed(true)), "");
    EXPECT_THAT(inspect(shader("bgra8unorm, write")), HasSubstr("help: use rgba8unorm,"));
    EXPECT_THAT(inspect(shader("rg16sint, read")), HasSubstr("help: use rgba16sint,"));
}

TEST(PlainShaders, TheOldAttributes) {
    EXPECT_EQ(headline("\n[[group(0), binding(0)]] var<storage> a: A;"),
              "s.wgsl:2:1: error: attributes in [[...]] are an old WGSL syntax, now written with '@'");
}

TEST(PlainShaders, LimitsHoldEvenWhereTheTextDoesNotParse) {
    const auto refusal = [](const std::string& text) {
        const std::string line = headline("oops " + text);
        return line.empty() ? line : line.substr(line.find("error: ") + 7);
    };
    const std::string nested = "brackets, blocks and 'else' together nest at most 192 deep";
    const std::string deep = "an expression is at most 640 operators deep";
    EXPECT_EQ(refusal(repeat("(", 200)), nested);
    EXPECT_EQ(refusal("{" + repeat("if a {} else ", 200)), nested);
    EXPECT_EQ(refusal("{" + repeat("if a {} else {} ", 2000)), "");
    EXPECT_EQ(refusal(repeat("a + ", 700)), deep);
    EXPECT_EQ(refusal("((a" + repeat(repeat(" * a", 400) + ")", 2)), deep);
    EXPECT_EQ(refusal(repeat("ptr<function, ", 700)), deep);
    EXPECT_EQ(refusal(repeat("w[1] * a[i].x + ", 600)), "");
    EXPECT_EQ(refusal("array(" + repeat("vec2<f32>(-1, 2), ", 5000)), "");
    EXPECT_EQ(refusal(repeat("const a = 1;", 5000)),
              "a shader has at most 4096 declarations at module scope");
    EXPECT_EQ(refusal("// \xFF"), "this is not UTF-8 text");
}

}  // namespace
}  // namespace widegrid::lang
