#include "io/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <random>
#include <thread>

#include "widegrid/error.hpp"
#include "widegrid/io.hpp"

namespace widegrid {
namespace {

namespace fs = std::filesystem;

// What a signal handler removes. It may take no lock, so names stay valid for as long as `removing` is not 0.
std::array<std::atomic<const char*>, 256> unfinished;
std::atomic<int> removing;

// The last link may point at a file that does not exist yet.
fs::path follow_links(const fs::path& path) {
    constexpr int max_links = 40;
    fs::path target = path;
    for (int links = 0; links < max_links; ++links) {
        std::error_code not_a_link;
        const fs::path next = fs::read_symlink(target, not_a_link);
        if (not_a_link) return target;
        target = target.parent_path() / next;
    }
    io::throw_file_error("write", path, ELOOP);
}

// Makes a rename last. Some file systems cannot, and the file is whole either way.
void sync_folder(const fs::path& folder) {
    const int descriptor = open((folder / ".").c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return;
    fsync(descriptor);
    close(descriptor);
}

fs::path fresh_name(const fs::path& folder) {
    std::random_device random;
    return folder / fmt::format(".widegrid-{:08x}{:08x}.tmp", random(), random());
}

std::string link_to(int descriptor) {
    return fmt::format("/proc/self/fd/{}", descriptor);
}

// Nothing where the system cannot make such a file, or could not name it later.
io::File open_unnamed([[maybe_unused]] const fs::path& folder) {
#ifdef O_TMPFILE
    const int descriptor = open((folder / ".").c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    if (descriptor < 0) return nullptr;
    io::File file(access(link_to(descriptor).c_str(), F_OK) == 0 ? fdopen(descriptor, "w+b") : nullptr);
    if (!file) close(descriptor);
    return file;
#else
    return nullptr;
#endif
}

}  // namespace

void remove_unfinished_files() noexcept {
    ++removing;
    for (const auto& slot : unfinished) {
        if (const char* name = slot.load()) unlink(name);
    }
    --removing;
}

namespace io {

// Whatever has this name is removed with this object, or by a signal handler.
class OutputFile::Temporary {
public:
    explicit Temporary(fs::path path) : path_(std::move(path)) {
        for (auto& slot : unfinished) {
            const char* empty = nullptr;
            if (slot.compare_exchange_strong(empty, path_.c_str())) {
                slot_ = &slot;
                break;
            }
        }
    }
    Temporary(const Temporary&) = delete;
    Temporary& operator=(const Temporary&) = delete;

    ~Temporary() {
        unlink(name());
        if (slot_ != nullptr) slot_->store(nullptr);
        while (removing > 0) std::this_thread::yield();
    }

    [[nodiscard]] const char* name() const { return path_.c_str(); }

private:
    fs::path path_;
    std::atomic<const char*>* slot_ = nullptr;
};

OutputFile::OutputFile(const fs::path& path)
    : path_(path),
      target_(follow_links(path)),
      temporary_(std::make_unique<Temporary>(fresh_name(target_.parent_path()))) {
    struct stat existing{};
    const bool replaces = stat(target_.c_str(), &existing) == 0;
    if (!replaces && errno != ENOENT) throw_file_error("write", path_, errno);
    if (replaces && S_ISDIR(existing.st_mode)) throw_file_error("write", path_, EISDIR);
    if (replaces && !S_ISREG(existing.st_mode)) {
        throw InputError(
            fmt::format("cannot write {}: it is a pipe or a device, not a file", path_.string()));
    }
    // A rename would replace even a read-only file.
    if (replaces && access(target_.c_str(), W_OK) != 0) throw_file_error("write", path_, errno);

    file_ = open_unnamed(target_.parent_path());
    unnamed_ = file_ != nullptr;
    if (!unnamed_) file_.reset(std::fopen(temporary_->name(), "w+bxe"));
    if (!file_ && errno == ENOENT) {
        throw NotFound(fmt::format("cannot write {}: the folder {} does not exist", path_.string(),
                                   target_.parent_path().string()));
    }
    if (!file_) throw_file_error("write", path_, errno);
    // This fails only where the file system has no permissions to keep.
    if (replaces) fchmod(fileno(file_.get()), existing.st_mode & 0777);
}

OutputFile::OutputFile(const fs::path& path, const fs::path& shared)
    : path_(path),
      temporary_(std::make_unique<Temporary>(shared)),
      file_(std::fopen(shared.c_str(), "r+be")) {
    if (!file_ && errno == ENOENT)
        throw InputError(
            fmt::format("cannot write {}: all ranks must see its folder as the same one", path.string()));
    if (!file_) throw_file_error("write", path_, errno);
}

OutputFile::~OutputFile() = default;

fs::path OutputFile::share() {
    if (unnamed_ && !link_as(temporary_->name())) throw_file_error("write", path_, errno);
    unnamed_ = false;
    return fs::absolute(temporary_->name());
}

void OutputFile::sync() {
    if (std::fflush(file_.get()) != 0 || fsync(fileno(file_.get())) != 0)
        throw_file_error("write", path_, errno);
}

void OutputFile::append(std::span<const std::byte> bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
        throw_file_error("write", path_, errno);
    }
#ifdef __linux__
    // Leaves little for the fsync of commit(), which no signal interrupts.
    constexpr size_t long_run = size_t{1} << 20;
    if (bytes.size() >= long_run) sync_file_range(fileno(file_.get()), 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
}

FilePlace OutputFile::reserve(uint64_t bytes) {
    const int descriptor = fileno(file_.get());
    struct statvfs disk{};
    // Some network file systems report no size at all.
    if (fstatvfs(descriptor, &disk) == 0 && disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < bytes) {
        throw IoError(fmt::format("cannot write {}: it needs {}, and {} are free", path_.string(),
                                  format_bytes(bytes), format_bytes(disk.f_bavail * disk.f_frsize)));
    }
    const off_t start = ftello(file_.get());
    if (start < 0 || std::fflush(file_.get()) != 0 ||
        ftruncate(descriptor, start + static_cast<off_t>(bytes)) != 0)
        throw_file_error("write", path_, errno);
    return {descriptor, static_cast<uint64_t>(start)};
}

bool OutputFile::link_as(const char* name) const {
    return linkat(AT_FDCWD, link_to(fileno(file_.get())).c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

bool OutputFile::take_final_name() const {
    if (unnamed_) {
        if (link_as(target_.c_str())) return true;
        // Only a rename replaces a file.
        if (errno != EEXIST || !link_as(temporary_->name())) return false;
    }
    return std::rename(temporary_->name(), target_.c_str()) == 0;
}

void OutputFile::commit() {
    sync();
    if (!take_final_name()) throw_file_error("write", path_, errno);
    file_.reset();
    sync_folder(target_.parent_path());
}

}  // namespace io
}  // namespace widegrid
