// A file that appears whole or not at all.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>

#include "io/file.hpp"

namespace widegrid::io {

/// Writes to a temporary file beside the target, which is removed unless commit() renames it. Where the
/// system allows, that file has no name until then, so that even a killed process leaves nothing.
class OutputFile {
public:
    explicit OutputFile(const std::filesystem::path& path);
    /// Opens the temporary file of another process's OutputFile, which share() has named. Only that one
    /// commits it. It is removed with either.
    OutputFile(const std::filesystem::path& path, const std::filesystem::path& shared);
    ~OutputFile();

    /// Gives the temporary file a name, by which other processes can open it.
    std::filesystem::path share();
    /// Returns once the bytes are on the disk.
    void sync();

    void append(std::span<const std::byte> bytes);
    /// Extends the file by `bytes`, and says where they start. append() goes on from there too. Throws
    /// IoError if the disk has too little room for them.
    FilePlace reserve(uint64_t bytes);
    /// For a library that seeks and reads back as it writes. Not to be mixed with append().
    [[nodiscard]] int descriptor() const { return fileno(file_.get()); }
    /// Returns once the bytes are on the disk, under the final name.
    void commit();

private:
    class Temporary;

    [[nodiscard]] bool link_as(const char* name) const;
    [[nodiscard]] bool take_final_name() const;

    std::filesystem::path path_;
    std::filesystem::path target_;  ///< After symbolic links.
    std::unique_ptr<Temporary> temporary_;
    File file_;
    bool unnamed_ = false;
};

}  // namespace widegrid::io
