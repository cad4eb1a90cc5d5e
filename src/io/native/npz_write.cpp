// libzip pulls an entry's bytes when an archive is closed, so it would need a second copy of an array that
// arrives in slabs. An archive of one stored entry is a few fixed records, which are written here.
#include <zlib.h>

#include <initializer_list>
#include <string_view>

#include "io/npy_header.hpp"
#include "io/npz.hpp"
#include "io/output_file.hpp"

namespace widegrid::io {
namespace {

constexpr std::string_view entry_name = "arr_0.npy";
constexpr uint64_t zip64_version = 45;
constexpr uint64_t sums_follow_data = 1U << 3;
constexpr uint64_t first_of_january_1980 = 0x21;
constexpr uint64_t see_zip64 = UINT32_MAX;

class NpzSink final : public Sink {
public:
    NpzSink(const std::filesystem::path& path, const std::string& header) : file_(path) {
        put({{4, 0x04034b50}});  // The local header.
        put_entry_fields();
        put_name_and_sizes();
        append(std::as_bytes(std::span(header)));
    }

    void append(std::span<const std::byte> cells) override {
        if (cells.empty()) return;
        checksum_ = crc32_z(checksum_, reinterpret_cast<const Bytef*>(cells.data()), cells.size());
        entry_bytes_ += cells.size();
        write(cells);
    }

    void finish() override {
        put({{4, 0x08074b50}, {4, checksum_}, {8, entry_bytes_}, {8, entry_bytes_}});  // The data descriptor.

        const uint64_t directory = position_;
        put({{4, 0x02014b50}, {2, zip64_version}});
        put_entry_fields();
        put({{2, 0}, {2, 0}, {2, 0}, {4, 0}, {4, 0}});  // No comment or attributes; on disk 0, at offset 0.
        put_name_and_sizes();

        // The zip64 end record, its locator, and the classic end record.
        const uint64_t end = position_;
        put({{4, 0x06064b50}, {8, 44}, {2, zip64_version}, {2, zip64_version}, {4, 0}, {4, 0}});
        put({{8, 1}, {8, 1}, {8, end - directory}, {8, directory}});
        put({{4, 0x07064b50}, {4, 0}, {8, end}, {4, 1}});
        put({{4, 0x06054b50}, {2, 0}, {2, 0}, {2, 1}, {2, 1}, {4, end - directory}, {4, see_zip64}, {2, 0}});
        file_.commit();
    }

private:
    struct Number {
        int bytes;
        uint64_t value;
    };

    void write(std::span<const std::byte> bytes) {
        file_.append(bytes);
        position_ += bytes.size();
    }

    void put(std::initializer_list<Number> numbers) {
        std::vector<std::byte> bytes;
        for (const Number& number : numbers) {
            for (int i = 0; i < number.bytes; ++i)
                bytes.push_back(static_cast<std::byte>(number.value >> (8 * i)));
        }
        write(bytes);
    }

    void put_entry_fields() {
        put({{2, zip64_version}, {2, sums_follow_data}, {2, 0}, {2, 0}, {2, first_of_january_1980}});
        put({{4, checksum_}, {4, see_zip64}, {4, see_zip64}, {2, entry_name.size()}, {2, 20}});
    }

    void put_name_and_sizes() {
        write(std::as_bytes(std::span(entry_name)));
        put({{2, 1}, {2, 16}, {8, entry_bytes_}, {8, entry_bytes_}});
    }

    OutputFile file_;
    uint64_t position_ = 0;
    uint64_t entry_bytes_ = 0;
    uLong checksum_ = 0;
};

}  // namespace

std::unique_ptr<Sink> write_npz(const std::filesystem::path& path, const FileInfo& array) {
    return std::make_unique<NpzSink>(path, format_npy_header(array));
}

}  // namespace widegrid::io
