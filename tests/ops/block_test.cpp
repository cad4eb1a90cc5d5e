#include "ops/block.hpp"

#include <gtest/gtest.h>

#include "ops/sites.hpp"
#include "support/grid.hpp"

namespace widegrid::test {
namespace {

Grid any_grid(Random& random) {
    return random_grid(random, random_shape(random, random.between(0U, 4U), 20000),
                       random_type(random, all_scalars(), random.percent(30)));
}

TEST(Block, RunsCarryEveryCellInOrder) {
    for_each_seed(150, [](Random& random) {
        const Grid grid = any_grid(random);
        const Array from = upload(random_device(random), grid);
        ops::Operation operation("a test", {from});
        const Array to = random.percent(50) ? operation.allocate(grid.shape, grid.type)
                                            : Array(from.device(), grid.shape, grid.type);
        const std::vector<std::byte> packed = pack(grid);
        for (const ops::Run& run : runs_of(operation, std::array{from, to}, random.pick({1000, 1 << 20}))) {
            const ops::Block source = ops::read(from, run);
            std::vector<std::byte> cells(run.count * grid.type.size());
            download(operation.context(), source, cells);
            EXPECT_TRUE(
                std::equal(cells.begin(), cells.end(), packed.begin() + run.first * grid.type.size()));
            const ops::Block target = ops::open(to, run);
            ops::upload(operation.context(), target, cells);
            const int64_t split = random.between<int64_t>(0, run.count);
            if (target.scratch) {
                ops::write(to, ops::Run{run.first, split}, target);
                ops::write(to, {run.first + split, run.count - split}, target, split);
            } else {
                ops::write(to, run, target);
            }
        }
        EXPECT_TRUE(holds(to, grid));
        return true;
    });
}

TEST(Block, RegionsCarryEveryCell) {
    for_each_seed(100, [](Random& random) {
        const Grid grid = any_grid(random);
        const Array from = upload(random_device(random), grid);
        ops::Operation operation("a test", {from});
        const Array to = operation.allocate(grid.shape, grid.type);
        const int64_t cells = operation.block_cells(grid.type.size(), grid.type.size());
        const int64_t width = std::min<int64_t>(cells, random.pick({37, 1 << 20}));
        const Extent size = fold(grid.shape);
        for_each_block({.high = size}, contiguous_block({size[0], size[1], std::min(size[2], width)}, cells),
                       [&](const Region& region) { ops::write(to, region, ops::read(from, region)); });
        EXPECT_TRUE(holds(to, grid));
        return true;
    });
}

TEST(Block, APlainPageIsNotCopied) {
    const Array array(shared_device(), {64, 64}, Scalar::f32);
    const ops::Operation operation("a test", {array});
    EXPECT_EQ(ops::read(array, ops::Run{0, 4096}).scratch, nullptr);
    EXPECT_EQ(ops::open(array, Region{{0, 4, 0}, {1, 8, 64}}).scratch, nullptr);
    EXPECT_NE(ops::open(array, ops::Run{0, 3}).scratch, nullptr);
}

}  // namespace
}  // namespace widegrid::test
