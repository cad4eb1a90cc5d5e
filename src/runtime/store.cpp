#include "runtime/store.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <system_error>
#include <utility>

#include "widegrid/error.hpp"
#include "widegrid/shape.hpp"

namespace widegrid::runtime {
namespace {

[[noreturn]] void fail(std::string_view action, const std::string& name, int error) {
    throw IoError(fmt::format("cannot {} {}: {}", action, name, std::generic_category().message(error)));
}

// Repeats pread or pwrite until all is done.
template <class Byte, class Call>
void transfer_all(std::span<Byte> bytes, uint64_t offset, std::string_view action, const std::string& name,
                  const Call& call) {
    while (!bytes.empty()) {
        const ssize_t count = call(bytes, static_cast<off_t>(offset));
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) fail(action, name, errno);
        if (count == 0) throw IoError(fmt::format("cannot {} {}: it has become shorter", action, name));
        bytes = bytes.subspan(static_cast<size_t>(count));
        offset += static_cast<uint64_t>(count);
    }
}

}  // namespace

void SpanStore::read(uint64_t offset, std::span<std::byte> to) {
    std::memcpy(to.data(), bytes_ + offset, to.size());
}

void SpanStore::write(uint64_t offset, std::span<const std::byte> from) {
    std::memcpy(bytes_ + offset, from.data(), from.size());
}

FileStore::FileStore(int descriptor, uint64_t start, std::string name)
    : descriptor_(fcntl(descriptor, F_DUPFD_CLOEXEC, 0)), start_(start), name_(std::move(name)) {
    if (descriptor_ < 0) fail("open", name_, errno);
}

FileStore::~FileStore() {
    close(descriptor_);
}

std::shared_ptr<FileStore> FileStore::scratch(const std::filesystem::path& folder, uint64_t bytes) {
    const std::string name = "a scratch file in " + folder.string();
    std::error_code error;
    if (const auto space = std::filesystem::space(folder, error); !error && space.available < bytes) {
        throw IoError(fmt::format("{} needs {}, and {} are free", name, format_bytes(bytes),
                                  format_bytes(space.available)));
    }
    std::string path = (folder / "widegrid-XXXXXX").string();
    const int descriptor = mkstemp(path.data());
    if (descriptor < 0) fail("create", name, errno);
    unlink(path.c_str());
    const std::unique_ptr<const int, void (*)(const int*)> closer(&descriptor,
                                                                  [](const int* own) { close(*own); });
    if (ftruncate(descriptor, static_cast<off_t>(bytes)) != 0) fail("create", name, errno);
    return std::make_shared<FileStore>(descriptor, 0, name);
}

void FileStore::read(uint64_t offset, std::span<std::byte> to) {
    transfer_all(to, start_ + offset, "read", name_, [&](std::span<std::byte> rest, off_t at) {
        return pread(descriptor_, rest.data(), rest.size(), at);
    });
}

void FileStore::write(uint64_t offset, std::span<const std::byte> from) {
    transfer_all(from, start_ + offset, "write", name_, [&](std::span<const std::byte> rest, off_t at) {
        return pwrite(descriptor_, rest.data(), rest.size(), at);
    });
#ifdef __linux__
    // Starts long runs on their way to the disk, which then works while the next ones are computed.
    constexpr size_t long_run = size_t{1} << 18;
    if (start_ > 0 && from.size() >= long_run) {
        sync_file_range(descriptor_, static_cast<off_t>(start_ + offset), static_cast<off_t>(from.size()),
                        SYNC_FILE_RANGE_WRITE);
    }
#endif
}

}  // namespace widegrid::runtime
