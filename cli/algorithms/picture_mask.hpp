// Files as masks. The channels of a colour picture are not an axis: they say whether a pixel is set.
#pragma once

#include <string>
#include <string_view>

#include "invocation.hpp"

namespace widegrid::cli {

/// From the file's header.
Shape mask_shape(const std::string& file);

/// A picture's transparent pixels are zero; if it has none, its black ones are. A note says which.
Array load_mask(Invocation& call, std::string_view key);

}  // namespace widegrid::cli
