// Arrays on their own: boxes, copies and refusals.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <thread>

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

/// Draws an array of zeros, and gives it to a property together with its host model.
void for_each_array(uint64_t count, void (*property)(Random&, Array&, Grid&)) {
    for_each_seed(count, [&](Random& random) {
        const DeviceOptions limits = random_limits(random, random.pick({Squeeze::pages, Squeeze::all}));
        const Shape shape = random_shape(random, random.between(0U, 5U), 20000);
        const Type type = random_type(random, all_scalars(), random.percent(50));
        SCOPED_TRACE(fmt::format("{} of {} {}", format_shape(shape), to_string(type), describe(limits)));
        Array array(shared_device(limits), shape, type);
        Grid model = zero_grid(shape, type);
        property(random, array, model);
        return true;
    });
}

void write_random_box(Random& random, Array& array, Grid& model) {
    const Box box = random_box(random, model.shape);
    Grid part = random_grid(random, box.shape, model.type);
    write(array, box.start, part);
    for_each_pair(model, box.start, part, [](int64_t& inside, int64_t& given) { inside = given; });
}

TEST(Array, StartsAsZerosInReusedMemory) {
    for_each_array(40, [](Random& random, Array& array, Grid& model) {
        EXPECT_TRUE(holds(array, model));
        upload(array.device(), random_grid(random, model.shape, model.type));
        EXPECT_TRUE(holds(Array(array.device(), model.shape, model.type), model));
    });
}

TEST(Array, ReadsAndWritesAnyBox) {
    for_each_array(200, [](Random& random, Array& array, Grid& model) {
        for (int turn = 0; turn < 4; ++turn) {
            write_random_box(random, array, model);
            const Box box = random_box(random, model.shape);
            Grid part = zero_grid(box.shape, model.type);
            for_each_pair(model, box.start, part, [](int64_t& inside, int64_t& taken) { taken = inside; });
            ASSERT_TRUE(holds(array, box.start, part)) << fmt::format("in {} from {}", box.shape, box.start);
        }
        EXPECT_TRUE(holds(array, model));
    });
}

TEST(Array, ClonesAreIndependent) {
    for_each_array(40, [](Random& random, Array& array, Grid& model) {
        write_random_box(random, array, model);
        Array clone = array.clone();
        Grid cloned = model;
        write_random_box(random, array, model);
        write_random_box(random, clone, cloned);
        EXPECT_TRUE(holds(array, model));
        EXPECT_TRUE(holds(clone, cloned));
    });
}

TEST(Array, PagesFitTheLimits) {
    for_each_array(100, [](Random&, Array& array, Grid&) {
        const Plan plan = array.plan();
        const Limits& limits = array.device().limits();
        EXPECT_LE(plan.page_bytes, limits.max_storage_buffer_binding_size);
        EXPECT_LE(plan.device_bytes, plan.allocations * limits.max_buffer_size);
        EXPECT_GE(plan.pages * cell_count(plan.page_shape), array.size());
    });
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

TEST(Array, ThreadsMayShareADevice) {
    const Device device = shared_device(paged());
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (uint64_t seed = 0; seed < 4; ++seed) {
        threads.emplace_back([&device, seed] {
            Random random(seed);
            for (int turn = 0; turn < 10; ++turn) {
                const Grid grid = random_grid(random, {61, 47}, Scalar::u16);
                EXPECT_TRUE(holds(upload(device, grid).clone(), grid));
            }
        });
    }
}

}  // namespace
}  // namespace widegrid::test
