// Writing a few bytes with a shader. A copy or a clear would end the compute pass, which costs as much as ten
// dispatches, and a transfer would take a submission.
#pragma once

#include <cstddef>
#include <span>

#include "runtime/context.hpp"

namespace widegrid::runtime {

/// Puts whole words at the start of a window that can be bound. Does nothing, and says so, if they are too
/// many.
bool try_write(Context& context, const gpu::Window& window, std::span<const std::byte> bytes);

/// Zeroes a window that can be bound.
void clear(Context& context, const gpu::Window& window);

}  // namespace widegrid::runtime
