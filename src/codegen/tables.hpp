// The functions through which a kernel reads its tables and adds to its accums.
#pragma once

#include <string>

#include "codegen/shader.hpp"
#include "codegen/writer.hpp"

namespace widegrid::codegen {

std::string lookup_function(const Use& use, const std::optional<lang::Combine>& combine);

/// The expression for the shape of a table or accum parameter.
std::string table_shape(const Use& use);

/// Declares the bindings of the outline's tables, after those of its grids, and the functions that the phases
/// call.
void declare_tables(const Job& job, const Pass& pass, const Outline& outline, Writer& out);

}  // namespace widegrid::codegen
