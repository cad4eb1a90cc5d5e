#include "io/npz.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zip.h>

#include <algorithm>
#include <cerrno>
#include <utility>
#include <vector>

#include "io/npy.hpp"
#include "layout/suggest.hpp"
#include "layout/text.hpp"
#include "widegrid/error.hpp"

namespace widegrid::io {
namespace {

namespace fs = std::filesystem;

struct CloseZip {
    void operator()(zip_t* archive) const { zip_discard(archive); }
    void operator()(zip_file_t* entry) const { zip_fclose(entry); }
};

using Archive = std::unique_ptr<zip_t, CloseZip>;

[[noreturn]] void throw_zip_error(const fs::path& path, zip_error_t* error) {
    if (zip_error_system_type(error) == ZIP_ET_SYS && zip_error_code_system(error) != 0) {
        throw_file_error("read", path, zip_error_code_system(error));
    }
    throw BadFile(path, fmt::format("the archive is damaged, truncated or not a zip file ({})",
                                    zip_error_strerror(error)));
}

Archive open_archive(const fs::path& path) {
    if (regular_file_size(path) == 0) throw BadFile(path, "it is empty");
    int code = 0;
    Archive archive(zip_open(path.c_str(), ZIP_RDONLY, &code));
    if (archive) return archive;
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const std::unique_ptr<zip_error_t, decltype(&zip_error_fini)> cleanup(&error, zip_error_fini);
    throw_zip_error(path, &error);
}

struct Listing {
    std::vector<std::string> keys;
    std::vector<uint64_t> indices;
    bool compressed = false;
};

Listing list_entries(zip_t* archive, const fs::path& path) {
    constexpr std::string_view extension = ".npy";
    Listing listing;
    const auto count = static_cast<uint64_t>(zip_get_num_entries(archive, 0));
    for (uint64_t index = 0; index < count; ++index) {
        zip_stat_t status{};
        if (zip_stat_index(archive, index, 0, &status) != 0) throw_zip_error(path, zip_get_error(archive));
        const std::string name = status.name == nullptr ? "" : status.name;
        if (!lower_case(name).ends_with(extension)) continue;
        listing.keys.push_back(name.substr(0, name.size() - extension.size()));
        listing.indices.push_back(index);
        listing.compressed |= status.comp_method != ZIP_CM_STORE;
    }
    if (listing.keys.empty()) throw BadFile(path, "the archive holds no .npy files");
    return listing;
}

uint64_t find_entry(zip_t* archive, const fs::path& path, const std::optional<std::string>& key) {
    const auto [keys, indices, compressed] = list_entries(archive, path);
    if (!key && keys.size() == 1) return indices.front();
    for (size_t i = 0; i < keys.size(); ++i) {
        if (key == keys[i] || key == zip_get_name(archive, indices[i], 0)) return indices[i];
    }
    constexpr size_t most_shown = 50;
    const std::string listed =
        fmt::format("{}{}", fmt::join(std::span(keys).first(std::min(keys.size(), most_shown)), ", "),
                    keys.size() > most_shown ? ", ..." : "");
    if (key) {
        throw BadFile(path, fmt::format("it has no key {}; its keys are {}{}", in_quotes(*key), listed,
                                        did_you_mean(*key, keys)));
    }
    throw BadFile(path, fmt::format("it holds {} arrays ({}); choose one, as in {}:{}", keys.size(), listed,
                                    path.string(), keys.front()));
}

class Entry final : public Bytes {
public:
    Entry(const fs::path& path, const std::optional<std::string>& key)
        : path_(path), archive_(open_archive(path)) {
        if (zip_stat_index(archive_.get(), find_entry(archive_.get(), path, key), 0, &status_) != 0) {
            throw_zip_error(path, zip_get_error(archive_.get()));
        }
        check_claim(regular_file_size(path));
        rewind();
    }

    [[nodiscard]] bool compressed() const { return status_.comp_method != ZIP_CM_STORE; }
    [[nodiscard]] uint64_t size() const override { return status_.size; }

    void read(uint64_t offset, std::span<std::byte> to) override {
        if (!unpacked_ && offset != position_) unpack();
        if (unpacked_) {
            unpacked_->read(offset, to);
        } else {
            read_next(to);
        }
    }

private:
    void check_claim(uint64_t archive_size) const {
        if (status_.encryption_method != ZIP_EM_NONE) throw BadFile(path_, "the archive is encrypted");
        if (status_.comp_method != ZIP_CM_STORE && status_.comp_method != ZIP_CM_DEFLATE) {
            throw BadFile(path_, "the archive uses a compression other than deflate");
        }
        const uint64_t ratio = status_.comp_method == ZIP_CM_DEFLATE ? best_deflate_ratio : 1;
        if (status_.comp_size > archive_size || status_.size / ratio > status_.comp_size) {
            throw BadFile(path_,
                          fmt::format("the archive is damaged: {} claims {} bytes, more than it can hold",
                                      status_.name, status_.size));
        }
    }

    void rewind() {
        stream_.reset(zip_fopen_index(archive_.get(), status_.index, 0));
        if (!stream_) throw_zip_error(path_, zip_get_error(archive_.get()));
        position_ = 0;
    }

    size_t read_some(std::span<std::byte> to) {
        const zip_int64_t got = zip_fread(stream_.get(), to.data(), to.size());
        if (got < 0) throw_zip_error(path_, zip_file_get_error(stream_.get()));
        position_ += static_cast<uint64_t>(got);
        return static_cast<size_t>(got);
    }

    void read_next(std::span<std::byte> to) {
        while (!to.empty()) {
            const size_t got = read_some(to);
            if (got == 0)
                throw BadFile(path_, fmt::format("the archive is damaged: {} ends early", status_.name));
            to = to.subspan(got);
        }
        // libzip compares the checksum only when a read meets the end.
        std::byte extra{};
        if (position_ == size() && read_some({&extra, 1}) != 0) {
            throw BadFile(path_,
                          fmt::format("the archive is damaged: {} is longer than it claims", status_.name));
        }
    }

    void unpack() {
        constexpr std::string_view action = "make a scratch copy of";
        File scratch(std::tmpfile());
        if (!scratch) throw_file_error(action, path_, errno);
        std::vector<std::byte> block(size_t{1} << 20);
        for (rewind(); position_ < size();) {
            block.resize(static_cast<size_t>(std::min<uint64_t>(block.size(), size() - position_)));
            read_next(block);
            if (std::fwrite(block.data(), 1, block.size(), scratch.get()) != block.size()) {
                throw_file_error(action, path_, errno);
            }
        }
        if (std::fflush(scratch.get()) != 0) throw_file_error(action, path_, errno);
        unpacked_.emplace(std::move(scratch), size(), path_);
    }

    fs::path path_;
    Archive archive_;
    zip_stat_t status_{};
    std::unique_ptr<zip_file_t, CloseZip> stream_;
    uint64_t position_ = 0;
    std::optional<InputFile> unpacked_;
};

}  // namespace

Stored open_npz(const fs::path& path, const std::optional<std::string>& key) {
    auto entry = std::make_unique<Entry>(path, key);
    NpyHeader layout = read_npy_layout(*entry, path.string() + (key ? ":" + *key : ""));
    const bool compressed = entry->compressed();
    return {std::move(entry), std::move(layout), "npz", compressed ? "deflate" : "none"};
}

FileDescription describe_npz(const fs::path& path) {
    const Listing listing = list_entries(open_archive(path).get(), path);
    return {.format = "npz", .compression = listing.compressed ? "deflate" : "none", .keys = listing.keys};
}

}  // namespace widegrid::io
