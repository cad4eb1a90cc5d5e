#include <string>
#include <utility>

#include "gpu/adapter.hpp"
#include "layout/rounding.hpp"
#include "runtime/context.hpp"
#include "runtime/team/team.hpp"

namespace widegrid::runtime {
namespace {

// Ranks take the host's adapters in turn. Those that share one, or the host's memory, share the budget.
DeviceOptions seated(DeviceOptions options, const Seat& seat) {
    const std::vector<gpu::Adapter> found = gpu::find_adapters();
    const std::vector<size_t> choices = gpu::best_matches(found, options.adapter);
    const size_t turn = seat.rank % choices.size();
    const AdapterInfo& adapter = found[choices[turn]].info;
    const Budgets whole = budgets_for(options, adapter);
    const bool own_memory = adapter.kind == AdapterKind::discrete;
    const uint64_t sharers = own_memory ? ceil_div<uint64_t>(seat.size - turn, choices.size()) : seat.size;
    options.adapter = std::to_string(choices[turn]);
    if (options.memory == 0) options.memory = whole.device / sharers;
    if (!options.host_memory) options.host_memory = whole.host / seat.size;
    return options;
}

}  // namespace

Device open_device(const std::shared_ptr<Team>& team, DeviceOptions options) {
    DeviceOptions own;
    // All ranks ask for the free memory before any takes some.
    team->together([&] { own = seated(options, team->messenger().on_host()); });
    own.on_note = [heard = team.get()](std::string_view line) { heard->note(line); };
    std::shared_ptr<Context> context;
    team->together([&] {
        const Device& local = team->local.emplace(own);
        // It does no work, but only marks arrays and kernels as the team's.
        context = std::make_shared<Context>(std::move(options), local.context().device.raw(), nullptr);
        team->on_note = [teller = std::weak_ptr(context)](const std::string& line) {
            if (const auto alive = teller.lock()) alive->note(line);
        };
    });
    context->team = team;
    return Device(context);
}

}  // namespace widegrid::runtime
