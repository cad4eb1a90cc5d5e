#include "widegrid/shape.hpp"

#include <gmock/gmock.h>

#include "layout/box.hpp"
#include "layout/input_error.hpp"

namespace widegrid {
namespace {

TEST(Shape, ReadsAndPrints) {
    for (const char* text : {"()", "0", "20000x30000", "1x2x3x4", "8589934592"}) {
        EXPECT_EQ(format_shape(parse_shape(text)), text);
    }
    for (const char* text : {"3X4", "3,4", "(3, 4)", " 3 x 4 "})
        EXPECT_EQ(parse_shape(text), (Shape{3, 4})) << text;
    EXPECT_EQ(parse_shape("(3,)"), Shape{3});
    for (const char* text : {"", "x", "3x", "-3", "3.5", "3 4", "(,)", "99999999999999999999"}) {
        EXPECT_THAT(input_error_of([&] { parse_shape(text); }), testing::HasSubstr("is not a shape")) << text;
    }
}

TEST(Shape, CountsCellsWithoutOverflow) {
    constexpr uint64_t half = uint64_t{1} << 31;
    EXPECT_EQ(cell_count({}), 1U);
    EXPECT_EQ(cell_count({3, 0}), 0U);
    EXPECT_EQ(cell_count({half, half}), uint64_t{1} << 62);
    EXPECT_THROW(cell_count({half, half + 1}), InputError);
    EXPECT_THROW(cell_count({half, half, 4}), InputError);
}

TEST(Shape, ReadsAndPrintsSizes) {
    EXPECT_EQ(parse_bytes("4096"), 4096U);
    EXPECT_EQ(parse_bytes("512MiB"), 512U << 20);
    EXPECT_EQ(parse_bytes("2g"), 2U << 30);
    EXPECT_EQ(parse_bytes("1.5 GB"), 1500000000U);
    for (const char* text : {"", "GiB", "-1", "1.5", "2 parsecs", "99999999PiB"}) {
        EXPECT_THROW(parse_bytes(text), InputError) << text;
    }
    EXPECT_EQ(format_bytes(0), "0 B");
    EXPECT_EQ(format_bytes(1023), "1023 B");
    EXPECT_EQ(format_bytes(128 << 20), "128 MiB");
    EXPECT_EQ(format_bytes(6400000000), "5.96 GiB");
}

TEST(Shape, SlabsFollowOneAnother) {
    for (const Shape& shape :
         std::vector<Shape>{{}, {0}, {3, 0}, {7}, {5, 1}, {4, 5}, {3, 4, 5}, {2, 1, 3, 2}}) {
        for (const uint64_t most : {1U, 2U, 5U, 11U, 21U, 1000U}) {
            uint64_t next = 0;
            for_each_slab(shape, most, [&](const Box& box) {
                EXPECT_EQ(position_in(whole_box(shape), box.start), next);
                EXPECT_EQ(run_length(box, whole_box(shape)), cell_count(box.shape));
                EXPECT_LE(cell_count(box.shape), most);
                next += cell_count(box.shape);
            });
            EXPECT_EQ(next, cell_count(shape));
        }
    }
}

}  // namespace
}  // namespace widegrid
