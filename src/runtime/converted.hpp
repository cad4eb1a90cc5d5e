#pragma once

#include <string>

#include "widegrid/array.hpp"

namespace widegrid::runtime {

/// A copy of `array` with another type, by the rules of layout/convert.hpp. `what` names it in messages.
Array converted(const Array& array, const Type& type, const std::string& what);

}  // namespace widegrid::runtime
