#include "ranks.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "io/file.hpp"
#include "io/progress_bar.hpp"
#include "layout/text.hpp"
#include "runtime/team/team.hpp"

namespace widegrid::cli {
namespace {

std::shared_ptr<runtime::Team> team;

}  // namespace

Ranks::Ranks() {
    // Open MPI's own plug-ins look for its symbols among the global ones.
    void* library = dlopen("libwidegrid_world.so", RTLD_NOW | RTLD_GLOBAL);
    void* entry = library != nullptr ? dlsym(library, "widegrid_join_world") : nullptr;
    if (entry == nullptr) {
        throw InputError(
            fmt::format("--mpi needs a build with MPI, and its library: see docs/mpi.md ({})", dlerror()));
    }
    const auto join = reinterpret_cast<runtime::Messenger* (*)()>(entry);
    team = std::make_shared<runtime::Team>(std::unique_ptr<runtime::Messenger>(join()));
    if (team->rank() == 0) return;
    mute_notes();
    if (std::freopen("/dev/null", "w", stdout) == nullptr) io::throw_file_error("write", "/dev/null", errno);
}

Ranks::~Ranks() {
    team.reset();
}

void on_all_ranks(const std::function<void()>& work) {
    team ? team->together(work) : work();
}

Device open_device(const DeviceOptions& options) {
    return team ? runtime::open_device(team, options) : Device(options);
}

std::string ranks_prefix() {
    return team ? counted(team->size(), "rank") + "; on the first: " : "";
}

std::optional<Json> ranks_json() {
    if (!team || !team->local) return std::nullopt;
    const auto most = [](auto mine) { return std::ranges::max(team->gather(mine)); };
    return Json{{"ranks", team->size()},
                {"peak_device_bytes", most(team->local->stats().peak_bytes)},
                {"exchanges", most(team->halos.exchanges)},
                {"halo_bytes", most(team->halos.bytes_received)},
                {"wait_seconds", most(team->halos.seconds_waited)}};
}

}  // namespace widegrid::cli
