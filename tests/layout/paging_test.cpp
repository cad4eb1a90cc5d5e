#include "layout/paging.hpp"

#include <gmock/gmock.h>

#include <random>
#include <vector>

#include "layout/form.hpp"
#include "widegrid/error.hpp"

namespace widegrid {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Limits with_binding(uint64_t bytes) {
    return {.max_storage_buffer_binding_size = bytes, .max_buffer_size = 4 * bytes};
}

TEST(Paging, PagesOwnEveryCellOnceAndMeetTheirNeeds) {
    std::mt19937 random(1);
    const auto draw = [&](int64_t low, int64_t high) {
        return std::uniform_int_distribution(low, high)(random);
    };
    int cut = 0;
    for (int trial = 0; trial < 400; ++trial) {
        const Extent grid{draw(0, 1) * draw(0, 20) + 1, draw(0, 1) * draw(0, 60) + 1, draw(1, 700)};
        const PagingNeeds needs{draw(1, 24), {draw(0, 1), draw(0, 2), draw(0, 5)}, int64_t{1} << draw(0, 3)};
        const Limits limits = with_binding(draw(4096, 40000));
        const auto paging = try_paging(grid, needs, limits);
        if (!paging) continue;
        SCOPED_TRACE(trial);
        ASSERT_TRUE(satisfies(*paging, needs, limits));
        ASSERT_LE(paging->capacity() * needs.cell_bytes, limits.max_storage_buffer_binding_size);
        std::vector<int> owners(volume(grid));
        for (int64_t page = 0; page < paging->pages(); ++page) {
            ASSERT_EQ(widest(paging->stored(page).size(), paging->room()), paging->room());
            for_each_block(paging->owned(page), {1, 1, 1}, [&](const Region& cell) {
                ++owners[(((cell.low[0] * grid[1]) + cell.low[1]) * grid[2]) + cell.low[2]];
            });
        }
        ASSERT_EQ(std::ranges::count(owners, 1), volume(grid));
        cut += paging->pages() > 1 ? 1 : 0;
    }
    EXPECT_GT(cut, 100);
}

TEST(Paging, TheMinimumInARefusalIsExact) {
    const Extent grid{50, 60, 70};
    const PagingNeeds needs{.cell_bytes = 12, .halo = {4, 4, 4}};
    // 9 x 9 x 9 cells, rounded up to 16 cells and then to 256 bytes.
    EXPECT_THAT([&] { choose_paging(grid, needs, with_binding(8959)); },
                ThrowsMessage<InputError>(HasSubstr("the minimum is 8960")));
    EXPECT_EQ(choose_paging(grid, needs, with_binding(8960)).core, (Extent{1, 1, 1}));
}

TEST(Plan, CutsWholeRowsWhereTheyFit) {
    const Plan result = plan({40000, 40000}, Scalar::f32, Limits{});
    EXPECT_EQ(result.page_shape, (Shape{834, 40000}));
    EXPECT_EQ(result.pages, 48);
    EXPECT_EQ(result.allocations, 24);
    EXPECT_EQ(result.limit, "maxStorageBufferBindingSize");
}

TEST(Plan, CutsARowThatIsLongerThanABinding) {
    const Plan result = plan({2, uint64_t{1} << 33}, Scalar::u8, Limits{});
    EXPECT_EQ(result.pages, 128);
    EXPECT_EQ(result.device_bytes, uint64_t{1} << 34);
}

TEST(Plan, RoundsAnOddLimitDown) {
    const Plan result = plan({uint64_t{3} << 29}, Scalar::f32, with_binding(2147483647));
    EXPECT_LE(result.page_bytes, 2147483647);
    EXPECT_EQ(result.page_bytes % 256, 0);
    EXPECT_EQ(result.pages, 4);
}

TEST(Plan, NamesItsOwnLimitWhereBindingsAreLarger) {
    const Plan result = plan({3 << 15, 1 << 15}, Scalar::u8, with_binding(uint64_t{1} << 32));
    EXPECT_EQ(result.pages, 2);
    EXPECT_EQ(result.limit, "page size");
    EXPECT_EQ(result.limit_value, uint64_t{1} << 31);
}

TEST(Plan, NamesItsOwnLimitOnASide) {
    const Plan result = plan({1 << 30}, Scalar::u8, with_binding(uint64_t{1} << 30));
    EXPECT_EQ(result.pages, 2);
    EXPECT_EQ(result.limit, "page side");
    EXPECT_EQ(result.limit_value, 1 << 29);
}

TEST(Plan, DoesNotPadThinArrays) {
    EXPECT_EQ(plan({1 << 20, 3}, Scalar::u8, Limits{}).device_bytes, 3 << 20);
}

TEST(Plan, EmptyArraysHaveNoPages) {
    EXPECT_EQ(plan({3, 0}, Scalar::f32, Limits{}).pages, 0);
    EXPECT_EQ(plan({}, Scalar::f32, Limits{}).pages, 1);
}

TEST(Region, BoxesOfHighRankFoldInOrder) {
    std::vector<Region> regions;
    for_each_region({3, 4, 5, 6}, {{1, 2, 0, 1}, {2, 2, 5, 3}},
                    [&](const Region& region) { regions.push_back(region); });
    EXPECT_EQ(regions, (std::vector<Region>{{{6, 0, 1}, {8, 5, 4}}, {{10, 0, 1}, {12, 5, 4}}}));
}

TEST(Planes, SmallCellsStayWholeAndLargeOnesSplit) {
    EXPECT_EQ(Form::in_buffer(Type::parse("vec3<u8>")).planes, (std::vector<Plane>{{0, 3}}));
    EXPECT_EQ(Form::in_buffer(Type::parse("array<f16, 9>")).planes.size(), 9);
    const Type odd = Type::record("Odd", {{"flag", Scalar::u8}, {"mass", Scalar::f32}});
    EXPECT_EQ(Form::in_buffer(odd).planes, (std::vector<Plane>{{0, 1}, {1, 4}}));
    EXPECT_EQ(Form::in_buffer(odd).least_width(), 4);
}

TEST(Limits, LoweringNamesWhatIsWrong) {
    Limits limits;
    limits.lower("maxBufferSize", 8192);
    EXPECT_EQ(limits.max_buffer_size, 8192);
    EXPECT_THAT([&] { limits.lower("maxBufferSize", 9000); },
                ThrowsMessage<InputError>(HasSubstr("only be lowered")));
    EXPECT_THAT([&] { limits.lower("maxBufferSize", 8); },
                ThrowsMessage<InputError>(HasSubstr("the minimum is 4096")));
    EXPECT_THAT([&] { limits.lower("maxBuferSize", 8); },
                ThrowsMessage<InputError>(HasSubstr("did you mean 'maxBufferSize'?")));
}

TEST(Type, ReadsWhatItWrites) {
    for (const char* text :
         {"f32", "unorm8", "vec3<i16>", "array<vec2<f64>, 3>", "array<array<bool, 2>, 5>"}) {
        EXPECT_EQ(to_string(Type::parse(text)), text);
    }
    EXPECT_EQ(Type::parse("vec4u"), Type::vector(Scalar::u32, 4));
    EXPECT_EQ(Type::parse("array<vec2<f64>, 3>").size(), 48);
    for (const char* text :
         {"", "float", "vec5<f32>", "array<f32>", "array<f32, 0>", "array<f32, 99999999999>"}) {
        EXPECT_THROW(Type::parse(text), InputError) << text;
    }
}

}  // namespace
}  // namespace widegrid
