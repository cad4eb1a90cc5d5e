#include "widegrid/scan.hpp"

#include <gmock/gmock.h>

#include "ops/numbers.hpp"
#include "ops/sites.hpp"

namespace widegrid::test {
namespace {

void check_scan(const Device& device, const Grid& grid, const ScanOptions& options) {
    const Scalar scalar = grid.type.scalar();
    const Array array = upload(device, grid);
    SCOPED_TRACE(describe(array));
    const Array result = scan(array, options);
    const Lines lines(grid.shape, options.axis);
    Grid expected = zero_grid(options.axis ? grid.shape : Shape{array.size()},
                              to_string(scalar).starts_with('u') ? Scalar::u64 : Scalar::i64);
    ASSERT_EQ(result.shape(), expected.shape);
    const std::vector<double> found = is_floating(scalar) ? doubles_of(result) : std::vector<double>{};
    for (uint64_t line = 0; line < lines.count; ++line) {
        uint64_t exact = 0;
        long double total = 0;
        long double size = 0;
        for (uint64_t i = 0; i < lines.length; ++i) {
            const uint64_t cell = lines.cell(line, i);
            if (!options.exclusive || i > 0) {
                const int64_t code = grid.leaves[0][options.exclusive ? lines.cell(line, i - 1) : cell];
                exact += code;
                total += number_of(scalar, code);
                size += std::abs(number_of(scalar, code));
            }
            expected.leaves[0][cell] = static_cast<int64_t>(exact);
            if (found.empty() || std::abs(found[cell] - total) <= size * tolerance_of(result.type().scalar()))
                continue;
            FAIL() << "cell " << cell << " is " << found[cell] << ", not " << total;
        }
    }
    if (!is_floating(scalar)) {
        EXPECT_TRUE(holds(result, expected));
    }
}

TEST(Scan, MatchesRunningSums) {
    for_each_seed(40, [](Random& random) {
        const Device device = random_device(random);
        const Scalar scalar = random.pick(all_scalars());
        if (scalar == Scalar::f64 && !device.features().float64) return false;
        const Shape shape = random_shape(random, random.between(0U, 5U), random.pick({3000, 100000}));
        check_scan(device, summable_grid(random, shape, scalar),
                   {random_axis(random, shape), random.percent(50)});
        return true;
    });
}

// A CPU's threads start far apart, so some workgroups find those before them silent.
TEST(Scan, LooksBackOverManyTiles) {
    Random random(1);
    for (const Shape& shape : {Shape{1500001}, Shape{3, 400001}, Shape{1001, 1003}}) {
        for (const Scalar scalar : {Scalar::f32, Scalar::i32})
            check_scan(shared_device(), random_grid(random, shape, scalar), {.axis = std::ssize(shape) - 1});
    }
}

TEST(Scan, CrossesLongAndThinColumns) {
    Random random(2);
    check_scan(shared_device(), random_grid(random, {40001, 3}, Scalar::u8), {.axis = 0});
    check_scan(shared_device(), random_grid(random, {2, 90001, 2}, Scalar::f32),
               {.axis = 1, .exclusive = true});
}

TEST(Select, KeepsTheMarkedCellsInOrder) {
    for_each_seed(80, [](Random& random) {
        const Device device = random_device(random);
        const Shape shape = random_shape(random, random.between(0U, 4U), random.pick({3000, 100000}));
        const Grid grid = random_grid(random, shape, random_type(random, all_scalars(), random.percent(30)));
        Grid mask = zero_grid(
            shape, random.pick({Scalar::boolean, Scalar::u8, Scalar::f16, Scalar::i32, Scalar::f64}));
        Grid expected = zero_grid({0}, grid.type);
        const uint32_t chance = random.pick({0U, 1U, 50U, 50U, 100U});
        for (uint64_t cell = 0; cell < cell_count(shape); ++cell) {
            if (random.percent(chance)) mask.leaves[0][cell] = random_code(random, mask.type.scalar()) | 1;
            if (mask.type == Scalar::f16) mask.leaves[0][cell] %= 1024;
            if (mask.leaves[0][cell] == 0) continue;
            ++expected.shape[0];
            for (size_t leaf = 0; leaf < grid.leaves.size(); ++leaf)
                expected.leaves[leaf].push_back(grid.leaves[leaf][cell]);
        }
        const Array array = upload(device, grid);
        const Array result = select(array, upload(device, mask));
        EXPECT_EQ(result.shape(), expected.shape);
        EXPECT_TRUE(holds(result, expected)) << describe(array);
        return true;
    });
}

TEST(Select, RefusesAMaskOfAnotherShape) {
    const Array array(shared_device(), {2, 3}, Scalar::f32);
    EXPECT_THAT([&] { select(array, Array(array.device(), {6}, Scalar::boolean)); },
                testing::ThrowsMessage<InputError>("the mask has the shape 6, but the array has 2x3"));
}

}  // namespace
}  // namespace widegrid::test
