// The options that say how an array is shown, for every command that draws one.
#pragma once

#include <vector>

#include "algorithms/invocation.hpp"
#include "widegrid/view.hpp"

namespace widegrid::cli {

std::vector<Option> picture_options();

/// `usual`, with what the options change.
Style style_of(const Invocation& call, Style usual);

ViewOptions view_options_of(const Invocation& call);

}  // namespace widegrid::cli
