#include "lang/compile.hpp"

namespace widegrid::lang {
namespace {

using testing::ElementsAre;

// The body is on line 2.
std::string with_lookups(std::string_view body, std::string_view after = {}) {
    return fmt::format(
        "@kernel fn k(t: table<f32>, h: accum<u32>, n: in<i32>, m: in<u32>, b: out<f32>) {{\n{}\n}}\n{}",
        body, after);
}

std::string reading(std::string_view cell, std::string_view body) {
    return fmt::format(
        "struct S {{ a: u8, b: bool }} @kernel fn k(t: table<{}>, n: in<i32>, b: out<f32>) {{\n{} }}", cell,
        body);
}

TEST(Tables, CoordinatesAreExtendedByTheirSign) {
    EXPECT_THAT(wgsl(with_lookups("b = t[m];")), HasSubstr("{read t}({m}, 0u);"));
    EXPECT_THAT(wgsl(with_lookups("b = t[n];")), HasSubstr("{read t}(u32({n}), u32({n} >> 31u));"));
    EXPECT_THAT(wgsl(with_lookups("b = t[-1, m];")),
                HasSubstr("{read t}(vec2<u32>(4294967295u, {m}), vec2<u32>(4294967295u, 0u));"));
    EXPECT_THAT(wgsl(with_lookups("b = t[index()];")),
                HasSubstr("{read t}(vec2<u32>({index}.x, {index}.y), vec2<u32>(0u));"));
    EXPECT_THAT(wgsl(with_lookups("b = t[index64()];")), HasSubstr("{read t}({index64}.x, {index64}.y);"));
}

TEST(Tables, OnlyCoordinatesPast32BitsAreWide) {
    const auto wide = [](std::string_view at) {
        const Program program = compile(with_lookups(fmt::format("b = t[{}];", at)), {.ranks = {{"t", 1}}});
        return program.phases.at(0).lookups.at(0).wide;
    };
    for (const char* at : {"n", "m", "-2147483648", "4294967295"}) EXPECT_FALSE(wide(at)) << at;
    for (const char* at : {"index64()", "vec2(m, 1u)", "4294967296", "-2147483649"})
        EXPECT_TRUE(wide(at)) << at;
}

TEST(Tables, ComponentsFollowTheCoordinates) {
    EXPECT_THAT(wgsl(reading("vec3f", "b = t[n].z;")), HasSubstr("b = found.leaf2;"));
    EXPECT_THAT(wgsl(reading("array<f32, 9>", "let f = t[n]; b = f[3] + t[n, ][4];")),
                HasSubstr("b = found.leaf3 + found_2.leaf4;"));
    EXPECT_THAT(wgsl(reading("S", "b = f32(t[n].b);")), HasSubstr("(found.leaf1 != 0u)"));
}

TEST(Tables, AReadThatIsNotUsedLeavesNoTrace) {
    EXPECT_THAT(compile(with_lookups("let x = t[n]; if (false) { h.add(0, 1); }")).phases.at(0).lookups,
                testing::IsEmpty());
}

TEST(Tables, RanksSuitTheText) {
    const auto ranks = [](std::string_view body) { return compile(with_lookups(body)).ranks; };
    EXPECT_THAT(ranks(""), ElementsAre(1, 1, 0, 0, 0));
    EXPECT_THAT(ranks("b = t[n, n, n, n]; h.add(vec3i(n), 1);"), ElementsAre(4, 3, 0, 0, 0));
    EXPECT_THAT(ranks("let w: u32 = t.shape(); h.add(h.shape().z * index().w, 0, 0, w);"),
                ElementsAre(1, 3, 0, 0, 0));
    EXPECT_THAT(ranks("let i = index64(); b = t[i] + t[0]; h.max(1);"), ElementsAre(1, 1, 0, 0, 0));
    EXPECT_THAT(compile(with_lookups("h.max(1);"), {.ranks = {{"h", 3}}}).ranks, ElementsAre(1, 3, 0, 0, 0));
}

TEST(Tables, OneNameMayBeUsedInSeveralWays) {
    const Module module(R"(@kernel fn p(u: out<f32>, @boundary(wrap) h: accum<i32>) { u = 1; h.min(2); }
                           @kernel fn q(u: table<f32>, v: out<f32>) { v = u[1, 2, 3]; })",
                        "k.wgsl");
    const auto flags = [&](size_t i) {
        const Parameter& one = module.parameters().at(i);
        return std::array{one.cellwise, one.table, one.accum, one.input, one.output};
    };
    EXPECT_THAT(flags(0), ElementsAre(true, true, false, false, true));
    EXPECT_THAT(flags(1), ElementsAre(false, false, true, true, true));
    EXPECT_EQ(module.parameters()[1].boundary, Boundary(Mode::wrap));
    const Program program = module.specialise({});
    EXPECT_EQ(program.rank, 3);
    EXPECT_THAT(program.ranks, ElementsAre(3, 1, 0));
    EXPECT_THAT(program.phases[0].lookups, ElementsAre(Lookup{1, Combine::min}));
    EXPECT_THAT(program.phases[1].lookups, ElementsAre(Lookup{0}));
}

TEST(Tables, SamplingReadsEachCornerOnce) {
    const std::string text = wgsl(reading("vec2<u8>", "let s = t.sample(vec3f(f32(n))); b = s.x + s.y;"));
    EXPECT_EQ(occurrences(text, "{read t}"), 8);
    EXPECT_EQ(occurrences(text, "wg_lang_blend("), 1 + (2 * 7));
    EXPECT_THAT(text, HasSubstr("f32(found_8.leaf1)"));
    EXPECT_EQ(compile(with_lookups("b = t[m];")).phases[0].operations, 12);
}

TEST(Accums, CallsOfHelpersHappenOnceWhereTheyAreWritten) {
    const auto text = [](std::string_view body) {
        return wgsl(with_lookups(body, "fn count(g: accum<u32>) -> i32 { g.add(0, 1); return 1; }"));
    };
    for (const char* body : {"count(h);", "_ = count(h);", "let unused = count(h);", "b = t[count(h)];",
                             "b = f32(select(count(h), 2, true));", "var v = vec2f(); v[count(h)] += 1;",
                             "if (count(h) == 0) { b = 1; }", "while (n < count(h)) {}",
                             "for (var i = 0; i < 1000 + count(h); i++) { b += 1; }"}) {
        EXPECT_EQ(occurrences(text(body), "count(wg_cell);"), 1) << body;
    }
    EXPECT_EQ(occurrences(text("for (var i = 0; i < 3; i++) { count(h); }"), "count(wg_cell);"), 3);
    EXPECT_THAT(text("b = f32(false && count(h) > 0);"), Not(HasSubstr("count")));
    EXPECT_THAT(text("b = f32(n > 0 && count(h) > 0);"),
                HasSubstr("if (test) {\n        let result = count(wg_cell);"));
}

TEST(Lookups, Mistakes) {
    const auto in = [](std::string_view body, const Specialisation& request = {}) {
        return mistake(
            with_lookups(body, "fn f(g: table<f32>) {} fn e(g: accum<i32>) {} fn c(g: in<f32>) {}"), request);
    };
    EXPECT_EQ(in("b = t[n];", {.ranks = {{"t", 2}}}), "2:7: 't' has 2 axes, but 1 coordinate here");
    EXPECT_EQ(in("b = t[index()];", {.rank = 2, .ranks = {{"t", 1}}}),
              "2:7: 't' has 1 axis, but 2 coordinates here");
    EXPECT_EQ(in("b = t.sample(0.5);", {.ranks = {{"t", 3}}}), "2:14: 't' has 3 axes, but 1 coordinate here");
    EXPECT_EQ(in("b = t[1, 2, 3, 4, 5];"), "2:7: 't' has 5 coordinates here, and the limit is 4");
    EXPECT_EQ(in("b = t[vec2i(), 1];"), "2:7: a coordinate among others must be a scalar, not vec2<i32>");
    EXPECT_EQ(in("h.add(0.5, 1);"), "2:7: the coordinates of 'h' must be integers, not f32");
    EXPECT_EQ(in("h.add(0, n);"), "2:10: a value for 'h' must be u32, not i32");
    EXPECT_EQ(in("h.add();"), "2:1: 'add' needs a value");
    EXPECT_EQ(in("b = h.add(0, 1);"), "2:5: this function returns nothing");
    EXPECT_EQ(in("b = t.sample(n);"), "2:14: the position to sample must be f32, not i32");
    EXPECT_EQ(in("b = t.sample(1.0, 2.0);"), "2:5: 'sample' takes 1 argument, not 2");
    EXPECT_EQ(in("t[0] = 1;"), "2:1: 't' is a table, so it cannot be written");
    EXPECT_EQ(in("b = t;"), "2:5: 't' is a table, so it needs coordinates");
    EXPECT_EQ(in("h[0] += 1;"), "2:1: 'h' is an accum, so it cannot be assigned");
    EXPECT_EQ(in("b = f32(h[0]);"), "2:9: 'h' is an accum, so it cannot be read");
    EXPECT_EQ(in("h.ad(0, 1);"), "2:3: the accum 'h' has no method 'ad'; did you mean 'add'?");
    EXPECT_EQ(in("t.add(0, 1);"), "2:3: the table 't' has no method 'add'");
    EXPECT_EQ(in("b = n.shape();"), "2:5: there is no method 'shape'");
    EXPECT_EQ(in("f(h);"), "2:3: 'g' of 'f' is table<f32>, so it takes the name of a table parameter");
    EXPECT_EQ(in("e(h);"), "2:3: 'g' of 'e' is accum<i32>, but 'h' holds u32");
    EXPECT_EQ(in("c(t);"), "2:3: 'g' of 'c' is in<f32>, so it takes the name of an in or inout parameter");
    EXPECT_EQ(mistake(reading("S", "b = t.sample(0.5).a;")),
              "2:5: 't' holds S, which cannot be interpolated");
    EXPECT_EQ(mistake("@kernel fn k(t: table<f32>, h: accum<f32>) {}"), "1:12: 'k' has no cells to run on");
}

TEST(Lookups, AFloatCoordinateSuggestsSampling) {
    EXPECT_EQ(report(with_lookups("b = t[vec2f(0.5)];")),
              R"(k.wgsl:2:7: error: the coordinates of 't' must be integers, not vec2<f32>
    b = t[vec2f(0.5)];
          ^~~~~~~~~~
help: convert with vec2i(...), or interpolate with t.sample(...))");
}

}  // namespace
}  // namespace widegrid::lang
