#pragma once

#include <span>
#include <vector>

#include "codegen/shader.hpp"

namespace widegrid::codegen {

/// The bindings of a pass, within the limit on their number. A grid is updated in place unless an invocation
/// reads cells of it that another writes; then it is read from one binding and written to another.
std::vector<Binding> assign_bindings(const Job& job, const Pass& pass, std::span<const Handover> handovers,
                                     const Limits& limits);

std::vector<Handover> find_handovers(const Job& job, const Pass& pass);

/// The bytes that a binding holds for each cell.
uint32_t cell_bytes(const Job& job, const Binding& binding);

}  // namespace widegrid::codegen
