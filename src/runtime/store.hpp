// Where an array's cells are when they are not on the device: packed, in row-major order, in memory or a
// file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

namespace widegrid::runtime {

/// Several threads may read and write disjoint bytes at once.
class Store {
public:
    virtual ~Store() = default;

    /// All the bytes, if they are in memory.
    [[nodiscard]] virtual std::byte* data() { return nullptr; }
    virtual void read(uint64_t offset, std::span<std::byte> to) = 0;
    virtual void write(uint64_t offset, std::span<const std::byte> from) = 0;

    /// Whether the cells belong to someone else, such as an input file, so that writing needs a copy first.
    bool frozen = false;
};

/// Memory that someone else owns.
class SpanStore : public Store {
public:
    explicit SpanStore(std::byte* bytes) : bytes_(bytes) {}

    [[nodiscard]] std::byte* data() override { return bytes_; }
    void read(uint64_t offset, std::span<std::byte> to) override;
    void write(uint64_t offset, std::span<const std::byte> from) override;

private:
    std::byte* bytes_;
};

/// Part of a file. Failures throw IoError.
class FileStore final : public Store {
public:
    /// Keeps its own duplicate of `descriptor`. The cells start at `start`. `name` is for messages.
    FileStore(int descriptor, uint64_t start, std::string name);
    FileStore(const FileStore&) = delete;
    FileStore& operator=(const FileStore&) = delete;
    ~FileStore() override;

    /// Zeros, in a file that has no name, so that nothing is left however the process ends.
    static std::shared_ptr<FileStore> scratch(const std::filesystem::path& folder, uint64_t bytes);

    void read(uint64_t offset, std::span<std::byte> to) override;
    void write(uint64_t offset, std::span<const std::byte> from) override;

private:
    int descriptor_;
    uint64_t start_;
    std::string name_;
};

}  // namespace widegrid::runtime
