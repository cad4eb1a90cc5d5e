// The only code that calls MPI.
#pragma once

#include <mpi.h>

#include <memory>

#include "runtime/team/messenger.hpp"

namespace widegrid::mpi {

/// Works on its own duplicate of the communicator.
std::unique_ptr<runtime::Messenger> make_messenger(MPI_Comm communicator);

}  // namespace widegrid::mpi
