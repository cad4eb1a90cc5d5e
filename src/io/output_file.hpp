// A file that appears whole or not at all.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>

#include "io/file.hpp"

namespace widegrid::io {

/// Writes to a temporary file beside the target, which is removed unless commit() renames it.
class OutputFile {
public:
    explicit OutputFile(const std::filesystem::path& path);
    ~OutputFile();

    void append(std::span<const std::byte> bytes);
    /// Returns once the bytes are on the disk, under the final name.
    void commit();

private:
    class Temporary;

    std::filesystem::path path_;
    std::filesystem::path target_;  ///< After symbolic links.
    std::unique_ptr<Temporary> temporary_;
    File file_;
};

}  // namespace widegrid::io
