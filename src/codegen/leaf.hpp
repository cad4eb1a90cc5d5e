// One leaf of a cell, between its stored bits and its carrier type (see lang/program.hpp).
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "codegen/job.hpp"
#include "widegrid/type.hpp"

namespace widegrid::codegen {

std::string_view carrier(Scalar scalar);

/// The leaf that starts in the low bits of `word(0)`. A 64-bit one goes on in `word(1)`.
std::string decode(Scalar scalar, const std::function<std::string(uint32_t)>& word);

/// The stored bits of a value, or of its word `part` if it has two.
std::string encode(Scalar scalar, const std::string& value, uint32_t part = 0);

/// The value as it would be after a store and a load.
std::string as_stored(Scalar scalar, const std::string& value);

/// A leaf of a value parameter, or of an array's fill.
std::string frame_value(const Use& use, uint32_t leaf);

}  // namespace widegrid::codegen
