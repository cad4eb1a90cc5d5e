#include "io/file.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "widegrid/error.hpp"
#include "widegrid/shape.hpp"

namespace widegrid::io {
namespace {

File open_to_read(const std::filesystem::path& path) {
    File file(std::fopen(path.c_str(), "rbe"));
    if (!file) throw_file_error("read", path, errno);
    return file;
}

}  // namespace

void throw_file_error(std::string_view action, const std::filesystem::path& path, int error) {
    const std::string message =
        fmt::format("cannot {} {}: {}", action, path.string(), std::generic_category().message(error));
    if (error == ENOENT) throw NotFound(message);
    for (const int mistake : {ENOTDIR, EISDIR, EACCES, EPERM, EROFS, ELOOP, ENAMETOOLONG}) {
        if (error == mistake) throw InputError(message);
    }
    throw IoError(message);
}

BadFile::BadFile(const std::filesystem::path& path, std::string_view why)
    : InputError(fmt::format("cannot read {}: {}", path.string(), why)) {}

uint64_t regular_file_size(const std::filesystem::path& path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) throw_file_error("read", path, errno);
    if (S_ISDIR(status.st_mode)) throw_file_error("read", path, EISDIR);
    if (!S_ISREG(status.st_mode)) throw BadFile(path, "it is a pipe or a device, not a file");
    return static_cast<uint64_t>(status.st_size);
}

// The size comes first, since opening a pipe would wait for its writer.
InputFile::InputFile(const std::filesystem::path& path)
    : path_(path), size_(regular_file_size(path)), file_(open_to_read(path)) {}

InputFile::InputFile(File file, uint64_t size, std::filesystem::path name)
    : path_(std::move(name)), size_(size), file_(std::move(file)) {}

void InputFile::read(uint64_t offset, std::span<std::byte> to) {
    while (!to.empty()) {
        const ssize_t got = pread(fileno(file_.get()), to.data(), to.size(), static_cast<off_t>(offset));
        if (got < 0 && errno == EINTR) continue;
        if (got < 0) throw_file_error("read", path_, errno);
        if (got == 0) throw IoError(fmt::format("{} became shorter while it was read", path_.string()));
        to = to.subspan(static_cast<size_t>(got));
        offset += static_cast<uint64_t>(got);
    }
}

std::string read_text(const std::filesystem::path& path, size_t max_bytes, std::string_view what) {
    const File file = open_to_read(path);
    std::string text;
    std::array<char, 16384> block{};
    while (std::feof(file.get()) == 0) {
        text.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
        if (std::ferror(file.get()) != 0) throw_file_error("read", path, errno);
        if (text.size() > max_bytes) {
            throw BadFile(path,
                          fmt::format("it is over {}, too large for {}", format_bytes(max_bytes), what));
        }
    }
    return text;
}

}  // namespace widegrid::io
