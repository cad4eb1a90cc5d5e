#include "io/copy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "io/file_cells.hpp"
#include "layout/box.hpp"
#include "layout/convert.hpp"
#include "runtime/team/split.hpp"
#include "widegrid/error.hpp"

namespace widegrid::io {
namespace {

void read_part(Source& source, const std::string& name, const Conversion& convert, runtime::Part part,
               const Progress& progress) {
    Array& array = part.cells;
    if (array.size() == 0) return;
    if (auto cells = source.packed_cells(); cells && convert.keeps_bytes()) {
        cells->offset += runtime::cells_before(part.box) * array.type().size();
        if (read_in_place(array, *cells, name)) {
            if (progress) progress(1);
            return;
        }
    }
    reserve_zeros(array);
    const FileInfo file = source.info();
    const Box wanted = convert.source_box(part.box);
    const size_t whole_axes = file.shape.size() - std::min(array.shape().size(), file.shape.size());
    const uint64_t growth = (array.size() * array.type().size()) / cell_count(wanted.shape);
    const uint64_t max_cells = slab_bytes / std::max<uint64_t>(file.type.size(), growth);

    std::vector<std::byte> read;
    std::vector<std::byte> converted;
    Tally tally(array.shape(), progress);
    bool rounded = false;
    source.for_each_box(max_cells, whole_axes, [&](const Box& stored) {
        const Box slab = intersect(stored, wanted);
        if (cell_count(slab.shape) == 0) return;
        source.read(slab, room_for(read, slab, file.type));
        const Box box = intersect(convert.result_box(slab), part.box);
        if (!convert.keeps_bytes()) rounded |= convert(box, read, room_for(converted, box, array.type()));
        array.write_bytes(part.local(box), convert.keeps_bytes() ? read : converted);
        tally.add(box);
    });
    if (rounded) array.device().note(convert.rounding_note());
}

}  // namespace

void copy_in(Source& source, const std::string& name, Array& array, const Progress& progress) {
    const FileInfo file = source.info();
    const Conversion convert(file.type, file.shape, array.type(), name);
    if (convert.shape() != array.shape()) {
        throw InputError(fmt::format("{} has the shape {}, but the array has {}", name,
                                     format_shape(convert.shape()), format_shape(array.shape())));
    }
    runtime::on_every_rank(array.device(),
                           [&] { read_part(source, name, convert, runtime::part_of(array), progress); });
}

void copy_out(const Array& array, Sink& sink, const Progress& progress) {
    std::vector<std::byte> cells;
    Tally tally(array.shape(), progress);
    for_each_slab(array.shape(), slab_bytes / array.type().size(), [&](const Box& box) {
        array.read_bytes(box, room_for(cells, box, array.type()));
        sink.append(cells);
        tally.add(box);
    });
}

Array load_source(const Device& device, Source& source, const std::string& name, const Type& type,
                  Storage storage, const Progress& progress) {
    const FileInfo file = source.info();
    Array array = lazy_zeros(device, Conversion(file.type, file.shape, type, name).shape(), type, storage);
    copy_in(source, name, array, progress);
    return array;
}

}  // namespace widegrid::io
