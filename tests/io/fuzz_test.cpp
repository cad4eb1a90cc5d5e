#include <array>
#include <stdexcept>

#include "io/npy.hpp"
#include "io/scratch.hpp"
#include "lang/mutation.hpp"
#include "layout/box.hpp"

namespace widegrid::io {
namespace {

// clang-format off
constexpr auto words = std::to_array<std::string_view>({
    "0", "1", "-1", "3L", "4294967296", "9223372036854775807", "18446744073709551616", "True", "False", "None",
    "f2", "f8", "i1", "u8", "b1", "c8", "V0", "V3", "V4294967295", "O", "U2", "''", "'a'", "(", ")", "[", "]", "{", "}",
    "()", "[]", "(0,)", "(2,2)", ",", ":", ">", "|", "\\", "\\x41", "\\u00e9", "\\U00110000", "('a','<f4')"});
// clang-format on

constexpr auto headers = std::to_array<std::string_view>({
    "{'descr':'<f4','fortran_order':False,'shape':(2,3),}",
    "{'descr':'>i2','fortran_order':True,'shape':(2,3,4)}",
    "{'descr':[('a','|u1'),('','|V3'),('b','>f4',(2,)),('c',[('d','<i8')])],'fortran_order':False,'shape':(2,"
    ")}",
});

// A read past the end is the reader's bug, so it is not an InputError.
class Text final : public Bytes {
public:
    explicit Text(std::string bytes) : bytes_(std::move(bytes)) {}

    [[nodiscard]] uint64_t size() const override { return bytes_.size(); }
    void read(uint64_t offset, std::span<std::byte> to) override {
        if (offset > size() || to.size() > size() - offset) throw std::out_of_range("a read past the end");
        std::ranges::copy(std::as_bytes(std::span(bytes_)).subspan(offset, to.size()), to.begin());
    }

private:
    std::string bytes_;
};

TEST(Fuzz, AMutatedNpyHeaderIsReadOrRefused) {
    const uint64_t rounds = fuzz_rounds(5000);
    uint64_t read = 0;
    for (uint64_t seed = 0; seed < rounds; ++seed) {
        const std::string header(headers.at(seed % headers.size()));
        const std::string cells(256, '\1');
        std::string file = seed % 4 == 0 ? mutated(npy_with(header), words, seed) + cells
                                         : npy_with(mutated(header, words, seed), cells);
        if (seed % 16 == 1) file.resize(seed / 16 % file.size());
        SCOPED_TRACE(file);
        try {
            Text text(file);
            const auto source = read_cells(std::make_unique<Text>(file), read_npy_layout(text, "a.npy"));
            const FileInfo info = source->info();
            const uint64_t bytes = cell_count(info.shape) * info.type.size();
            ASSERT_LE(bytes, 2 * file.size());
            std::vector<std::byte> all(bytes);
            if (bytes > 0) source->read(whole_box(info.shape), all);
            ++read;
        } catch (const InputError& error) {
            ASSERT_STRNE(error.what(), "");
        }
    }
    EXPECT_GT(read, rounds / 100);
}

}  // namespace
}  // namespace widegrid::io
