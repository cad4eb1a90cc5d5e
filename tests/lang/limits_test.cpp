#include <random>

#include "lang/compile.hpp"

namespace widegrid::lang {
namespace {

// `count` helpers, of which each has `body` with '#' for the one before.
std::string helper_chain(int count, std::string_view body) {
    std::string source = "fn h0(x: f32) -> f32 { return x + 1; }\n";
    for (int i = 1; i < count; ++i) {
        source += fmt::format("fn h{}(x: f32) -> f32 {{ return ", i);
        for (const char c : body) source += c == '#' ? fmt::format("h{}", i - 1) : std::string(1, c);
        source += "; }\n";
    }
    return kernel(fmt::format("b = h{}(a);", count - 1), source);
}

TEST(Limits, SourceSize) {
    const std::string source = kernel("b = a;");
    EXPECT_EQ(mistake(source + std::string((1 << 20) - source.size(), ' ')), "no error");
    EXPECT_EQ(mistake(std::string((1 << 20) + 1, ' ')),
              "0:0: a kernel file has at most 1048576 bytes, not 1048577");
}

TEST(Limits, Nesting) {
    EXPECT_EQ(mistake(kernel("b = " + repeat("(", 63) + "a" + repeat(")", 63) + ";")), "no error");
    for (const char* opening : {"(", "- ", "abs(", "a[", "array<"}) {
        EXPECT_THAT(mistake(kernel("b = " + repeat(opening, 20000))),
                    HasSubstr("expressions nest at most 64 deep"))
            << opening;
    }
    EXPECT_THAT(mistake(kernel("b = a" + repeat(".x", 20000))),
                HasSubstr("expressions nest at most 64 deep"));
    EXPECT_EQ(mistake(kernel(repeat("if (a > 0) {", 31) + repeat("}", 31))), "no error");
    EXPECT_THAT(mistake(kernel(repeat("{", 20000))), HasSubstr("blocks nest at most 32 deep"));
    EXPECT_THAT(mistake(kernel("var v: " + repeat("array<", 16) + "f32" + repeat(", 1>", 16) + ";")),
                HasSubstr("types nest at most 15 deep"));
    EXPECT_EQ(mistake(helper_chain(60, "#(x)")), "no error");
    EXPECT_THAT(mistake(helper_chain(2000, "#(x)")), HasSubstr("together nest at most 256 deep"));
    EXPECT_THAT(mistake(kernel(repeat("if (a > 0) { b = 1; } else ", 2000) + "{}")),
                HasSubstr("more deeply than WebGPU allows"));
}

TEST(Limits, LongChainsAreCutIntoLets) {
    const std::string text = wgsl(kernel("b = a" + repeat(" + a", 5000) + ";"));
    EXPECT_EQ(occurrences(text, "{a}"), 5001);
    EXPECT_EQ(occurrences(text, "let part"), 200);
}

TEST(Limits, ConstantsChainToAnyLength) {
    std::string constants;
    for (int i = 0; i < 5000; ++i) constants += fmt::format("const C{} = C{} + 1;\n", i, i + 1);
    EXPECT_EQ(taps(kernel("b = a[C0];", constants + "const C5000 = 0;")), "a[5000]");
}

TEST(Limits, Taps) {
    const std::string all =
        "for (var y = 0; y < 128; y++) { for (var x = 0; x < 128; x++) { b += a[y ^ 0, x]; } }";
    EXPECT_EQ(compile(kernel(all)).phases[0].taps.size(), 16384);
    EXPECT_EQ(mistake(kernel(all + "b += f32(n);")),
              "1:12: 'k' reads 16385 values for each cell, and the limit is 16384");
    EXPECT_EQ(mistake(kernel("b = a[-1048577];")),
              "2:7: the offset -1048577 is too far: the limit is 1048576");
}

TEST(Limits, ResultsAndTypes) {
    EXPECT_EQ(mistake("@kernel fn k(b: out<array<f32, 1023>>) {}"), "no error");
    EXPECT_EQ(mistake("@kernel fn k(b: out<array<f32, 1024>>) {}"),
              "1:14: 'k' stores more than 1023 values for each cell");
    EXPECT_EQ(mistake(kernel("var v: array<vec2f, 1 << 62>;")),
              "2:8: this type is too large: a type holds at most 16384 numbers");
}

TEST(Limits, UnrolledSize) {
    EXPECT_THAT(mistake(kernel("for (var i = 0; i < 1000000000; i++) { b += a[i & 1]; }")),
                HasSubstr("more than 262144 statements"));
    EXPECT_THAT(mistake(helper_chain(40, "#(x) * #(x)")), HasSubstr("more than 262144 statements"));
}

TEST(Limits, Work) {
    EXPECT_THAT(
        mistake(kernel("for (var i = 0; i < 100000; i++) { let v = array<f32, 16384>(); b += a[i ^ 0]; }")),
        HasSubstr("takes more than 4194304 steps"));
}

TEST(Limits, NestsOfLoopsDoNotMultiply) {
    for (const char* header : {"for (var i = 0; i < 1000; i++) {", "for (var i = 0; i < n; i++) {",
                               "loop { if (b > a) { break; }"}) {
        EXPECT_EQ(occurrences(wgsl(kernel(repeat(header, 25) + "b += a;" + repeat("}", 25))), "loop"), 25)
            << header;
    }
}

TEST(Limits, DamagedFilesGetAnswersNotCrashes) {
    const std::string whole = R"(struct S { v : vec2f , k : array < u8 , 2 > } const C = array ( 1 , - 1 ) ;
        fn f ( g : in < S > , p : ptr < function , i32 > ) -> f32 { * p += 1 ; return g [ C [ 1 ] ] . v . x ; }
        @ kernel fn k ( @ boundary ( constant , 0 ) s : inout < S > , d : in < f64 > , @ const r : i32 = 2 ) { var t = 0 ;
        for ( var i = 0 ; i < r ; i ++ ) { switch s . k [ i ] { case 1 : { continue ; } default : { s . v *= f ( s , & t ) ; } }
        if ( d < 0.5 && t > 1 ) { break ; } else { s . v = select ( vec2 ( 1 , 2 ) , s . v . yx , t == 0 ) ; } } })";
    ASSERT_EQ(mistake(whole), "no error");
    std::vector<std::string> words(1);
    for (const char c : whole) c == ' ' ? words.emplace_back() : words.back() += c;
    std::erase(words, "");
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
    for (int round = 0; round < 1500; ++round) {
        std::vector<std::string> damaged = words;
        damaged[random() % words.size()] = round % 4 == 0 ? "" : words[random() % words.size()];
        std::string source;
        for (const std::string& word : damaged) source += word + ' ';
        const std::string answer = mistake(source);
        EXPECT_EQ(answer.find_first_of("\x01\x02"), std::string::npos) << source;
        EXPECT_THAT(answer, Not(HasSubstr("wg_"))) << source;
    }
}

}  // namespace
}  // namespace widegrid::lang
