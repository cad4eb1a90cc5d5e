// Files as sources and sinks of slabs. Cells are packed, and in row-major order within a slab.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "io/file.hpp"
#include "widegrid/io.hpp"

namespace widegrid::io {

/// The size of one slab. A transfer holds a few at a time.
inline constexpr uint64_t slab_bytes = uint64_t{16} << 20;

/// Sizes `buffer` for the packed cells of a box.
std::span<std::byte> room_for(std::vector<std::byte>& buffer, const Box& box, const Type& type);

/// Reports the share of an array that has passed. `progress` must outlive it.
class Tally {
public:
    Tally(const Shape& shape, const Progress& progress) : total_(cell_count(shape)), progress_(progress) {}

    void add(const Box& box);

private:
    uint64_t done_ = 0;
    uint64_t total_;
    const Progress& progress_;
};

class Source {
public:
    virtual ~Source() = default;

    [[nodiscard]] virtual FileInfo info() const = 0;

    /// Covers the array with the boxes that are fastest to read, in the best order. None cuts the last
    /// `whole_axes` axes, and none has more than `max_cells` unless those axes do.
    virtual void for_each_box(uint64_t max_cells, size_t whole_axes,
                              const std::function<void(const Box&)>& visit) const = 0;

    virtual void read(const Box& box, std::span<std::byte> cells) = 0;

    /// Where the cells start, if the file holds them all packed and in row-major order.
    [[nodiscard]] virtual std::optional<FilePlace> packed_cells() const { return std::nullopt; }
};

/// Leaves nothing behind unless finish() returns.
class Sink {
public:
    virtual ~Sink() = default;

    /// Takes the cells that follow the last ones in row-major order.
    virtual void append(std::span<const std::byte> cells) = 0;
    virtual void finish() = 0;

    /// If the format holds the cells packed and in row-major order, makes room for them and says where. The
    /// caller may then write them all there, in place of append().
    virtual std::optional<FilePlace> reserve_cells() { return std::nullopt; }
};

}  // namespace widegrid::io
