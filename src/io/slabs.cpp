#include "io/slabs.hpp"

namespace widegrid::io {

std::span<std::byte> room_for(std::vector<std::byte>& buffer, const Box& box, const Type& type) {
    buffer.resize(static_cast<size_t>(cell_count(box.shape) * type.size()));
    return buffer;
}

void Tally::add(const Box& box) {
    done_ += cell_count(box.shape);
    if (progress_) progress_(static_cast<double>(done_) / static_cast<double>(total_));
}

}  // namespace widegrid::io
