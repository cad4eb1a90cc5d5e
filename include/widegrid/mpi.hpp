// One grid over several GPUs and machines. Link widegrid::mpi.
//
// Arrays on such a device are split along their first axis, and the same program gives the result of one
// process. Every rank makes the same calls in the same order, from one thread, with two exceptions. Each may
// read another box, or an empty one. And a write involves no other rank: each keeps the rows that it owns of
// what it is given.
//
// An error in a call on one rank is thrown on all. docs/mpi.md lists what is distributed; the rest throws
// InputError.
#pragma once

#include <mpi.h>

#include <functional>

#include "widegrid/array.hpp"
#include "widegrid/device.hpp"

namespace widegrid::mpi {

/// The ranks of a host take its best adapters in turn, or those that `options.adapter` matches. Memory
/// budgets are for each rank; by default, ranks divide what they share. Notes go to the first rank.
Device open_device(MPI_Comm communicator, const DeviceOptions& options = {});

/// The cells that this rank holds. There may be none.
Box own_box(const Array& array);

/// Runs code of your own that makes calls on the device. If it throws on one rank, this throws on all, where
/// the others would else wait for that rank for ever.
void together(const Device& device, const std::function<void()>& work);

}  // namespace widegrid::mpi
