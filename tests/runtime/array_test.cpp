// Arrays on their own: boxes, copies and refusals.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "support/devices.hpp"
#include "support/grid.hpp"
#include "widegrid/error.hpp"

namespace widegrid::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Box random_box(Random& random, const Shape& shape) {
    Box box{Shape(shape.size()), shape};
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] == 0 || random.percent(25)) continue;
        box.start[axis] = random.between<uint64_t>(0, shape[axis] - 1);
        box.shape[axis] = random.between<uint64_t>(random.percent(5) ? 0 : 1, shape[axis] - box.start[axis]);
    }
    return box;
}

/// Visits the codes of `whole` inside the box at `start`, each with its counterpart in `part`.
void for_each_pair(Grid& whole, const Shape& start, Grid& part, void (*visit)(int64_t&, int64_t&)) {
    for (uint64_t cell = 0; cell < part.leaves.front().size(); ++cell) {
        const Shape position = coordinates(part.shape, cell);
        uint64_t flat = 0;
        for (size_t axis = 0; axis < start.size(); ++axis) {
            flat = flat * whole.shape[axis] + start[axis] + position[axis];
        }
        for (size_t leaf = 0; leaf < part.leaves.size(); ++leaf) {
            visit(whole.leaves[leaf][flat], part.leaves[leaf][cell]);
        }
    }
}

class AnyArray : public testing::TestWithParam<Storages> {
protected:
    /// Draws an array of zeros, and gives it to a property together with its host model.
    static void for_each_array(uint64_t count, void (*property)(Random&, Array&, Grid&)) {
        for_each_seed(share_of(count), [&](Random& random) {
            const Site site = random_site(random, random.pick({Squeeze::pages, Squeeze::all}), GetParam());
            const Shape shape = random_shape(random, random.between(0U, 5U), 20000);
            const Type type = random_type(random, all_scalars(), random.percent(50));
            SCOPED_TRACE(
                fmt::format("{} of {} {}", format_shape(shape), to_string(type), describe(site.options)));
            Array array(shared_device(site.options), shape, type, site.storage(random));
            Grid model = zero_grid(shape, type);
            property(random, array, model);
            return true;
        });
    }
};

void write_random_box(Random& random, Array& array, Grid& model) {
    const Box box = random_box(random, model.shape);
    Grid part = random_grid(random, box.shape, model.type);
    write(array, box.start, part);
    for_each_pair(model, box.start, part, [](int64_t& inside, int64_t& given) { inside = given; });
}

void check_zeros(Random& random, Array& array, Grid& model) {
    EXPECT_TRUE(holds(array, model));
    const Storage storage = array.plan().storage;
    upload(array.device(), random_grid(random, model.shape, model.type), storage);
    EXPECT_TRUE(holds(Array(array.device(), model.shape, model.type, storage), model));
}

void check_boxes(Random& random, Array& array, Grid& model) {
    for (int turn = 0; turn < 4; ++turn) {
        write_random_box(random, array, model);
        const Box box = random_box(random, model.shape);
        Grid part = zero_grid(box.shape, model.type);
        for_each_pair(model, box.start, part, [](int64_t& inside, int64_t& taken) { taken = inside; });
        ASSERT_TRUE(holds(array, box.start, part)) << fmt::format("in {} from {}", box.shape, box.start);
    }
    EXPECT_TRUE(holds(array, model));
}

void check_clone(Random& random, Array& array, Grid& model) {
    write_random_box(random, array, model);
    Array clone = array.clone();
    EXPECT_EQ(clone.plan().storage, array.plan().storage);
    Grid cloned = model;
    write_random_box(random, array, model);
    write_random_box(random, clone, cloned);
    EXPECT_TRUE(holds(array, model));
    EXPECT_TRUE(holds(clone, cloned));
}

TEST_P(AnyArray, StartsAsZerosInReusedMemory) {
    for_each_array(75, check_zeros);
}

TEST_P(AnyArray, ReadsAndWritesAnyBox) {
    for_each_array(300, check_boxes);
}

TEST_P(AnyArray, ClonesAreIndependent) {
    for_each_array(75, check_clone);
}

TEST(ArrayOffTheDevice, BehavesAsAnyOther) {
    for_each_seed(5, [](Random& random) {
        for (const Residence rest : {Residence::host, Residence::disk}) {
            for (const auto property : {check_zeros, check_boxes, check_clone}) {
                const Type type = random_type(random, all_scalars(), random.percent(50));
                Grid model =
                    zero_grid(shape_of_about(random, random.between(1U, 5U), 70000 / type.size()), type);
                Array array(shared_device(budgeted(64, rest)), model.shape, type,
                            random.pick({Storage::buffer, Storage::texture}));
                SCOPED_TRACE(describe(array));
                EXPECT_EQ(array.plan().residence, rest);
                property(random, array, model);
            }
        }
        return true;
    });
}

TEST(ArrayOffTheDevice, IsTheCloneOfOneThatFillsTheDevice) {
    Random random(1);
    Grid model = zero_grid({101, 99}, Scalar::u32);
    Array array(fresh_device(budgeted(64)), model.shape, model.type);
    ASSERT_EQ(array.plan().residence, Residence::device);
    check_clone(random, array, model);
}

TEST_P(AnyArray, PagesFitTheLimits) {
    for_each_array(100, [](Random&, Array& array, Grid&) {
        const Plan plan = array.plan();
        const Limits& limits = array.device().limits();
        if (plan.storage == Storage::buffer) {
            EXPECT_LE(plan.page_bytes, limits.max_storage_buffer_binding_size);
            EXPECT_LE(plan.device_bytes, plan.allocations * limits.max_buffer_size);
        } else {
            const uint64_t side = limits.max_texture_dimension_2d;
            EXPECT_LE(plan.page_bytes, side * side * limits.max_texture_array_layers * 16);
        }
        EXPECT_GE(plan.pages * cell_count(plan.page_shape), array.size());
    });
}

TEST_P(AnyArray, MovesKeepEveryBit) {
    for_each_array(150, [](Random& random, Array& array, Grid&) {
        // Any bits, since a float format must not change a NaN or a subnormal.
        std::vector<std::byte> bytes(array.size() * array.type().size());
        for (std::byte& byte : bytes) byte = static_cast<std::byte>(random.word());
        for (const Leaf& leaf : array.type().leaves()) {
            if (leaf.scalar != Scalar::boolean) continue;
            for (size_t at = leaf.offset; at < bytes.size(); at += array.type().size())
                bytes[at] &= std::byte{1};
        }
        array.write_bytes(array.box(), bytes);
        for (const Storage storage : {Storage::texture, Storage::buffer, Storage::texture}) {
            array.move_to(storage);
            EXPECT_EQ(array.plan().storage, storage);
            std::vector<std::byte> found(bytes.size());
            array.clone().read_bytes(array.box(), found);
            ASSERT_TRUE(found == bytes) << "in " << array.plan().format;
        }
    });
}

INSTANTIATE_TEST_SUITE_P(In, AnyArray, testing::ValuesIn(every_storage), storages_name);

TEST(Array, TexturesHaveTheMatchingFormat) {
    const auto format = [](const char* type, LimitSet limits) {
        const Device device = shared_device({.limits = limits});
        return Array(device, {40, 50}, Type::parse(type), Storage::texture).plan().format;
    };
    for (const LimitSet limits : {LimitSet::native, LimitSet::defaults, LimitSet::compat}) {
        EXPECT_EQ(format("vec4<u8>", limits), "rgba8uint");
        EXPECT_EQ(format("vec4<unorm8>", limits), "rgba8unorm");
        EXPECT_EQ(format("vec2<f32>", limits), limits == LimitSet::compat ? "rgba32float" : "rg32float");
        EXPECT_EQ(format("f32", limits), "rgba32float");
    }
}

TEST(Array, ScalarsFillEveryChannelOfATexture) {
    for (const Scalar scalar : all_scalars()) {
        const Array array(shared_device(), {64, 256}, scalar, Storage::texture);
        EXPECT_EQ(array.plan().device_bytes, array.size() * size_of(scalar)) << to_string(scalar);
    }
}

TEST(Array, CopiesOfAHandleShareTheirCells) {
    const Array first(shared_device(), {3}, Scalar::i32);
    Array second = first;
    second.write({{1}, {2}}, std::vector{7, -8});
    EXPECT_EQ(second, first);
    EXPECT_EQ(first.read<int32_t>(), (std::vector{0, 7, -8}));
}

TEST(Array, RefusesWhatDoesNotMatchIt) {
    Array array = Array::from(shared_device(), {2, 2}, std::vector{1, 2, 3, 4});
    const std::vector<int32_t> one{9};
    EXPECT_THAT([&] { array.write(one); },
                ThrowsMessage<InputError>(HasSubstr("16 bytes, but 4 were given")));
    EXPECT_THAT([&] { (void)array.read<float>(); },
                ThrowsMessage<InputError>(HasSubstr("holds i32, not f32")));
    for (const Box& box : {Box{{2, 0}, {1, 1}}, Box{{0}, {1}}, Box{{0, UINT64_MAX}, {1, 1}}}) {
        EXPECT_THAT([&] { array.write(box, one); }, ThrowsMessage<InputError>(HasSubstr("is not inside")));
    }
    EXPECT_EQ(array.read<int32_t>(), (std::vector{1, 2, 3, 4}));
}

}  // namespace
}  // namespace widegrid::test
