#include "widegrid/io.hpp"

#include <optional>
#include <utility>

#include "io/copy.hpp"
#include "io/file_cells.hpp"
#include "io/formats.hpp"
#include "io/save_split.hpp"
#include "layout/convert.hpp"
#include "widegrid/error.hpp"

namespace widegrid {

namespace {

namespace fs = std::filesystem;

// A file may be missing on one host alone.
std::unique_ptr<io::Source> open_for(const Device& device, const fs::path& path) {
    std::unique_ptr<io::Source> source;
    runtime::on_every_rank(device, [&] { source = io::open_source(path); });
    return source;
}

}  // namespace

FileInfo inspect(const fs::path& path) {
    return io::open_source(path)->info();
}

FileInfo inspect(const fs::path& path, const Type& type) {
    const FileInfo file = inspect(path);
    return {Conversion(file.type, file.shape, type, path.string()).shape(), type};
}

Array load(const Device& device, const fs::path& path, const Progress& progress) {
    const auto source = open_for(device, path);
    return io::load_source(device, *source, path.string(), source->info().type, Storage::automatic, progress);
}

Array load(const Device& device, const fs::path& path, const Type& type, const Progress& progress) {
    return io::load_source(device, *open_for(device, path), path.string(), type, Storage::automatic,
                           progress);
}

void load_into(Array& array, const fs::path& path, const Progress& progress) {
    io::copy_in(*open_for(array.device(), path), path.string(), array, progress);
}

void save(const Array& array, const fs::path& path, const Progress& progress, const Metadata& metadata) {
    if (runtime::Team* team = runtime::team_of(array.device())) {
        io::save_split(*team, array, path, progress, metadata);
        return;
    }
    const auto sink = io::open_sink(path, {array.shape(), array.type()}, metadata);
    io::copy_out(array, *sink, progress);
    sink->finish();
}

struct PendingSave::State {
    Array array;
    std::unique_ptr<io::Sink> sink;
    std::optional<io::Destination> destination;
    fs::path path;  // With the next, for a split array, which has no sink.
    Metadata metadata;
};

PendingSave::PendingSave(const Array& array, const fs::path& path, const Metadata& metadata)
    : state_(new State{.array = array, .path = path, .metadata = metadata}) {
    runtime::on_first_rank(
        array.device(), [&] { state_->sink = io::open_sink(path, {array.shape(), array.type()}, metadata); });
    if (runtime::team_of(array.device()) != nullptr) {
        state_->sink.reset();
        return;
    }
    if (const auto cells = state_->sink->reserve_cells())
        state_->destination.emplace(array, *cells, path.string());
}

PendingSave::PendingSave(PendingSave&& other) noexcept = default;
PendingSave& PendingSave::operator=(PendingSave&& other) noexcept = default;
PendingSave::~PendingSave() = default;

void PendingSave::commit(const Progress& progress) {
    const std::unique_ptr<State> state = std::move(state_);
    if (!state) throw InputError("a PendingSave can be committed only once");
    if (!state->sink) {
        save(state->array, state->path, progress, state->metadata);
        return;
    }
    const bool written = state->destination && state->destination->close();
    if (!written) io::copy_out(state->array, *state->sink, progress);
    state->sink->finish();
    if (written && progress) progress(1);
}

void check_output(const fs::path& path, const FileInfo& array) {
    io::open_sink(path, array);
}

}  // namespace widegrid
