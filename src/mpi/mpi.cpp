#include "widegrid/mpi.hpp"

#include "mpi/messenger.hpp"
#include "runtime/team/split.hpp"
#include "widegrid/error.hpp"

namespace widegrid::mpi {

Device open_device(MPI_Comm communicator, const DeviceOptions& options) {
    int started = 0;
    int ended = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    if (started == 0 || ended != 0)
        throw InputError("open_device must come between MPI_Init and MPI_Finalize");
    if (communicator == MPI_COMM_NULL) throw InputError("the communicator is MPI_COMM_NULL");
    return runtime::open_device(std::make_shared<runtime::Team>(make_messenger(communicator)), options);
}

Box own_box(const Array& array) {
    return runtime::part_of(array).box;
}

void together(const Device& device, const std::function<void()>& work) {
    runtime::on_every_rank(device, work);
}

}  // namespace widegrid::mpi
