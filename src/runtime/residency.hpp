// Deciding which arrays are on the device.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/call.hpp"
#include "runtime/context.hpp"

namespace widegrid::runtime {

/// Moves arrays other than `kept` to the host, the longest unused first, until `bytes` are free or none is
/// left. Says whether any moved.
bool make_room(Context& context, uint64_t bytes, std::span<const Array> kept);

/// Brings the call's arrays to the device if they fit there, with a spare for each that is written. Says
/// whether they are all there.
bool make_resident(Context& context, const std::vector<Parameter>& parameters, const Call& call);

/// Moves the call's grids to the host, and with them the tables and accums that would crowd the device.
void make_streamed(Context& context, const Call& call);

}  // namespace widegrid::runtime
