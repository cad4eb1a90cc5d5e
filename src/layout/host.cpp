#include "widegrid/host.hpp"

#include <string>
#include <utility>

#include "layout/convert.hpp"

namespace widegrid {

HostLayout HostLayout::sequence(const HostLayout& element, size_t count) {
    HostLayout layout{sequence_of(element.type, count), element.size * count, {}};
    for (size_t i = 0; i < count; ++i) {
        for (const size_t offset : element.offsets) layout.offsets.push_back((i * element.size) + offset);
    }
    return layout;
}

HostLayout HostLayout::record(size_t size, const std::vector<Part>& parts) {
    std::vector<Field> fields;
    std::vector<size_t> offsets;
    for (const Part& part : parts) {
        fields.push_back({std::string(part.name), part.layout.type});
        for (const size_t offset : part.layout.offsets) offsets.push_back(part.offset + offset);
    }
    return {Type::record("", std::move(fields)), size, std::move(offsets)};
}

}  // namespace widegrid
