#include <zip.h>

#include <numeric>
#include <random>

#include "io/dtype.hpp"
#include "io/formats.hpp"
#include "io/npy.hpp"
#include "io/scratch.hpp"
#include "layout/box.hpp"
#include "layout/input_error.hpp"

namespace widegrid::io {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

class Reading : public Scratch {
protected:
    std::filesystem::path archive(const std::string& entry, int32_t method) {
        const auto path = folder / "a.npz";
        zip_t* zip = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
        zip_file_add(zip, "x.npy", zip_source_buffer(zip, entry.data(), entry.size(), 0), 0);
        zip_set_file_compression(zip, 0, method, 0);
        EXPECT_EQ(zip_close(zip), 0);
        return path;
    }

    std::string refusal(const std::string& bytes, const std::string& name = "a.npy") {
        return input_error_of([&] { cells_of(write(name, bytes)); });
    }

    static std::string cells_of(const std::filesystem::path& path) {
        const auto source = open_source(path);
        const FileInfo info = source->info();
        std::string cells(cell_count(info.shape) * info.type.size(), '\0');
        source->read(whole_box(info.shape), std::as_writable_bytes(std::span(cells)));
        return cells;
    }
};

// Each cell of the file holds its own position in the file.
void expect_positions(Source& source, bool fortran, uint64_t max_cells, size_t whole_axes) {
    const Shape shape = source.info().shape;
    std::vector<int> visits(cell_count(shape));
    source.for_each_box(max_cells, whole_axes, [&](const Box& box) {
        std::vector<uint32_t> cells(cell_count(box.shape));
        ASSERT_LE(cells.size(), std::max(max_cells, whole_axes == 0 ? 0 : shape.back()));
        ASSERT_TRUE(whole_axes == 0 || box.shape.back() == shape.back());
        source.read(box, std::as_writable_bytes(std::span(cells)));
        for (size_t i = 0; i < cells.size(); ++i) {
            const Shape index = index_in(box, i);
            uint64_t position = 0;
            for (size_t k = 0; k < shape.size(); ++k) {
                const size_t axis = fortran ? shape.size() - 1 - k : k;
                position = (position * shape[axis]) + index[axis];
            }
            ASSERT_EQ(cells[i], position);
            ++visits[position];
        }
    });
    EXPECT_THAT(visits, testing::Each(1));
}

TEST_F(Reading, BoxesCoverTheArrayInEitherOrder) {
    for (const Shape& shape :
         std::vector<Shape>{{1}, {9}, {3, 0}, {500, 3}, {23, 300}, {5, 6, 7}, {3, 1, 4, 5}}) {
        std::vector<uint32_t> positions(cell_count(shape));
        std::iota(positions.begin(), positions.end(), 0);
        for (const bool fortran : {false, true}) {
            const std::string file = npy("'<u4'", format_axes(shape), bytes_of(positions), fortran);
            for (const auto& path : {write("a.npy", file), archive(file, ZIP_CM_DEFLATE)}) {
                for (const uint64_t max_cells : {4U, 50U, 1000U, 100000U}) {
                    SCOPED_TRACE(format_shape(shape) + " by " + std::to_string(max_cells));
                    expect_positions(*open_source(path), fortran, max_cells, 0);
                    expect_positions(*open_source(path), fortran, max_cells, 1);
                }
            }
        }
    }
}

TEST_F(Reading, DropsPaddingAndSwapsBytes) {
    const auto path =
        write("a.npy", npy("[('a', '|u1'), ('', '|V1'), (('title', 'b'), [('c', '>u2', (2,))]), ('', '|V2')]",
                           "(2,)", "a.cbed..f.hgji.."));
    EXPECT_EQ(to_string(inspect(path).type), "{a: u8, b: {c: vec2<u16>}}");
    EXPECT_EQ(cells_of(path), "abcdefghij");
}

TEST_F(Reading, TakesTheHeadersOfOtherWriters) {
    for (const char* header : {R"({"shape":(2,1),"fortran_order":False,"descr":"u1"})",
                               "{u'descr': u'<u1', 'fortran_order': False, 'shape': (2L, 1L), }   \n",
                               "{ 'descr' : '=u1' ,\n 'fortran_order' : True , 'shape' : ( 2 , 1 , ) }"}) {
        EXPECT_EQ(inspect(write("a.NPY", npy_with(header, "ab"))), (FileInfo{{2, 1}, Scalar::u8})) << header;
    }
    const auto path = write("a.npy", npy("[('\xe9\\u20ac\\'', '|u1')]", "()", "a"));
    EXPECT_EQ(inspect(path).type.fields()[0].name, "é€'");
}

TEST_F(Reading, NamesTheCauseOfARefusal) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "it is empty"},
        {"1,2,3\n", "it is not a .npy file"},
        {"PK\x03\x04", "a zip archive"},
        {"\x80\x04", "a Python pickle"},
        {"\x93NUMPY\x04\0...."s, "version 4"},
        {"\x93NUMPY\x02\0\xff\xff\xff\xff"s, "past the limit of 1 MiB"},
        {npy("'<f4'", "(3,)", "12345678"),
         "truncated: 3 cells of f32 take 12 bytes, but 8 follow the header"},
        {npy("'<f8'", "(2147483648, 2147483648)"), "truncated"},
        {npy("'<f4'", "(4294967296, 4294967296)"), "at most 2^62 cells"},
        {npy("'<f4'", "(-1,)"), "expected a value at '-1"},
        {npy("'<f4'", "3"), "a shape is not a tuple"},
        {npy("'<c8'", "()"), "complex numbers"},
        {npy("'|O'", "()"), "pickled"},
        {npy("[('name', '<U8')]", "()"), "strings"},
        {npy("'<M8[ns]'", "()"), "dates"},
        {npy("[('a', '<f4', (64, 65))]", "()"), "at most 4096 values"},
        {npy("[('a', '<f4'), ('', '|V99999999999')]", "()"), "at most 1 MiB"},
        {npy(std::string(5000, '['), "()"), "nests more than 64 deep"},
        {npy_with("{'descr': '<f4', 'shape': ()}"), "no 'fortran_order'"},
    };
    for (const auto& [bytes, cause] : cases) {
        EXPECT_THAT(refusal(bytes), testing::AllOf(HasSubstr("a.npy: "), HasSubstr(cause)));
    }
    EXPECT_THAT(input_error_of([&] { inspect(folder); }), HasSubstr("Is a directory"));
    EXPECT_THAT(input_error_of([&] { inspect(folder / "none.npz:x"); }), HasSubstr("none.npz: No such file"));
}

TEST_F(Reading, RefusesEveryTruncation) {
    const std::string file = npy("'<u2'", "(2,)", "abcd");
    for (size_t size = 1; size < file.size(); ++size)
        EXPECT_THAT(refusal(file.substr(0, size)), HasSubstr("truncated"));
    archive(file, ZIP_CM_DEFLATE);
    const std::string zip = contents("a.npz");
    for (size_t size = 1; size < zip.size(); ++size) {
        EXPECT_THAT(refusal(zip.substr(0, size), "b.npz"), HasSubstr("truncated"));
    }
}

TEST_F(Reading, NoticesDamageInsideAnArchive) {
    archive(npy("'|u1'", "(5,)", "cells"), ZIP_CM_STORE);
    std::string changed = contents("a.npz");
    changed[changed.find("cells")] = 'b';
    EXPECT_THAT(refusal(changed, "b.npz"), HasSubstr("CRC"));

    archive(npy("'|u1'", "(1000000000,)"), ZIP_CM_DEFLATE);
    std::string boastful = contents("a.npz");
    constexpr size_t top_of_size = 27;
    boastful[boastful.find("PK\x01\x02") + top_of_size] = '\x7f';
    EXPECT_THAT(refusal(boastful, "b.npz"), HasSubstr("more than it can hold"));
}

TEST_F(Reading, ADamagedHeaderIsReadOrRefused) {
    const std::string file =
        npy("[('a', '>i2', (2,)), ('', '|V4'), ('b', [('c', '<f8')])]", "(2, 3)", std::string(96, 'x'), true);
    const std::string_view letters = "0129()[]{},:'\\ <>|VuifL\xff";
    std::mt19937 random(1);
    for (int round = 0; round < 1000; ++round) {
        std::string damaged = file;
        for (int i = 0; i <= round % 3; ++i)
            damaged[random() % (file.size() - 96)] = letters[random() % letters.size()];
        EXPECT_THAT(refusal(damaged), testing::AnyOf("no error", testing::StartsWith("cannot read ")));
    }
}

TEST_F(Reading, ConvertsLongCellsToTheirScalars) {
    std::vector<float> values(8192);
    std::iota(values.begin(), values.end(), 0.0F);
    const auto path = write("a.npy", npy("('<f4', (4096,))", "(2,)", bytes_of(values)));
    convert_file(path, folder / "b.raw", {.type = Scalar::f32});
    EXPECT_TRUE(contents("b.raw") == bytes_of(values));
}

// Records of one byte, their own number, and then padding up to the size of the largest.
class PaddedRecords final : public Bytes {
public:
    static constexpr uint32_t record_bytes = 1U << 20;

    [[nodiscard]] uint64_t size() const override { return uint64_t{64} * record_bytes; }
    void read(uint64_t offset, std::span<std::byte> to) override {
        EXPECT_LE(to.size(), slab_bytes);
        for (size_t at = 0; at < to.size(); at += record_bytes)
            to[at] = static_cast<std::byte>((offset + at) / record_bytes);
    }
};

TEST_F(Reading, HoldsOnlyASlabOfPadding) {
    const Dtype padded{Type::record("", {{"a", Scalar::u8}}), PaddedRecords::record_bytes, {{0, false}}};
    const auto source = read_cells(std::make_unique<PaddedRecords>(), {padded, {2, 32}});
    std::vector<uint8_t> cells(32);
    source->read({{1, 0}, {1, 32}}, std::as_writable_bytes(std::span(cells)));
    std::vector<uint8_t> expected(32);
    std::iota(expected.begin(), expected.end(), uint8_t{32});
    EXPECT_EQ(cells, expected);
}

}  // namespace
}  // namespace widegrid::io
