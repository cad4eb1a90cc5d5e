#include <algorithm>
#include <vector>

#include "io/formats.hpp"
#include "layout/convert.hpp"
#include "widegrid/io.hpp"

namespace widegrid {

ConvertReport convert_file(const std::filesystem::path& from, const std::filesystem::path& to,
                           const ConvertOptions& options) {
    const auto source = io::open_source(from);
    const FileInfo file = source->info();
    const Type type = options.type.value_or(file.type);
    const Conversion convert(file.type, file.shape, type, from.string());
    const auto sink = io::open_sink(to, {convert.shape(), type}, read_metadata(from));

    const uint64_t total = cell_count(convert.shape());
    // A slab then has room for a whole cell of the file, so none is cut.
    const uint64_t source_cell_bytes = cell_count(items_of(type).axes) * items_of(file.type).type.size();
    const uint64_t max_cells = io::slab_bytes / std::max<uint64_t>(type.size(), source_cell_bytes);
    std::vector<std::byte> read;
    std::vector<std::byte> converted;
    uint64_t done = 0;
    bool rounded = false;
    for_each_slab(convert.shape(), max_cells, [&](const Box& box) {
        const Box slab = convert.source_box(box);
        read.resize(static_cast<size_t>(cell_count(slab.shape) * file.type.size()));
        source->read(slab, read);
        if (!convert.keeps_bytes()) {
            converted.resize(static_cast<size_t>(cell_count(box.shape) * type.size()));
            rounded |= convert(box, read, converted);
        }
        sink->append(convert.keeps_bytes() ? read : converted);
        done += cell_count(box.shape);
        if (options.progress) options.progress(static_cast<double>(done) / static_cast<double>(total));
    });
    sink->finish();
    return {{convert.shape(), type}, rounded ? convert.rounding_note() : ""};
}

}  // namespace widegrid
