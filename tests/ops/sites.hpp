// The devices that every algorithm is tried on.
#pragma once

#include "support/devices.hpp"
#include "support/random.hpp"

namespace widegrid::test {

/// Any storage and limit set, with small pages, few workgroups or a budget under which arrays stream.
inline Device random_device(Random& random) {
    DeviceOptions narrow = paged(65536);
    narrow.limit.insert({{"maxComputeWorkgroupsPerDimension", 3}, {"maxComputeInvocationsPerWorkgroup", 64}});
    const auto drawn = random.pick<DeviceOptions>({
        {},
        paged(4096),
        paged(50000, LimitSet::defaults),
        paged(10007, LimitSet::compat),
        narrow,
        tiled(64, 3),
        tiled(64, 1, LimitSet::defaults),
        budgeted(256),
        budgeted(256, Residence::disk, {.limits = LimitSet::defaults}),
    });
    // A GPU keeps few devices open and is slow to open one, so there a draw serves many cases.
    static const bool on_cpu = shared_device().adapter().kind == AdapterKind::cpu;
    static DeviceOptions options;
    static uint64_t cases = 0;
    if (on_cpu || cases++ % 12 == 0) options = drawn;
    return shared_device(options);
}

}  // namespace widegrid::test
