#include "io/native/tiff_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <new>

#include "io/file.hpp"
#include "io/stored.hpp"

namespace widegrid::io {

TiffFile::TiffFile(const std::filesystem::path& path) : path_(path), size_(regular_file_size(path)) {
    // Not mapped, which would count as resident memory, and would crash if the file shrank.
    open(::open(path.c_str(), O_RDONLY | O_CLOEXEC), "rm");
}

TiffFile::TiffFile(const std::filesystem::path& path, int descriptor, bool big)
    : path_(path), writing_(true) {
    open(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), big ? "w8" : "w");
}

void TiffFile::open(int descriptor, const char* mode) {
    if (descriptor < 0) throw_file_error(writing_ ? "write" : "read", path_, errno);
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    if (!options) {
        close(descriptor);
        throw std::bad_alloc();
    }
    // A handler that returns 1 keeps libtiff from printing. The first error is the cause of the others.
    const auto keep_error = [](TIFF*, void* file, const char*, const char* format, va_list values) {
        auto& self = *static_cast<TiffFile*>(file);
        if (self.message_.front() != '\0') return 1;
        self.system_error_ = errno;
        std::vsnprintf(self.message_.data(), self.message_.size(), format, values);
        return 1;
    };
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    errno = 0;
    tiff_.reset(TIFFFdOpenExt(descriptor, "TIFF", mode, options.get()));
    if (!tiff_) close(descriptor);
    check(tiff_ != nullptr);
}

void TiffFile::check(bool succeeded) {
    if (succeeded) {
        message_.front() = '\0';
        system_error_ = errno = 0;
        return;
    }
    if (writing_ && system_error_ != 0) throw_file_error("write", path_, system_error_);
    if (writing_) throw IoError(fmt::format("cannot write {}: {}", path_.string(), message_.data()));
    if (system_error_ == EIO) throw_file_error("read", path_, system_error_);
    const std::string_view cause = message_.data();
    refuse(fmt::format("it is damaged, truncated or not a TIFF file ({})",
                       cause.empty() ? "a page cannot be read" : cause));
}

void TiffFile::refuse(std::string_view why) const {
    if (writing_) throw BadOutput(path_, why);
    throw BadFile(path_, why);
}

}  // namespace widegrid::io
