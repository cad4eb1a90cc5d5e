#include "ops/rearrange/source.hpp"

#include <fmt/format.h>

#include "runtime/array_state.hpp"
#include "widegrid/error.hpp"
#include "widegrid/rearrange.hpp"

namespace widegrid::ops {
namespace {

bool may_overlap(const Array& a, const Array& b) {
    if (a == b) return true;
    if (!a.state().pages.borrowed() || !b.state().pages.borrowed() || a.size() == 0 || b.size() == 0)
        return false;
    const gpu::Resource& first = *a.state().pages.window(0).resource;
    const gpu::Resource& second = *b.state().pages.window(0).resource;
    return first.buffer() == second.buffer() && first.texture() == second.texture();
}

}  // namespace

void require_same_type(const Array& target, const Array& source) {
    if (source.type() == target.type()) return;
    throw InputError(fmt::format("cells of {} cannot be copied into an array of {}", to_string(source.type()),
                                 to_string(target.type())));
}

Array apart_from(const Array& target, const Array& source) {
    return may_overlap(target, source) ? reshape(source, source.shape()) : source;
}

}  // namespace widegrid::ops
