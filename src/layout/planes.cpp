#include "layout/planes.hpp"

#include <algorithm>
#include <numeric>

namespace widegrid {

std::vector<Plane> planes_of(const Type& type) {
    const auto aligned = [&](const Leaf& leaf) {
        const uint32_t alignment = std::min(size_of(leaf.scalar), 4U);
        return leaf.offset % alignment == 0 && type.size() % alignment == 0;
    };
    if (type.size() <= 16 && std::ranges::all_of(type.leaves(), aligned)) return {{0, type.size()}};
    std::vector<Plane> planes;
    for (const Leaf& leaf : type.leaves()) planes.push_back({leaf.offset, size_of(leaf.scalar)});
    return planes;
}

uint32_t word_cells(const Type& type) {
    uint32_t cells = 1;
    for (const Plane& plane : planes_of(type)) cells = std::max(cells, 4 / std::gcd(plane.size, 4U));
    return cells;
}

}  // namespace widegrid
