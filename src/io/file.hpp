// Reading files, and the errors of the operating system.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "widegrid/error.hpp"

namespace widegrid::io {

/// "cannot ACTION PATH: cause", as InputError where another path would help, else as IoError.
[[noreturn]] void throw_file_error(std::string_view action, const std::filesystem::path& path, int error);

/// A file that is not what it should be.
class BadFile : public InputError {
public:
    BadFile(const std::filesystem::path& path, std::string_view why);
};

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};

using File = std::unique_ptr<std::FILE, CloseFile>;

/// A position in an open file. The descriptor belongs to whoever gave it.
struct FilePlace {
    int descriptor = -1;
    uint64_t offset = 0;
};

/// Bytes of a known length.
class Bytes {
public:
    virtual ~Bytes() = default;

    [[nodiscard]] virtual uint64_t size() const = 0;
    /// Fills all of `to`, or throws.
    virtual void read(uint64_t offset, std::span<std::byte> to) = 0;
    /// Fills `to` with runs of equal length, one from each offset. For a source on which each request is
    /// slow.
    virtual void read_runs(std::span<const uint64_t> offsets, std::span<std::byte> to) {
        const size_t run = offsets.empty() ? 0 : to.size() / offsets.size();
        for (size_t i = 0; i < offsets.size(); ++i) read(offsets[i], to.subspan(i * run, run));
    }
    /// Where the byte at `offset` is, if the bytes lie in a file as they are.
    [[nodiscard]] virtual std::optional<FilePlace> place(uint64_t /*offset*/) const { return std::nullopt; }
};

/// The size of a regular file. Throws for anything else.
uint64_t regular_file_size(const std::filesystem::path& path);

class InputFile final : public Bytes {
public:
    explicit InputFile(const std::filesystem::path& path);
    InputFile(File file, uint64_t size, std::filesystem::path name);

    [[nodiscard]] uint64_t size() const override { return size_; }
    void read(uint64_t offset, std::span<std::byte> to) override;
    [[nodiscard]] std::optional<FilePlace> place(uint64_t offset) const override {
        return FilePlace{fileno(file_.get()), offset};
    }

private:
    std::filesystem::path path_;
    uint64_t size_;
    File file_;
};

/// All of a file or a pipe. Throws InputError past `max_bytes`, saying that it cannot be `what`.
std::string read_text(const std::filesystem::path& path, size_t max_bytes, std::string_view what);

}  // namespace widegrid::io
