#pragma once

#include <span>
#include <string>
#include <string_view>

namespace widegrid {

/// "; did you mean 'alpha'?" for the candidate that `name` most likely misspells. Nothing if none is close.
std::string did_you_mean(std::string_view name, std::span<const std::string> candidates);

}  // namespace widegrid
