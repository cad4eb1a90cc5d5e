#include "widegrid/io.hpp"

#include <numeric>
#include <stdexcept>

#include "io/scratch.hpp"
#include "io/slabs.hpp"
#include "layout/input_error.hpp"

namespace {

struct Dot {
    uint8_t kind;
    double mass;

    bool operator==(const Dot&) const = default;
};

}  // namespace

template <>
struct widegrid::Fields<Dot> {
    static constexpr std::tuple list{field("kind", &Dot::kind), field("mass", &Dot::mass)};
};

namespace widegrid::io {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Files : public Scratch {
protected:
    std::vector<std::string> notes;
    Device device{{.on_note = [this](std::string_view line) { notes.emplace_back(line); }}};
};

TEST_F(Files, SavesWhatNumPyWould) {
    using Pair = std::array<int16_t, 2>;
    save(Array::from(device, {1}, std::vector<Pair>{{1, 2}}), folder / "a.npy");
    std::string header = "{'descr': '<i2', 'fortran_order': False, 'shape': (1, 2), }";
    header.resize(117, ' ');
    EXPECT_EQ(contents("a.npy"), npy_with(header + '\n', bytes_of<int16_t>({1, 2})));
    EXPECT_EQ(inspect(folder / "a.npy"), (FileInfo{{1, 2}, Scalar::i16}));
    EXPECT_THAT(load<Pair>(device, folder / "a.npy").read<Pair>(), ElementsAre(Pair{1, 2}));
}

TEST_F(Files, LoadsRecordsAsHostStructs) {
    const auto file = write("a.npy", npy("[('mass', '<f4'), ('kind', '<u4')]", "(1,)",
                                         bytes_of<float>({2.5}) + bytes_of<uint32_t>({7})));
    EXPECT_THAT(load<Dot>(device, file).read<Dot>(), ElementsAre(Dot{7, 2.5}));
}

TEST_F(Files, LongAndNonAsciiHeadersTakeLaterVersions) {
    const std::vector<std::pair<std::string, char>> cases{
        {"it's", 1}, {std::string(70000, 'a'), 2}, {"θ", 3}};
    for (const auto& [name, version] : cases) {
        const Type type = Type::record("", {{name, Type::parse("vec3f")}});
        save(Array(device, {2}, type), folder / "a.npy");
        EXPECT_EQ(contents("a.npy").at(6), version);
        EXPECT_EQ(inspect(folder / "a.npy"), (FileInfo{{2}, type}));
    }
}

TEST_F(Files, ArraysOfSeveralSlabsReportProgress) {
    std::vector<uint32_t> cells((slab_bytes / 4) + 1001);
    std::iota(cells.begin(), cells.end(), 0);
    std::vector<double> fractions;
    const Progress record = [&](double fraction) { fractions.push_back(fraction); };
    save(Array::from(device, {cells.size()}, cells), folder / "a.npy", record);
    EXPECT_TRUE(load(device, folder / "a.npy", record).read<uint32_t>() == cells);
    EXPECT_THAT(fractions, ElementsAre(testing::Lt(1), 1, testing::Lt(1), 1));
}

TEST_F(Files, NotesRoundingOnce) {
    const auto path = write("a.npy", npy("'<f8'", "(2,)", bytes_of<double>({0.1, 0.2})));
    notes.clear();
    EXPECT_THAT(load<float>(device, path).read<float>(), ElementsAre(0.1F, 0.2F));
    load<float>(device, path);
    EXPECT_THAT(notes, ElementsAre(path.string() + ": values were rounded from f64 to f32"));
}

TEST_F(Files, AClaimIsCheckedBeforeAnythingIsAllocated) {
    const auto path = write("a.npy", npy("'<f4'", "(1000000, 1000000)"));
    EXPECT_THAT(input_error_of([&] { load(device, path); }), HasSubstr("truncated"));
    EXPECT_EQ(device.stats().bytes_in_use + device.stats().bytes_kept, 0U);
}

TEST_F(Files, LoadingIntoAnArrayNeedsItsShape) {
    Array array(device, {3}, Scalar::i32);
    load_into(array, write("a.npy", npy("'|u1'", "(3,)", "\x01\x02\x03")));
    EXPECT_THAT(array.read<int32_t>(), ElementsAre(1, 2, 3));
    EXPECT_THAT(input_error_of([&] { load_into(array, write("a.npy", npy("'|u1'", "(2,)", "ab"))); }),
                HasSubstr("has the shape 2, but the array has 3"));
}

TEST_F(Files, ACancelledSaveKeepsTheOldFile) {
    const auto path = write("a.npy", "old");
    const Array array(device, {3}, Scalar::f32);
    EXPECT_THROW(save(array, path, [](double) { throw std::domain_error("stop"); }), std::domain_error);
    check_output(folder / "b.npy", {array.shape(), array.type()});
    EXPECT_EQ(contents("a.npy"), "old");
    EXPECT_THAT(names(), ElementsAre("a.npy"));
}

}  // namespace
}  // namespace widegrid::io
