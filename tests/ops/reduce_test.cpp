#include "widegrid/reduce.hpp"

#include <gmock/gmock.h>

#include <limits>

#include "ops/numbers.hpp"
#include "ops/sites.hpp"

namespace widegrid::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using enum Reduction;

struct Trial {
    Grid grid;
    Scalar scalar;
    std::optional<int64_t> axis;
    Lines lines;
    Array array;
    Shape result;

    static Trial draw(Random& random) {
        const Device device = random_device(random);
        const Scalar scalar = random.pick(all_scalars());
        const Shape shape = random_shape(random, random.between(0U, 5U), random.pick({3000, 200000}));
        const Grid grid = summable_grid(random, shape, scalar);
        const std::optional<int64_t> axis = random_axis(random, shape);
        Shape result = axis ? shape : Shape{};
        if (axis) result.erase(result.begin() + *axis);
        return {grid, scalar, axis, Lines(shape, axis), upload(device, grid), result};
    }

    [[nodiscard]] int64_t code(uint64_t line, uint64_t i) const {
        return grid.leaves[0][lines.cell(line, i)];
    }

    template <class Of>
    [[nodiscard]] Grid each_line(Scalar type, const Of& of) const {
        Grid expected = zero_grid(result, type);
        for (uint64_t line = 0; line < lines.count; ++line) expected.leaves[0][line] = of(line);
        return expected;
    }
};

TEST(Reduce, SumsAndMeansMatchLongDoubles) {
    for_each_seed(90, [](Random& random) {
        const Trial trial = Trial::draw(random);
        const Reduction reduction = random.pick({sum, mean});
        if (trial.scalar == Scalar::f64 && !trial.array.device().features().float64) return false;
        SCOPED_TRACE(describe(trial.array));
        const Array result = reduce(trial.array, reduction, {.axis = trial.axis});
        EXPECT_EQ(result.shape(), trial.result);
        if (reduction == sum && !is_floating(trial.scalar)) {
            const Scalar type = to_string(trial.scalar).starts_with('u') ? Scalar::u64 : Scalar::i64;
            EXPECT_TRUE(holds(result, trial.each_line(type, [&](uint64_t line) {
                uint64_t total = 0;
                for (uint64_t i = 0; i < trial.lines.length; ++i) total += trial.code(line, i);
                return static_cast<int64_t>(total);
            })));
            return true;
        }
        const std::vector<double> found = doubles_of(result);
        for (uint64_t line = 0; line < trial.lines.count && !testing::Test::HasFailure(); ++line) {
            const long double count = reduction == mean ? trial.lines.length : 1;
            long double total = 0;
            long double size = 0;
            for (uint64_t i = 0; i < trial.lines.length; ++i) {
                total += number_of(trial.scalar, trial.code(line, i));
                size += std::abs(number_of(trial.scalar, trial.code(line, i)));
            }
            if (count == 0) {
                EXPECT_TRUE(std::isnan(found[line]));
            } else {
                EXPECT_NEAR(found[line], total / count, size / count * tolerance_of(result.type().scalar()));
            }
        }
        return true;
    });
}

TEST(Reduce, ExtremesAndTheirFirstPositionsAreExact) {
    for_each_seed(90, [](Random& random) {
        const Trial trial = Trial::draw(random);
        if (trial.lines.length == 0) return false;
        const Reduction reduction = random.pick({min, max, argmin, argmax});
        const bool position = reduction == argmin || reduction == argmax;
        const long double sign = reduction == min || reduction == argmin ? -1 : 1;
        const Grid expected = trial.each_line(position ? Scalar::i64 : trial.scalar, [&](uint64_t line) {
            const auto rank = [&](uint64_t i) { return sign * number_of(trial.scalar, trial.code(line, i)); };
            uint64_t best = 0;
            for (uint64_t i = 0; i < trial.lines.length; ++i) best = rank(i) > rank(best) ? i : best;
            return position ? static_cast<int64_t>(best) : trial.code(line, best);
        });
        EXPECT_TRUE(holds(reduce(trial.array, reduction, {.axis = trial.axis}), expected))
            << describe(trial.array);
        return true;
    });
}

TEST(Reduce, CountsTheCellsThatAreNotZero) {
    for_each_seed(15, [](Random& random) {
        const Trial trial = Trial::draw(random);
        EXPECT_TRUE(holds(reduce(trial.array, count, {.axis = trial.axis}),
                          trial.each_line(Scalar::i64, [&](uint64_t line) {
                              int64_t total = 0;
                              for (uint64_t i = 0; i < trial.lines.length; ++i)
                                  total += trial.code(line, i) != 0 ? 1 : 0;
                              return total;
                          })));
        return true;
    });
}

TEST(Reduce, NanAndZerosAreAsInNumPy) {
    const float nan = -std::numeric_limits<float>::quiet_NaN();
    const float inf = std::numeric_limits<float>::infinity();
    const Array a =
        Array::from(shared_device(), {4, 3},
                    std::vector<float>{1, nan, nan, inf, 2, -inf, -0.0F, -0.0F, -0.0F, -0.0F, 0, inf});
    const auto rows = [&](Reduction reduction) { return reduce(a, reduction, {.axis = -1}); };
    const auto is_nan = testing::IsNan();
    EXPECT_THAT(rows(sum).read<float>(), ElementsAre(is_nan, is_nan, 0, inf));
    EXPECT_THAT(rows(min).read<float>(), ElementsAre(is_nan, -inf, 0, 0));
    EXPECT_THAT(rows(max).read<float>(), ElementsAre(is_nan, inf, 0, inf));
    EXPECT_TRUE(std::signbit(rows(max).read<float>()[2]));
    EXPECT_THAT(rows(argmin).read<int64_t>(), ElementsAre(1, 2, 0, 0));
    EXPECT_THAT(rows(argmax).read<int64_t>(), ElementsAre(1, 0, 0, 2));
    EXPECT_THAT(rows(count).read<int64_t>(), ElementsAre(3, 3, 0, 1));
}

TEST(Reduce, ASumOfEqualFloatsDoesNotDrift) {
    const std::vector<float> cells(3000001, 0.1F);
    for (const DeviceOptions& options : {DeviceOptions{}, paged(4096)}) {
        const Array a = Array::from(shared_device(options), {cells.size()}, cells);
        EXPECT_FLOAT_EQ(reduce(a, sum).read<float>()[0], static_cast<float>(3000001.0 * double{0.1F}));
    }
}

TEST(Reduce, AMeanOfLargeIntegersIsRoundedOnce) {
    const int64_t big = std::numeric_limits<int64_t>::max();
    const Array a = Array::from(shared_device({.limits = LimitSet::defaults}), {3, 3},
                                std::vector<int64_t>{big, big, big, -big, -big, 5, 1, 1, 0});
    EXPECT_THAT(reduce(a, mean, {.axis = 1}).read<double>(), ElementsAre(0x1p63, -0x1p64 / 3, 2.0 / 3));
}

TEST(Reduce, AnOperatorMayUseAnyNames) {
    std::vector<uint16_t> cells(70001);
    uint32_t expected = 0;
    for (size_t i = 0; i < cells.size(); ++i) expected ^= cells[i] = static_cast<uint16_t>(i * i * 31);
    const Array a = Array::from(shared_device(paged(10000)), {cells.size()}, cells);
    EXPECT_THAT(reduce(a, Operator{"a ^ b // parity"}).read<uint32_t>(), ElementsAre(expected));
    const Operator declared{R"(
        struct Acc { job: u32 }
        fn main(x: Acc, input: u32) -> u32 { var y = x.job; while (y > 0xffffu) { y--; } return y ^ input; }
        fn combine(a: u32, b: u32) -> u32 { return main(Acc(a), b); })"};
    EXPECT_THAT(reduce(a, declared).read<uint32_t>(), ElementsAre(expected));
}

TEST(Reduce, MistakesAreNamed) {
    const Device device = shared_device({.limits = LimitSet::defaults});
    const Array a(device, {3, 0}, Scalar::f32);
    const auto refusal = [](const char* text) { return ThrowsMessage<InputError>(HasSubstr(text)); };
    EXPECT_THAT([&] { reduce(a, max); },
                refusal("max needs at least one cell, and the array has the shape 3x0"));
    EXPECT_THAT([&] { reduce(a, sum, {.axis = 2}); }, refusal("an array of 3x0 has no axis 2"));
    EXPECT_THAT([&] { reduce(a, Operator{"a + c"}); }, refusal("operator:1:5: error:"));
    EXPECT_THAT([&] { reduce(a, Operator{"a + f32(index())"}); }, refusal("sees nothing but its two values"));
    EXPECT_THAT([&] { reduce(a, Operator{"fn combine(a: f32) -> f32 { return a; }"}); },
                refusal("fn combine(a: f32, b: f32) -> f32"));
    EXPECT_THAT([&] { reduce(Array(device, {2}, Scalar::f64), sum); }, refusal("convert the array to f32"));
    EXPECT_THAT([&] { reduce(Array(device, {2}, Type::parse("vec2f")), sum); }, refusal("not of vec2<f32>"));
}

}  // namespace
}  // namespace widegrid::test
