#include "runtime/budgets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "gpu/free_memory.hpp"
#include "runtime/system.hpp"
#include "widegrid/error.hpp"

namespace widegrid::runtime {
namespace {

constexpr uint64_t least_budget = uint64_t{64} << 10;
constexpr uint64_t largest_parcel = uint64_t{32} << 20;
constexpr uint64_t scratch_parcels = 3;

uint64_t discrete_budget(const AdapterInfo& adapter) {
    constexpr uint64_t small_card = uint64_t{4} << 30;
    constexpr uint64_t least = uint64_t{64} << 20;
    return std::max(gpu::free_memory(adapter).value_or(small_card) / 10 * 9, least);
}

}  // namespace

Budgets budgets_for(const DeviceOptions& options, const AdapterInfo& adapter) {
    if (options.memory != 0 && options.memory < least_budget) {
        throw InputError(fmt::format("a memory budget of {} is too small: the minimum is {}",
                                     format_bytes(options.memory), format_bytes(least_budget)));
    }
    const uint64_t host = std::max(host_bytes(), 2 * least_budget);
    const bool own_memory = adapter.kind == AdapterKind::discrete;
    const uint64_t device = options.memory != 0 ? options.memory
                            : own_memory        ? discrete_budget(adapter)
                                                : host / 2;
    const uint64_t parcel = std::clamp(std::bit_floor(device / 32), uint64_t{4096}, largest_parcel);
    const uint64_t left = own_memory ? host : host - std::min(host, device);
    return {device - (scratch_parcels * parcel), parcel,
            std::min(options.host_memory.value_or(left / 2), addressable_bytes())};
}

}  // namespace widegrid::runtime
