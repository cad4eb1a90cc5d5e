#include "io/npy.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "io/column_major.hpp"
#include "io/npy_header.hpp"
#include "io/output_file.hpp"
#include "layout/box.hpp"
#include "widegrid/error.hpp"

namespace widegrid::io {
namespace {

class NpySource final : public Source {
public:
    NpySource(std::unique_ptr<Bytes> bytes, NpyHeader header)
        : bytes_(std::move(bytes)), header_(std::move(header)) {}

    [[nodiscard]] FileInfo info() const override { return {header_.shape, header_.dtype.type}; }

    void for_each_box(uint64_t max_cells, size_t whole_axes,
                      const std::function<void(const Box&)>& visit) const override {
        const Shape& shape = header_.shape;
        const uint64_t least =
            cell_count(Shape(shape.end() - static_cast<ptrdiff_t>(whole_axes), shape.end()));
        const uint64_t cells = std::max(least, max_cells);
        if (header_.fortran_order) {
            for_each_tile(shape, cells, whole_axes, visit);
        } else {
            for_each_slab(shape, cells, visit);
        }
    }

    void read(const Box& box, std::span<std::byte> cells) override {
        if (!header_.fortran_order) {
            read_packed(box, whole_box(header_.shape), cells);
            return;
        }
        columns_.resize(cells.size());
        read_packed(reversed(box), reversed(whole_box(header_.shape)), columns_);
        to_row_major(box.shape, header_.dtype.type.size(), columns_, cells);
    }

    [[nodiscard]] std::optional<FilePlace> packed_cells() const override {
        if (header_.fortran_order || !header_.dtype.packed()) return std::nullopt;
        return bytes_->place(header_.data_offset);
    }

private:
    void read_packed(const Box& box, const Box& whole, std::span<std::byte> cells) {
        if (header_.dtype.packed()) {
            read_stored(box, whole, cells);
            return;
        }
        // With their padding, stored cells may be far larger than packed ones.
        for_each_slab(box.shape, slab_bytes / header_.dtype.size, [&](Box part) {
            const auto count = static_cast<size_t>(cell_count(part.shape));
            for (size_t axis = 0; axis < part.start.size(); ++axis) part.start[axis] += box.start[axis];
            stored_.resize(count * header_.dtype.size);
            read_stored(part, whole, stored_);
            header_.dtype.pack(stored_, cells);
            cells = cells.subspan(count * header_.dtype.type.size());
        });
    }

    void read_stored(const Box& box, const Box& whole, std::span<std::byte> stored) {
        const uint32_t size = header_.dtype.size;
        const auto run = static_cast<size_t>(run_length(box, whole) * size);
        constexpr size_t max_runs = 4096;
        std::vector<uint64_t> offsets;
        for (size_t done = 0; done < stored.size();) {
            const size_t first = done;
            for (offsets.clear(); done < stored.size() && offsets.size() < max_runs; done += run)
                offsets.push_back(header_.data_offset +
                                  (position_in(whole, index_in(box, done / size)) * size));
            bytes_->read_runs(offsets, stored.subspan(first, done - first));
        }
    }

    std::unique_ptr<Bytes> bytes_;
    NpyHeader header_;
    std::vector<std::byte> stored_;
    std::vector<std::byte> columns_;
};

class NpySink final : public Sink {
public:
    NpySink(const std::filesystem::path& path, const std::string& header, uint64_t cell_bytes)
        : file_(path), cell_bytes_(cell_bytes) {
        file_.append(std::as_bytes(std::span(header)));
    }

    void append(std::span<const std::byte> cells) override { file_.append(cells); }
    void finish() override { file_.commit(); }
    std::optional<FilePlace> reserve_cells() override { return file_.reserve(cell_bytes_); }

private:
    OutputFile file_;
    uint64_t cell_bytes_;
};

}  // namespace

NpyHeader read_npy_layout(Bytes& bytes, const std::string& name) {
    try {
        return read_npy_header(bytes);
    } catch (const BadFile&) {
        throw;
    } catch (const InputError& error) {
        throw BadFile(name, error.what());
    }
}

std::unique_ptr<Source> read_cells(std::unique_ptr<Bytes> bytes, NpyHeader layout) {
    return std::make_unique<NpySource>(std::move(bytes), std::move(layout));
}

std::unique_ptr<Sink> write_npy(const std::filesystem::path& path, const FileInfo& array) {
    return std::make_unique<NpySink>(path, format_npy_header(array),
                                     cell_count(array.shape) * array.type.size());
}

}  // namespace widegrid::io
