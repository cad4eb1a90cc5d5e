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

    // A slab then has room for a whole cell of the file, so none is cut.
    const uint64_t source_cell_bytes = cell_count(items_of(type).axes) * items_of(file.type).type.size();
    const uint64_t max_cells = io::slab_bytes / std::max<uint64_t>(type.size(), source_cell_bytes);
    std::vector<std::byte> read;
    std::vector<std::byte> converted;
    io::Tally tally(convert.shape(), options.progress);
    bool rounded = false;
    for_each_slab(convert.shape(), max_cells, [&](const Box& box) {
        const Box slab = convert.source_box(box);
        source->read(slab, io::room_for(read, slab, file.type));
        if (!convert.keeps_bytes()) rounded |= convert(box, read, io::room_for(converted, box, type));
        sink->append(convert.keeps_bytes() ? read : converted);
        tally.add(box);
    });
    sink->finish();
    return {{convert.shape(), type}, rounded ? convert.rounding_note() : ""};
}

}  // namespace widegrid
