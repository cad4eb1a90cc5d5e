// --mpi: the command as one of several ranks. MPI is loaded only then, so the command runs where there is
// none.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "report.hpp"
#include "widegrid/device.hpp"

namespace widegrid::cli {

/// While one exists, this process is a rank of MPI_COMM_WORLD. Only the first rank prints.
class Ranks {
public:
    Ranks();
    Ranks(const Ranks&) = delete;
    Ranks& operator=(const Ranks&) = delete;
    ~Ranks();
};

/// Runs `work`. If it throws on any rank, this throws on all.
void on_all_ranks(const std::function<void()>& work);

/// With --mpi, one whose arrays are split. A command opens only one.
Device open_device(const DeviceOptions& options);

/// "3 ranks; on the first: ", or nothing without --mpi.
std::string ranks_prefix();

/// The number of ranks, and the most memory and halo traffic that any had. All ranks must ask.
std::optional<Json> ranks_json();

}  // namespace widegrid::cli
