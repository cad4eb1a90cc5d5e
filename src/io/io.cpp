#include "widegrid/io.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "io/file_cells.hpp"
#include "io/formats.hpp"
#include "layout/convert.hpp"
#include "widegrid/error.hpp"

namespace widegrid {
namespace {

namespace fs = std::filesystem;

Conversion conversion_of(const FileInfo& file, const Type& type, const fs::path& path) {
    return {file.type, file.shape, type, path.string()};
}

std::span<std::byte> room_for(std::vector<std::byte>& buffer, const Box& box, const Type& type) {
    buffer.resize(static_cast<size_t>(cell_count(box.shape) * type.size()));
    return buffer;
}

class Tally {
public:
    Tally(const Array& array, const Progress& progress) : total_(array.size()), progress_(progress) {}

    void add(const Box& box) {
        done_ += cell_count(box.shape);
        if (progress_) progress_(static_cast<double>(done_) / static_cast<double>(total_));
    }

private:
    uint64_t done_ = 0;
    uint64_t total_;
    const Progress& progress_;
};

void copy_in(io::Source& source, const fs::path& path, Array& array, const Progress& progress) {
    const FileInfo file = source.info();
    const Conversion convert = conversion_of(file, array.type(), path);
    if (convert.shape() != array.shape()) {
        throw InputError(fmt::format("{} has the shape {}, but the array has {}", path.string(),
                                     format_shape(convert.shape()), format_shape(array.shape())));
    }
    if (array.size() == 0) return;
    if (const auto cells = source.packed_cells();
        cells && convert.keeps_bytes() && io::read_in_place(array, *cells, path.string())) {
        if (progress) progress(1);
        return;
    }
    io::reserve_zeros(array);
    const size_t rank = array.shape().size();
    const size_t whole_axes = file.shape.size() - std::min(rank, file.shape.size());
    const uint64_t growth = (array.size() * array.type().size()) / cell_count(file.shape);
    const uint64_t max_cells = io::slab_bytes / std::max<uint64_t>(file.type.size(), growth);

    std::vector<std::byte> read;
    std::vector<std::byte> converted;
    Tally tally(array, progress);
    bool rounded = false;
    source.for_each_box(max_cells, whole_axes, [&](const Box& slab) {
        source.read(slab, room_for(read, slab, file.type));
        const Box box = convert.result_box(slab);
        if (!convert.keeps_bytes()) rounded |= convert(box, read, room_for(converted, box, array.type()));
        array.write_bytes(box, convert.keeps_bytes() ? read : converted);
        tally.add(box);
    });
    if (rounded) array.device().note(convert.rounding_note());
}

void copy_out(const Array& array, io::Sink& sink, const Progress& progress) {
    std::vector<std::byte> cells;
    Tally tally(array, progress);
    for_each_slab(array.shape(), io::slab_bytes / array.type().size(), [&](const Box& box) {
        array.read_bytes(box, room_for(cells, box, array.type()));
        sink.append(cells);
        tally.add(box);
    });
}

Array load_source(const Device& device, io::Source& source, const fs::path& path, const Type& type,
                  const Progress& progress) {
    Array array = lazy_zeros(device, conversion_of(source.info(), type, path).shape(), type);
    copy_in(source, path, array, progress);
    return array;
}

}  // namespace

FileInfo inspect(const fs::path& path) {
    return io::open_source(path)->info();
}

FileInfo inspect(const fs::path& path, const Type& type) {
    return {conversion_of(inspect(path), type, path).shape(), type};
}

Array load(const Device& device, const fs::path& path, const Progress& progress) {
    const auto source = io::open_source(path);
    return load_source(device, *source, path, source->info().type, progress);
}

Array load(const Device& device, const fs::path& path, const Type& type, const Progress& progress) {
    return load_source(device, *io::open_source(path), path, type, progress);
}

void load_into(Array& array, const fs::path& path, const Progress& progress) {
    copy_in(*io::open_source(path), path, array, progress);
}

void save(const Array& array, const fs::path& path, const Progress& progress, const Metadata& metadata) {
    const auto sink = io::open_sink(path, {array.shape(), array.type()}, metadata);
    copy_out(array, *sink, progress);
    sink->finish();
}

struct PendingSave::State {
    Array array;
    std::unique_ptr<io::Sink> sink;
    std::optional<io::Destination> destination;
};

PendingSave::PendingSave(const Array& array, const fs::path& path, const Metadata& metadata)
    : state_(new State{array, io::open_sink(path, {array.shape(), array.type()}, metadata)}) {
    if (const auto cells = state_->sink->reserve_cells())
        state_->destination.emplace(array, *cells, path.string());
}

PendingSave::PendingSave(PendingSave&& other) noexcept = default;
PendingSave& PendingSave::operator=(PendingSave&& other) noexcept = default;
PendingSave::~PendingSave() = default;

void PendingSave::commit(const Progress& progress) {
    const std::unique_ptr<State> state = std::move(state_);
    if (!state) throw InputError("a PendingSave can be committed only once");
    const bool written = state->destination && state->destination->close();
    if (!written) copy_out(state->array, *state->sink, progress);
    state->sink->finish();
    if (written && progress) progress(1);
}

void check_output(const fs::path& path, const FileInfo& array) {
    io::open_sink(path, array);
}

}  // namespace widegrid
