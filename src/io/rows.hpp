// What the image formats share: their codecs take and give whole rows, while slabs end anywhere.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "io/file.hpp"
#include "io/slabs.hpp"

namespace widegrid::io {

/// An image's packed cells, decoded a band at a time. A band is as many rows as the codec gives at once.
class DecodedRows : public Bytes {
public:
    void read(uint64_t offset, std::span<std::byte> to) final;

protected:
    /// Replaces `band` with the one that holds the byte at `offset`, and returns the offset of its start.
    virtual uint64_t decode(uint64_t offset, std::vector<std::byte>& band) = 0;

private:
    std::vector<std::byte> band_;
    uint64_t start_ = 0;
};

class RowSink : public Sink {
public:
    void append(std::span<const std::byte> cells) final;

protected:
    explicit RowSink(uint64_t row_bytes) : row_bytes_(row_bytes) {}

    /// May change the row.
    virtual void write_row(std::span<std::byte> row) = 0;

private:
    uint64_t row_bytes_;
    std::vector<std::byte> row_;
};

}  // namespace widegrid::io
