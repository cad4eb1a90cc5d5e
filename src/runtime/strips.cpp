#include "runtime/strips.hpp"

#include <algorithm>

#include "layout/rounding.hpp"

namespace widegrid::runtime {

Strips plan_strips(const codegen::Outline& outline, const Paging& paging, int64_t length) {
    if (!outline.walk) return {};
    const size_t walk = *outline.walk;
    // Pages run side by side unless they share a buffer, as pairs of them do under default limits.
    auto across = static_cast<double>(outline.invocations * ceil_div(paging.pages(), 2));
    for (size_t axis = walk + 1; axis < 3; ++axis)
        across *= static_cast<double>(ceil_div(paging.core[axis], outline.tile[axis]));
    const double one_wave = static_cast<double>(paging.core[walk]) * across / resident_invocations;
    if (length == 0) {
        const double fitted =
            std::max(one_wave / 3.2, std::min(one_wave, 4.0 * static_cast<double>(outline.overlap[walk])));
        length = ceil_div(paging.core[walk],
                          ceil_div(paging.core[walk], static_cast<int64_t>(std::clamp(fitted, 2.0, 1024.0))));
    }
    const double waves = one_wave / static_cast<double>(length);
    return {length, paging.pages() > 4 ? 0.4 : 0.8 * std::clamp((waves - 1) / 1.2, 0.0, 1.0)};
}

}  // namespace widegrid::runtime
