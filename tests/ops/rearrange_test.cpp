#include "widegrid/rearrange.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "ops/cells.hpp"
#include "ops/sites.hpp"
#include "widegrid/error.hpp"

namespace widegrid::test {
namespace {

using Indices = std::vector<uint64_t>;

// All sums of one offset from each list, with the last list running fastest.
Indices sums(const std::vector<Indices>& axes) {
    Indices all{0};
    for (const Indices& axis : axes) {
        Indices longer;
        for (const uint64_t start : all) {
            for (const uint64_t offset : axis) longer.push_back(start + offset);
        }
        all = longer;
    }
    return all;
}

// For each axis, the flat offset of each of its positions.
std::vector<Indices> offsets_of(const Shape& shape) {
    std::vector<Indices> axes(shape.size());
    uint64_t stride = 1;
    for (size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) {
        for (uint64_t i = 0; i < shape[axis]; ++i) axes[axis].push_back(i * stride);
    }
    return axes;
}

Cells transposed(const Cells& cells, const std::vector<int64_t>& axes) {
    const std::vector<Indices> offsets = offsets_of(cells.shape);
    std::vector<Indices> reordered;
    Shape shape;
    for (const int64_t axis : axes) {
        reordered.push_back(offsets[axis]);
        shape.push_back(cells.shape[axis]);
    }
    return cells.at(shape, sums(reordered));
}

struct Picked {
    Slices slices;
    Shape shape;
    Indices indices;
};

Picked random_slices(Random& random, const Shape& shape) {
    Picked picked;
    std::vector<Indices> kept;
    for (const Indices& axis : offsets_of(shape)) {
        const int64_t length = std::ssize(axis);
        if (length == 0 || random.percent(25)) {
            picked.slices.emplace_back(Slice{});
            kept.push_back(axis);
        } else if (const auto one = random.between<int64_t>(0, length - 1); random.percent(15)) {
            picked.slices.emplace_back(random.percent(50) ? one : one - length);
            kept.push_back({axis[one]});
            continue;
        } else {
            const int64_t step = random.pick({1, 1, 1, -1, -1, 2, -2, 3, 17});
            const auto low = random.between<int64_t>(0, length / 4);
            const int64_t high = length - 1 - random.between<int64_t>(0, length / 4);
            picked.slices.emplace_back(step > 0 ? Slice{low, high + 1, step}
                                                : Slice{high, low - 1 - length, step});
            kept.emplace_back();
            for (int64_t i = step > 0 ? low : high; i >= low && i <= high; i += step)
                kept.back().push_back(axis[i]);
        }
        picked.shape.push_back(kept.back().size());
    }
    picked.indices = sums(kept);
    return picked;
}

Cells any_cells(Random& random) {
    const Type type = any_cell_type(random);
    return Cells::draw(random, random_shape(random, random.between(0U, 5U), 150000 / (type.size() + 4)),
                       type);
}

TEST(Rearrange, TransposeReordersAxes) {
    for_each_seed(60, [](Random& random) {
        const Cells cells = any_cells(random);
        std::vector<int64_t> axes(cells.shape.size());
        std::iota(axes.begin(), axes.end(), 0);
        for (size_t i = 1; i < axes.size(); ++i) std::swap(axes[i], axes[random.word() % (i + 1)]);
        EXPECT_TRUE(holds(transpose(cells.on(random_device(random)), axes), transposed(cells, axes)));
        return true;
    });
}

TEST(Rearrange, TilesOfEveryUnitMeet) {
    Random random(1);
    for (const char* type : {"u8", "f16", "f32", "f64", "vec4f"}) {
        for (const Shape& shape : {Shape{2, 256, 132}, Shape{2, 131, 257}, Shape{1, 301, 127}}) {
            const Cells cells = Cells::draw(random, shape, Type::parse(type));
            const Device device =
                shared_device(shape[0] == 1 ? paged(30000, LimitSet::compat) : DeviceOptions{});
            EXPECT_TRUE(holds(transpose(cells.on(device), {0, -1, 1}), transposed(cells, {0, 2, 1})));
        }
    }
}

TEST(Rearrange, TransposeTakesMoreAxesThanAShader) {
    Random random(2);
    const Cells cells = Cells::draw(random, Shape(19, 2), Scalar::u8);
    std::vector<int64_t> reversed(19);
    std::iota(reversed.rbegin(), reversed.rend(), 0);
    EXPECT_TRUE(holds(transpose(cells.on(shared_device())), transposed(cells, reversed)));
}

TEST(Rearrange, ReshapeKeepsTheOrder) {
    for_each_seed(40, [](Random& random) {
        Cells cells = any_cells(random);
        const Array array = cells.on(random_device(random));
        std::ranges::reverse(cells.shape);
        if (random.percent(30)) cells.shape = {array.size()};
        EXPECT_TRUE(holds(reshape(array, cells.shape), cells));
        return true;
    });
}

TEST(Rearrange, SlicePicksCells) {
    for_each_seed(55, [](Random& random) {
        const Cells cells = any_cells(random);
        const Picked picked = random_slices(random, cells.shape);
        EXPECT_TRUE(holds(slice(cells.on(random_device(random)), picked.slices),
                          cells.at(picked.shape, picked.indices)));
        return true;
    });
}

TEST(Rearrange, AssignBroadcastsAndLeavesOtherCells) {
    for_each_seed(55, [](Random& random) {
        Cells cells = any_cells(random);
        const Picked picked = random_slices(random, cells.shape);
        Shape shape = picked.shape;
        for (uint64_t& side : shape) side = random.percent(25) ? 1 : side;
        std::vector<Indices> offsets = offsets_of(shape);
        for (size_t axis = 0; axis < shape.size(); ++axis) offsets[axis].resize(picked.shape[axis]);
        const Indices from = sums(offsets);
        if (!shape.empty() && shape[0] == 1) shape.erase(shape.begin());
        const Cells source = Cells::draw(random, shape, cells.type);

        const Array target = cells.on(random_device(random));
        const Array values =
            source.on(target.device(), random.percent(15) ? Storage::texture : Storage::automatic);
        assign(target, picked.slices, values);
        for (size_t i = 0; i < from.size(); ++i) cells.set(picked.indices[i], source, from[i]);
        EXPECT_TRUE(holds(target, cells));
        EXPECT_TRUE(holds(broadcast(values, picked.shape), source.at(picked.shape, from)));
        return true;
    });
}

TEST(Rearrange, FillSetsThePickedCells) {
    for_each_seed(60, [](Random& random) {
        Cells cells = any_cells(random);
        const Picked picked = random_slices(random, cells.shape);
        const Grid one = random_grid(random, {}, cells.type);
        Codes codes;
        for (const Codes& leaf : one.leaves) codes.push_back(leaf[0]);
        const Cells cell{{}, cells.type, pack(one)};

        const Array array = cells.on(random_device(random));
        fill(array, value_of(cells.type, codes), picked.slices);
        for (const uint64_t index : picked.indices) cells.set(index, cell, 0);
        EXPECT_TRUE(holds(array, cells));
        EXPECT_TRUE(holds(full(array.device(), cells.shape, cells.type, value_of(cells.type, codes)),
                          cell.at(cells.shape, Indices(array.size()))));
        return true;
    });
}

}  // namespace
}  // namespace widegrid::test
