// The library that the command loads for --mpi.
#include <cstdlib>

#include "mpi/messenger.hpp"

/// Starts MPI, which ends with the process. The caller owns the result.
extern "C" widegrid::runtime::Messenger* widegrid_join_world() {
    int threads = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threads);
    // The barrier keeps mpirun from ending the first rank before it has printed an error.
    std::atexit([] {
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_Finalize();
    });
    return widegrid::mpi::make_messenger(MPI_COMM_WORLD).release();
}
