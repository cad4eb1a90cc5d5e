// libtiff's handle, with its errors as exceptions.
#pragma once

#include <tiffio.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>

namespace widegrid::io {

class TiffFile {
public:
    /// Opens a file to read, at its first page.
    explicit TiffFile(const std::filesystem::path& path);
    /// Writes through a copy of `descriptor`, which must be readable too. `path` is for messages.
    TiffFile(const std::filesystem::path& path, int descriptor, bool big);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    [[nodiscard]] TIFF* get() const { return tiff_.get(); }
    /// Of a file that is read.
    [[nodiscard]] uint64_t size() const { return size_; }

    /// Throws the error that libtiff reported since the last check, unless `succeeded`.
    void check(bool succeeded);
    [[noreturn]] void refuse(std::string_view why) const;

    /// A tag of the current page. T must be the type that libtiff gives for it.
    template <class T>
    [[nodiscard]] T tag(uint32_t number, T absent) const {
        TIFFGetField(get(), number, &absent);
        return absent;
    }

    template <class... Values>
    void set(uint32_t number, Values... values) {
        check(TIFFSetField(get(), number, values...) == 1);
    }

private:
    void open(int descriptor, const char* mode);

    std::filesystem::path path_;
    bool writing_ = false;
    uint64_t size_ = 0;
    std::array<char, 256> message_{};
    int system_error_ = 0;
    // Last, since closing may report errors.
    std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

}  // namespace widegrid::io
