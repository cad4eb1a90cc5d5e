#include "io/formats.hpp"

#include <numeric>

#include "io/scratch.hpp"

namespace widegrid::io {
namespace {

class Formats : public Scratch, public testing::WithParamInterface<const char*> {};

TEST_P(Formats, TakeSlabsThatEndAnywhereAndGiveBoxesInAnyOrder) {
    const FileInfo array{{400, 401}, Scalar::u16};
    std::vector<uint16_t> cells(400 * 401);
    std::iota(cells.begin(), cells.end(), uint16_t{0});
    const auto sink = open_sink(folder / GetParam(), array);
    for (auto rest = std::as_bytes(std::span(cells)); !rest.empty();) {
        const size_t count = std::min<size_t>(rest.size(), 1234);
        sink->append(rest.first(count));
        rest = rest.subspan(count);
    }
    sink->finish();

    const auto source = open_source(folder / GetParam());
    ASSERT_EQ(source->info(), array);
    for (const uint64_t row : {398, 3, 326, 326, 0}) {
        std::vector<uint16_t> box(4);
        source->read({{row, 7}, {2, 2}}, std::as_writable_bytes(std::span(box)));
        const uint16_t* corner = &cells[(row * 401) + 7];
        EXPECT_THAT(box, testing::ElementsAre(corner[0], corner[1], corner[401], corner[402])) << row;
    }
}

TEST_P(Formats, LeaveNothingUnlessFinished) {
    open_sink(folder / GetParam(), {{4, 4}, Scalar::u8})->append(std::vector<std::byte>(9));
    EXPECT_THAT(names(), testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(All, Formats, testing::Values("a.tif", "a.png", "a.npz"));

}  // namespace
}  // namespace widegrid::io
