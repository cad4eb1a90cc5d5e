// Moving boxes of cells between host memory and pages. The host's bytes are packed cells in row-major order.
#pragma once

#include <cstddef>
#include <span>

#include "runtime/context.hpp"
#include "runtime/pages.hpp"
#include "widegrid/shape.hpp"

namespace widegrid::runtime {

void upload(Context& context, Pages& pages, const Shape& shape, const Box& box,
            std::span<const std::byte> bytes);
void download(Context& context, const Pages& pages, const Shape& shape, const Box& box,
              std::span<std::byte> bytes);

}  // namespace widegrid::runtime
