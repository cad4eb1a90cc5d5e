#include "runtime/converted.hpp"

#include <algorithm>
#include <vector>

#include "layout/convert.hpp"

namespace widegrid::runtime {

Array converted(const Array& array, const Type& type, const std::string& what) {
    constexpr uint64_t slab_bytes = uint64_t{16} << 20;
    const Conversion conversion(array.type(), array.shape(), type, what);
    Array result(array.device(), conversion.shape(), type);
    std::vector<std::byte> from;
    std::vector<std::byte> to;
    for_each_slab(result.shape(), slab_bytes / type.size(), [&](const Box& box) {
        const Box source = conversion.source_box(box);
        from.resize(cell_count(source.shape) * array.type().size());
        to.resize(cell_count(box.shape) * type.size());
        array.read_bytes(source, from);
        if (conversion(box, from, to)) array.device().note(conversion.rounding_note());
        result.write_bytes(box, to);
    });
    return result;
}

}  // namespace widegrid::runtime
