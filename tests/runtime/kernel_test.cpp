// What a kernel call promises, one promise at a time.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "support/devices.hpp"
#include "support/reference.hpp"

namespace widegrid::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Ints = std::vector<int32_t>;

/// Runs a kernel whose array is `u`, on a line of cells.
template <class T>
std::vector<T> run_on(const std::vector<T>& cells, const std::string& source, Arguments arguments = {},
                      const RunOptions& options = {}) {
    const Array u = Array::from(shared_device(), {cells.size()}, cells);
    arguments.emplace_back("u", u);
    Kernel(shared_device(), source)(arguments, options);
    return u.read<T>();
}

// These anchor the host's reference too: the values are those of scipy.ndimage's boundaries.
TEST(Kernel, BoundariesHaveScipysMeanings) {
    const std::vector<std::pair<Mode, Ints>> three_before{{Mode::reflect, {3, 2, 1, 1}},
                                                          {Mode::nearest, {1, 1, 1, 1}},
                                                          {Mode::mirror, {4, 3, 2, 1}},
                                                          {Mode::wrap, {2, 3, 4, 1}},
                                                          {Mode::constant, {9, 9, 9, 1}}};
    for (const auto& [mode, right] : three_before) {
        SCOPED_TRACE(to_string(mode));
        EXPECT_EQ(run_on(Ints{1, 2, 3, 4}, "@kernel fn f(u: inout<i32>) { u = u[-3]; }", {},
                         {.boundary = Boundary(mode, 9)}),
                  right);
        EXPECT_THAT(neighbours({1, 2, 3, 4}, {4}, {-3}, {mode}, 9), testing::ElementsAreArray(right));
    }
}

TEST(Kernel, RemaindersOfNegativeNumbersAreWgsls) {
    const Ints cells{-7, 7, -1, INT32_MIN};
    const std::vector<std::pair<int32_t, Ints>> cases{
        {3, {-1, 1, -1, -2}}, {-3, {-1, 1, -1, -2}}, {-1, {0, 0, 0, 0}}, {0, {0, 0, 0, 0}}};
    for (const char* body :
         {"u = u % n;", "u %= n;", "u = (vec2(1, u) % n).y;", "var v = vec2(u); v %= vec2(n); u = v.x;"}) {
        for (const auto& [divisor, right] : cases) {
            const std::string source = fmt::format("@kernel fn f(u: inout<i32>, n: i32) {{ {} }}", body);
            EXPECT_EQ(run_on(cells, source, {{"n", divisor}}), right) << body << " by " << divisor;
        }
    }
}

TEST(Kernel, TheMostSpecificBoundaryWins) {
    const std::string source = "@kernel fn f(@boundary(constant, 7) u: inout<i32>) { u = u[1]; }";
    EXPECT_EQ(run_on(Ints{1, 2}, source), (Ints{2, 7}));
    EXPECT_EQ(run_on(Ints{1, 2}, source, {}, {.boundary = Mode::wrap}), (Ints{2, 1}));
    EXPECT_EQ(run_on(Ints{1, 2}, source, {}, {.boundary = Mode::wrap, .boundaries = {{"u", Mode::nearest}}}),
              (Ints{2, 2}));
}

TEST(Kernel, BracketsSeeTheCellsFromBeforeTheFunction) {
    EXPECT_EQ(run_on(Ints{1, 2}, "@kernel fn f(u: inout<i32>) { u = 100; u += u[0]; }"), (Ints{101, 102}));
}

TEST(Kernel, AnEarlyReturnStillStores) {
    const std::string source = "@kernel fn f(u: inout<i32>) { u += 1; if u == 2 { return; } u *= 10; }";
    EXPECT_EQ(run_on(Ints{1, 2}, source), (Ints{2, 30}));
}

TEST(Kernel, RunsLoopsThatDependOnTheData) {
    const std::string collatz = R"(
@kernel fn count(u: inout<i32>) {
    var n = u;
    for (u = 0; n > 1; u++) { n = select(3 * n + 1, n / 2, n % 2 == 0); }
})";
    EXPECT_EQ(run_on(Ints{1, 6, 27}, collatz), (Ints{0, 8, 111}));
}

TEST(Kernel, ValuesTakeDefaultsVectorsAndStructs) {
    const std::string source = R"(
struct Line { slope: i32, ends: vec2<i32> }
@kernel fn f(u: inout<i32>, line: Line, extra: i32 = 1000) { u = line.slope * u + line.ends.y + extra; })";
    const Value line = Value::Record{{"slope", -2}, {"ends", Ints{5, 50}}};
    EXPECT_EQ(run_on(Ints{1, 2}, source, {{"line", line}}), (Ints{1048, 1046}));
    EXPECT_EQ(run_on(Ints{1, 2}, source, {{"line", line}, {"extra", 0}}), (Ints{48, 46}));
}

TEST(Kernel, ConstantArraysSetWeightsAndReach) {
    const std::string source = R"(
fn weighted(a: in<i32>, d: i32, weight: i32) -> i32 { return weight * a[d]; }
@kernel fn f(@boundary(constant) u: inout<i32>, @const weights: array<i32, 3>, @const stride: i32 = 1) {
    u = 0;
    for (var i = 0; i < 3; i++) { u += weighted(u, (i - 1) * stride, weights[i]); }
})";
    const Ints impulse{0, 0, 1, 0, 0};
    EXPECT_EQ(run_on(impulse, source, {{"weights", Ints{1, 2, 3}}}), (Ints{0, 3, 2, 1, 0}));
    EXPECT_EQ(run_on(impulse, source, {{"weights", Ints{1, 2, 3}}, {"stride", 2}}), (Ints{3, 0, 2, 0, 1}));
}

TEST(Kernel, OnlyANewConstantCompiles) {
    const Device device = fresh_device();
    const Array u(device, {100}, Scalar::i32);
    const Kernel kernel(device,
                        "@kernel fn f(u: inout<i32>, value: i32, @const fixed: i32) { u += value * fixed; }");
    const auto compiles = [&](int32_t value, int32_t fixed) {
        const uint64_t before = device.stats().shaders;
        kernel({{"u", u}, {"value", value}, {"fixed", fixed}}, {.tuning = Tuning::never});
        return device.stats().shaders > before;
    };
    EXPECT_TRUE(compiles(1, 10));
    EXPECT_FALSE(compiles(2, 10));
    EXPECT_TRUE(compiles(3, 100));
    EXPECT_FALSE(compiles(4, 10));
    EXPECT_EQ(u.read<int32_t>(), Ints(100, 370));
}

TEST(Kernel, AgreesWithDoublePrecisionOnHeat) {
    const Shape shape{150, 211};
    constexpr uint64_t steps = 50;
    Random random(5);
    std::vector<double> plate(cell_count(shape));
    for (double& cell : plate) cell = random.between(0, 1000) / 1024.0;
    const Device device = shared_device(paged(32768));
    const Array u = Array::from(device, shape, std::vector<float>(plate.begin(), plate.end()));
    Kernel(device, R"(
@kernel fn heat(u: inout<f32>, alpha: f32 = 0.2) {
    u += alpha * (u[-1, 0] + u[1, 0] + u[0, -1] + u[0, 1] - 4.0 * u[0, 0]);
})")({{"u", u}}, {.steps = steps, .tuning = Tuning::never});

    Codes cells(plate.size());
    std::ranges::generate(cells, [next = 0]() mutable { return next++; });
    std::vector<Codes> sides;
    for (const Ints& offset : {Ints{-1, 0}, {1, 0}, {0, -1}, {0, 1}}) {
        sides.push_back(neighbours(cells, shape, offset, {Mode::reflect}));
    }
    for (uint64_t step = 0; step < steps; ++step) {
        const std::vector<double> old = plate;
        for (const Codes& side : sides) {
            for (size_t i = 0; i < plate.size(); ++i) plate[i] += 0.2 * (old[side[i]] - old[i]);
        }
    }
    EXPECT_THAT(u.read<float>(), testing::Pointwise(testing::FloatNear(1e-6F),
                                                    std::vector<float>(plate.begin(), plate.end())));
}

TEST(Kernel, ArraysPassBetweenKernelsOfDifferentReach) {
    const Device device = shared_device(paged());
    Random random(6);
    Grid grid = random_grid(random, {97, 131}, Scalar::u32);
    const Array u = upload(device, grid);
    for (const Ints& offset : {Ints{0, 1}, {-7, 0}, {0, 0}, {2, -9}, {0, 1}}) {
        const Kernel shift(
            device, fmt::format("@kernel fn f(u: inout<u32>) {{ u = u[{}, {}]; }}", offset[0], offset[1]));
        shift({{"u", u}}, {.boundary = Mode::mirror});
        grid.leaves[0] = neighbours(grid.leaves[0], grid.shape, offset, {Mode::mirror});
    }
    EXPECT_TRUE(holds(u, grid));
}

TEST(Kernel, RepeatedCallsSeeWritesAndNewBoundaries) {
    const Device device = shared_device(paged());
    const Kernel shift(device, "@kernel fn f(a: in<u32>, b: out<u32>) { b = a[1, -1]; }");
    const Shape shape{70, 53};
    Array a(device, shape, Scalar::u32);
    const Array b(device, shape, Scalar::u32);
    Random random(7);
    for (const Mode mode : {Mode::wrap, Mode::wrap, Mode::constant, Mode::constant, Mode::reflect}) {
        Grid grid = random_grid(random, shape, Scalar::u32);
        const uint32_t fill = random.word();
        write(a, {0, 0}, grid);
        shift({{"a", a}, {"b", b}}, {.boundary = Boundary(mode, fill)});
        grid.leaves[0] = neighbours(grid.leaves[0], shape, {1, -1}, {mode}, fill);
        EXPECT_TRUE(holds(b, grid)) << to_string(mode);
    }
}

TEST(Kernel, ProgressRisesToOne) {
    std::vector<double> fractions;
    run_on(
        Ints(5000), "@kernel fn f(u: inout<i32>) { u += u[1]; }", {},
        {.steps = 300, .tuning = Tuning::never, .progress = [&](double done) { fractions.push_back(done); }});
    ASSERT_FALSE(fractions.empty());
    EXPECT_TRUE(std::ranges::is_sorted(fractions));
    EXPECT_GE(fractions.front(), 0);
    EXPECT_EQ(fractions.back(), 1);
}

TEST(Kernel, MistakesAreNamedAndChangeNothing) {
    const Device device = shared_device();
    const Kernel kernel(
        device,
        "@kernel fn f(source: in<i32>, result: out<i32>, gain: u32) { result = source[1] * i32(gain); }");
    const Array source = Array::from(device, {2}, Ints{1, 2});
    const Array result = Array::from(device, {2}, Ints{3, 4});
    const auto expect_refusal = [&](const Arguments& arguments, const char* words,
                                    const RunOptions& options = {}) {
        EXPECT_THAT([&] { kernel(arguments, options); }, ThrowsMessage<InputError>(HasSubstr(words)));
    };
    const auto with_source = [&](const Array& array) {
        return Arguments{{"source", array}, {"result", result}, {"gain", 1}};
    };

    expect_refusal({{"source", source}, {"result", result}}, "gain");
    expect_refusal({{"result", result}, {"gain", 1}}, "source");
    expect_refusal({{"source", source}, {"result", result}, {"gain", 1}, {"gian", 1}}, "gian");
    expect_refusal({{"source", source}, {"result", result}, {"gain", -1}}, "gain");
    expect_refusal({{"source", source}, {"result", result}, {"gain", source}}, "gain");
    expect_refusal({{"source", 1}, {"result", result}, {"gain", 1}}, "source");
    expect_refusal({{"source", source}, {"result", Array(device, {2}, Scalar::f32)}, {"gain", 1}}, "f32");
    expect_refusal(with_source(Array(device, {3}, Scalar::i32)), "shape");
    expect_refusal(with_source(Array(shared_device(paged()), {2}, Scalar::i32)), "device");
    expect_refusal(with_source(source), "sauce", {.boundaries = {{"sauce", Mode::wrap}}});
    expect_refusal(with_source(source), "boundary",
                   {.boundary = Boundary({Mode::wrap, Mode::mirror, Mode::wrap})});
    expect_refusal(with_source(source), "schedule", {.schedule = Schedule{.lanes = 1 << 20}});
    EXPECT_EQ(result.read<int32_t>(), (Ints{3, 4}));
}

TEST(Kernel, TheMinimumThatARefusalNamesIsEnough) {
    Random random(8);
    Grid grid = random_grid(random, {12, 12}, Type::array(Scalar::u32, 32));
    const auto run_under = [&](uint64_t binding) {
        const Device device = fresh_device(paged(binding));
        const Array u = upload(device, grid);
        Kernel(device, R"(
@kernel fn f(u: inout<array<u32, 32>>) {
    if iteration() == 0u { u = u[-3, -3]; } else { u = u[3, 3]; }
})")({{"u", u}});
        return u;
    };
    std::string message;
    try {
        run_under(4096);
    } catch (const InputError& error) {
        message = error.what();
    }
    ASSERT_THAT(message, AllOf(HasSubstr("maxStorageBufferBindingSize"), HasSubstr("the minimum is ")));

    const Array u = run_under(std::stoull(message.substr(message.rfind(' '))));
    for (Codes& leaf : grid.leaves) leaf = neighbours(leaf, grid.shape, {-3, -3}, {Mode::reflect});
    EXPECT_TRUE(holds(u, grid));
}

}  // namespace
}  // namespace widegrid::test
