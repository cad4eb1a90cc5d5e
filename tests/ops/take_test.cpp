#include <gmock/gmock.h>

#include <numeric>

#include "ops/cells.hpp"
#include "ops/sites.hpp"
#include "widegrid/error.hpp"
#include "widegrid/rearrange.hpp"

namespace widegrid::test {
namespace {

using testing::ElementsAre;
using testing::StrEq;
using testing::ThrowsMessage;

struct Picks {
    Cells indices;
    std::vector<uint64_t> positions;
};

Picks random_picks(Random& random, const Shape& shape, int64_t length) {
    const Scalar type = random.pick({Scalar::u8, Scalar::i8, Scalar::u16, Scalar::i16, Scalar::u32,
                                     Scalar::i32, Scalar::i32, Scalar::u64, Scalar::i64, Scalar::i64});
    const bool is_signed = to_string(type).starts_with('i');
    const int64_t held = int64_t{1} << ((8 * std::min(size_of(type), 4U)) - 1);
    const int64_t reach = std::min({length, held, random.percent(20) ? 3 : length});
    Picks picks{{shape, type, {}}, {}};
    for (uint64_t i = 0; i < cell_count(shape); ++i) {
        const auto index = random.between<int64_t>(is_signed ? -reach : 0, reach - 1);
        picks.positions.push_back(index < 0 ? index + length : index);
        for (uint32_t k = 0; k < size_of(type); ++k)
            picks.indices.bytes.push_back(static_cast<std::byte>(index >> (8 * k)));
    }
    return picks;
}

Cells any_table(Random& random) {
    const Type type = any_cell_type(random);
    Shape shape = random_shape(random, random.between(1U, 4U), 300000 / (type.size() + 4));
    for (uint64_t& side : shape) side = std::max<uint64_t>(side, 1);
    return Cells::draw(random, shape, type);
}

// Now and then off the device, however small it is.
Array placed(Random& random, const Cells& cells, const Device& device) {
    const Array ballast(device, {random.percent(50) ? 250000U : 0U}, Scalar::u8);
    return cells.on(device);
}

TEST(Take, PicksAlongAnyAxis) {
    for_each_seed(35, [](Random& random) {
        const Cells cells = any_table(random);
        const bool flat = random.percent(40);
        const Shape sides = flat ? Shape{cell_count(cells.shape)} : cells.shape;
        const auto axis = random.between<int64_t>(0, std::ssize(sides) - 1);
        const Shape before(sides.begin(), sides.begin() + axis);
        const Shape after(sides.begin() + axis + 1, sides.end());
        const uint64_t inner = cell_count(after);
        const uint64_t most = 300000 / (cells.type.size() + 4) / cell_count(before) / inner;
        const Picks picks =
            random_picks(random, random_shape(random, random.between(0U, 2U), std::max<uint64_t>(most, 2)),
                         static_cast<int64_t>(sides[axis]));
        std::vector<uint64_t> expected;
        for (uint64_t outer = 0; outer < cell_count(before); ++outer) {
            for (const uint64_t position : picks.positions) {
                for (uint64_t i = 0; i < inner; ++i)
                    expected.push_back((((outer * sides[axis]) + position) * inner) + i);
            }
        }
        Shape shape = before;
        for (const Shape& part : {picks.indices.shape, after})
            shape.insert(shape.end(), part.begin(), part.end());
        const Array array = placed(random, cells, random_device(random));
        EXPECT_TRUE(
            holds(take(array, picks.indices.on(array.device()), flat ? std::nullopt : std::optional(axis)),
                  cells.at(shape, expected)));
        return true;
    });
}

TEST(Scatter, TheLastOfEqualIndicesWins) {
    for_each_seed(35, [](Random& random) {
        Cells cells = any_table(random);
        const Picks picks = random_picks(random, random_shape(random, random.between(0U, 2U), 4000),
                                         static_cast<int64_t>(cell_count(cells.shape)));
        const uint64_t count = picks.positions.size();
        const Cells values = Cells::draw(
            random,
            random.pick<Shape>(
                {picks.indices.shape, picks.indices.shape, {}, {7}, {(count / 3) + 1}, {count + 5}}),
            cells.type);
        const Array target = placed(random, cells, random_device(random));
        scatter(target, picks.indices.on(target.device()), values.on(target.device()));
        for (uint64_t i = 0; i < count; ++i)
            cells.set(picks.positions[i], values, i % cell_count(values.shape));
        EXPECT_TRUE(holds(target, cells));
        return true;
    });
}

TEST(Take, ReachesAnArrayOffTheDevice) {
    Random random(3);
    for (const Residence residence : {Residence::host, Residence::disk}) {
        const Device device = shared_device(budgeted(256, residence));
        Cells cells = Cells::draw(random, {3, 50000, 2}, Scalar::f16);
        const Array array = cells.on(device);
        ASSERT_EQ(array.plan().residence, residence);
        for (const uint64_t count : {40, 30000}) {
            const Picks rows = random_picks(random, {count}, 50000);
            std::vector<uint64_t> expected;
            expected.reserve(6 * count);
            for (uint64_t i = 0; i < 6 * count; ++i)
                expected.push_back((i / 2 / count * 100000) + (rows.positions[i / 2 % count] * 2) + (i % 2));
            EXPECT_TRUE(holds(take(array, rows.indices.on(device), 1), cells.at({3, count, 2}, expected)));

            const Picks picks = random_picks(random, {count}, 300000);
            const Cells values = Cells::draw(random, {(count / 2) + 1}, Scalar::f16);
            scatter(array, picks.indices.on(device), values.on(device));
            for (uint64_t i = 0; i < count; ++i) cells.set(picks.positions[i], values, i % values.shape[0]);
            EXPECT_TRUE(holds(array, cells));
        }
    }
}

TEST(Scatter, ATargetMayBeItsOwnIndicesAndValues) {
    std::vector<int32_t> cells(5000);
    std::iota(cells.rbegin(), cells.rend(), 0);
    const Array array = Array::from(shared_device(paged()), {5000}, cells);
    scatter(array, array, array);
    std::ranges::reverse(cells);
    EXPECT_EQ(array.read<int32_t>(), cells);
}

TEST(Scatter, AWrongIndexIsNamedAndNothingChanges) {
    const Device device = shared_device(paged());
    const Array target = Array::from(device, {3}, std::vector<float>{1, 2, 3});
    const Array value = full(device, {}, Scalar::f32, 9);
    const Array indices(device, {40000}, Scalar::i64);
    fill(indices, 3, {39000});
    fill(indices, -4, {Slice{39001}});
    EXPECT_THAT(
        [&] { scatter(target, indices, value); },
        ThrowsMessage<InputError>(StrEq("the index 3, at position 39000 of the indices, is out of range "
                                        "for the target, which has 3 cells")));
    EXPECT_THAT(target.read<float>(), ElementsAre(1, 2, 3));
    EXPECT_THROW(scatter(target, Array(device, {2}, Scalar::u8), Array(device, {0}, Scalar::f32)),
                 InputError);
    EXPECT_THROW(scatter(target, Array(device, {2}, Scalar::u8), Array(device, {2}, Scalar::f16)),
                 InputError);
}

TEST(Take, RefusesIndicesThatOnlyWrapIntoRange) {
    const Device device = shared_device();
    const Array array(device, {2, 3}, Scalar::f32);
    for (const auto& [type, index] : std::vector<std::pair<Scalar, Value>>{{Scalar::i8, -4},
                                                                           {Scalar::u8, 255},
                                                                           {Scalar::u32, UINT32_MAX},
                                                                           {Scalar::i64, int64_t{1} << 32},
                                                                           {Scalar::i64, INT64_MIN},
                                                                           {Scalar::u64, UINT64_MAX}}) {
        EXPECT_THAT([&] { take(array, full(device, {5}, type, index), -1); },
                    ThrowsMessage<InputError>(StrEq(
                        "the index " + to_string(index) +
                        ", at position 0 of the indices, is out of range for axis 1, which has 3 cells")));
    }
    EXPECT_THROW(take(Array(device, {0}, Scalar::f32), Array(device, {1}, Scalar::i32)), InputError);
    EXPECT_THROW(take(array, Array(device, {1}, Scalar::boolean)), InputError);
    EXPECT_THROW(take(array, Array(device, {1}, Scalar::i32), 2), InputError);
}

}  // namespace
}  // namespace widegrid::test
