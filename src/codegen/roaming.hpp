// Reading neighbours from memory through a boundary, at offsets that may be known only at run time.
#pragma once

#include <cstdint>
#include <string>

#include "codegen/access.hpp"
#include "codegen/job.hpp"
#include "codegen/writer.hpp"

namespace widegrid::codegen {

/// How often, and how far, positions are outside the array.
enum class Outside : uint8_t {
    seldom,
    often,
    within_a_length,  ///< Often, but by less than the array is long.
};

/// Where the page holds the position `plain`, under any mode but `wrap`. On a periodic axis, `original` is
/// the same neighbour of the cell of which this one is an image. Elsewhere the two are equal.
std::string past_edge(Mode mode, size_t axis, const std::string& plain, const std::string& original,
                      Outside outside);

std::string roaming_function(const Use& use, uint32_t leaf);

/// Declares the functions that the phases' roaming reads and shifted values call.
void declare_roaming(const Job& job, Phases range, Access& access, Writer& out);

}  // namespace widegrid::codegen
