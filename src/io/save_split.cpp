#include "io/save_split.hpp"

#include <optional>
#include <vector>

#include "io/copy.hpp"
#include "io/formats.hpp"
#include "io/npy_header.hpp"
#include "io/output_file.hpp"
#include "runtime/store.hpp"
#include "runtime/team/split.hpp"

namespace widegrid::io {
namespace {

namespace fs = std::filesystem;

class PartSink final : public Sink {
public:
    PartSink(OutputFile& file, uint64_t start, const fs::path& path)
        : file_(file), store_(file.descriptor(), start, path.string()) {}

    void append(std::span<const std::byte> cells) override {
        store_.write(written_, cells);
        written_ += cells.size();
    }
    void finish() override { file_.sync(); }

private:
    OutputFile& file_;
    runtime::FileStore store_;
    uint64_t written_ = 0;
};

void save_parts(runtime::Team& team, const Array& array, const fs::path& path, const Progress& progress) {
    const std::string header = format_npy_header({array.shape(), array.type()});
    std::optional<OutputFile> file;
    team.together([&] {
        std::string shared;
        if (team.rank() == 0) {
            file.emplace(path);
            file->append(std::as_bytes(std::span(header)));
            file->reserve(array.size() * array.type().size());
            shared = file->share().string();
        }
        shared = team.from_first(shared);
        if (!file) file.emplace(path, shared);
        team.agree();  // Nobody removes the file before all have opened it.
        const uint64_t before = runtime::cells_before(runtime::part_of(array).box) * array.type().size();
        PartSink sink(*file, header.size() + before, path);
        copy_out(runtime::counted_cells(array), sink, progress);
        sink.finish();
    });
    runtime::on_first_rank(array.device(), [&] { file->commit(); });
}

void save_through_first(runtime::Team& team, const Array& array, const fs::path& path,
                        const Progress& progress, const Metadata& metadata) {
    team.together([&] {
        const auto sink =
            team.rank() == 0 ? open_sink(path, {array.shape(), array.type()}, metadata) : nullptr;
        std::vector<std::byte> cells;
        Tally tally(array.shape(), progress);
        for_each_slab(array.shape(), slab_bytes / array.type().size(), [&](const Box& box) {
            Box wanted = box;
            if (!sink && !wanted.shape.empty()) wanted.shape.front() = 0;
            array.read_bytes(wanted, room_for(cells, wanted, array.type()));
            if (sink) sink->append(cells);
            tally.add(box);
        });
        team.agree();
        if (sink) sink->finish();
    });
}

}  // namespace

void save_split(runtime::Team& team, const Array& array, const fs::path& path, const Progress& progress,
                const Metadata& metadata) {
    is_npy(path) ? save_parts(team, array, path, progress)
                 : save_through_first(team, array, path, progress, metadata);
}

}  // namespace widegrid::io
