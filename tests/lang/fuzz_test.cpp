#include "lang/compile.hpp"
#include "lang/mutation.hpp"
#include "lang/shader.hpp"

namespace widegrid::lang {
namespace {

// clang-format off
constexpr auto words = std::to_array<std::string_view>({
    "t", "h", "a", "b", "i", "p", "0", "-1", "1u", "0.5", "1e38", "4294967296", "-9223372036854775807", "1lu", "1lf",
    "true", "f32", "i32", "u8", "bool", "f64", "i64", "vec2u", "vec4f", "vec3<i64>", "mat2x2f", "array<f32,2>", "S",
    "in", "out", "inout", "table", "accum", "add", "max", "sample", "shape", "index()", "index64()", "t.shape()",
    "t[i]", "h.add(0,1)", "count(h,1)", "vec2(i)", "vec3(0.5)", "&i", "*p", ".x", ".xy", "[0]", "[i]", ",0", "()",
    "&&", "<<", "%", "let", "var", "const", "break;", "continue;", "return;", "read", "rgba8uint", "textureLoad"});
// clang-format on

constexpr auto kernels = std::to_array<std::string_view>({
    R"(fn count(h:accum<u32>,i:i32)->i32{h.add(i,1);return i;}
@kernel fn k(a:in<i32>,t:table<f32>,h:accum<u32>,b:out<f32>){
for(var i=0;i<3;i++){if(a>i&&count(h,a[i])>0){continue;}b+=t[i]+t[index64()];}h.max(t.shape());})",
    R"(struct S{m:u8,v:vec2<f64>}
fn at(t:table<S>,p:ptr<function,i32>)->S{*p+=1;return t[*p,1u];}
@kernel fn k(@boundary(wrap)t:table<S>,b:out<S>,h:accum<i32>){var i=0;
while(t[i,i].m>0){b=at(t,&i);h.min(vec2(i),i);}b.v.x=t[index()%t.shape()].v[i];})",
    R"(@kernel fn p(a:inout<vec2f>,t:table<vec2<u8>>,@const i:i32=1){a=t.sample(a[i,0]*0.5)+t.sample(vec2f(index()));}
@kernel fn q(a:table<vec2f>,b:in<i64>,h:accum<f32>){switch i32(iteration()){case 1:{h.add(b,a[b,0].y);}default:{h.max(0.5);}}})",
});

constexpr std::string_view plain_shader = R"(struct S{v:array<vec4f>}alias T=texture_storage_2d<r8uint,write>;
@group(0)@binding(0)var t:T;var<storage,read>a:S;var h:texture_2d<f32>;const b=vec2(1,2);override p=0.5;
@compute@workgroup_size(1)fn main(@builtin(global_invocation_id)i:vec3u){
for(var j=0;j<2;j++){let c=mix(a.v[j],textureLoad(h,b,0),p)*mat4x4(a.v[0],a.v[1],a.v[2],a.v[3]);
if(j>0){textureStore(t,i.xy,vec4(vec3u(c.xyz),1)<<vec4(1));}else{textureStore(t,b,bitcast<vec4u>(max(c,c)));}}})";

TEST(Fuzz, AMutatedKernelCompilesOrIsRefused) {
    for (const std::string_view source : kernels) ASSERT_EQ(report(source), "no error");
    const uint64_t rounds = fuzz_rounds(3000);
    uint64_t compiled = 0;
    // What compiles is mutated further, which reaches deeper than the parser.
    std::vector<std::string> parents(kernels.begin(), kernels.end());
    for (uint64_t seed = 0; seed < rounds; ++seed) {
        if (seed % 2000 == 0) parents.assign(kernels.begin(), kernels.end());
        std::string& parent = parents[seed % parents.size()];
        const std::string source = mutated(parent, words, seed);
        SCOPED_TRACE(source);
        Specialisation request{.features = {.int64 = seed % 2 == 0, .float64 = seed % 2 == 0}};
        if (seed % 5 == 0) request.ranks = {{"t", seed % 7}, {"h", 1}};
        try {
            const std::string text = wgsl(source, request);
            ASSERT_EQ(occurrences(text, "{"), occurrences(text, "}"));
            ASSERT_EQ(occurrences(text, "\x01"), 0);
            parent = source;
            ++compiled;
        } catch (const InputError& error) {
            ASSERT_STRNE(error.what(), "");
        }
    }
    EXPECT_GT(compiled, rounds / 100);
}

TEST(Fuzz, AMutatedShaderIsInspectedWithoutThrowing) {
    const auto support = [](const TexelFormat&) { return TexelSupport::write; };
    ASSERT_EQ(inspect_shader({"s.wgsl", std::string(plain_shader)}, support).size(), 1);
    for (uint64_t seed = 0; seed < fuzz_rounds(1000); ++seed) {
        const Source source{"s.wgsl", mutated(std::string(plain_shader), words, seed)};
        SCOPED_TRACE(source.text);
        for (const Diagnostic& found : inspect_shader(source, support)) ASSERT_GT(found.line, 0);
    }
}

}  // namespace
}  // namespace widegrid::lang
