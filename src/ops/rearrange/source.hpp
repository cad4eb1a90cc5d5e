// What is asked of an array that is read while another is written.
#pragma once

#include "widegrid/array.hpp"

namespace widegrid::ops {

/// Throws InputError if the types differ.
void require_same_type(const Array& target, const Array& source);

/// The source, or a copy of it if writing the target might change it.
Array apart_from(const Array& target, const Array& source);

}  // namespace widegrid::ops
