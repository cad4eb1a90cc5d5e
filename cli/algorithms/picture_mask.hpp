// Files as masks. The channels of a colour picture are not an axis: they say whether a pixel is set.
#pragma once

#include <string>
#include <string_view>

#include "invocation.hpp"

namespace widegrid::cli {

/// These two read only the file's header.
bool is_colour_picture(const std::string& file);
Shape mask_shape(const std::string& file);

/// A picture's transparent pixels are zero; if it has none, its black ones are. A note says which.
Array load_mask(Invocation& call, std::string_view key);
/// The same, except that a file with the wanted shape is taken as it stands.
Array load_mask(Invocation& call, std::string_view key, const Shape& wanted);

}  // namespace widegrid::cli
