#include "support/places.hpp"

#include <algorithm>

#include "support/reference.hpp"

namespace widegrid::test {
namespace {

int64_t random_coordinate(Random& random, int64_t size, int64_t least, int64_t most) {
    if (random.percent(70)) return random.between<int64_t>(0, size - 1);
    if (random.percent(30)) return std::max(least, random.pick<int64_t>({-1, 0, size - 1, size}));
    if (random.percent(60)) return random.between(std::max(least, -3 * size), 4 * size);
    if (random.percent(20)) return random.pick({least, most});
    // A 64-bit coordinate may be outside by its high word alone.
    const int64_t far = random.percent(30) ? random.between<int64_t>(0, size - 1) : random.word();
    return least + ((int64_t{random.word() / 4} << 32 | far) & (most - least));
}

}  // namespace

Places random_places(Random& random, const Shape& shape, const Shape& target,
                     const std::vector<Mode>& modes) {
    const auto rank = static_cast<uint32_t>(target.size());
    const bool wide = rank == 1 && random.percent(35);
    const Scalar scalar = !wide && random.percent(60) ? Scalar::i32 : Scalar::u32;
    const int64_t least = scalar == Scalar::i32 ? INT32_MIN : 0;
    const int64_t most = wide ? INT64_MAX / 2 : least + UINT32_MAX;
    const uint32_t leaves = wide ? 2 : rank;
    Places places{zero_grid(shape, leaves == 1 ? Type(scalar) : Type::vector(scalar, leaves)),
                  Codes(cell_count(shape))};
    for (size_t cell = 0; cell < places.cells.size(); ++cell) {
        int64_t& flat = places.cells[cell];
        for (uint32_t axis = 0; axis < rank; ++axis) {
            const auto size = static_cast<int64_t>(target[axis]);
            const int64_t given = random_coordinate(random, size, least, most);
            places.grid.leaves[axis][cell] = wide ? given & UINT32_MAX : given;
            if (wide) places.grid.leaves[1][cell] = given >> 32;
            const int64_t inside = fold(given, size, modes[axis % modes.size()]);
            flat = flat == outside || inside == outside ? outside : flat * size + inside;
        }
    }
    return places;
}

}  // namespace widegrid::test
