// The devices that every algorithm is tried on.
#pragma once

#include "support/devices.hpp"
#include "support/random.hpp"

namespace widegrid::test {

/// Any storage and limit set, with small pages, few workgroups or a budget under which arrays stream.
inline Device random_device(Random& random) {
    DeviceOptions narrow = paged(65536);
    narrow.limit.insert({{"maxComputeWorkgroupsPerDimension", 3}, {"maxComputeInvocationsPerWorkgroup", 64}});
    return shared_device(random.pick<DeviceOptions>({
        {},
        paged(4096),
        paged(50000, LimitSet::defaults),
        paged(10007, LimitSet::compat),
        narrow,
        tiled(64, 3),
        tiled(64, 1, LimitSet::defaults),
        budgeted(256),
        budgeted(256, Residence::disk, {.limits = LimitSet::defaults}),
    }));
}

}  // namespace widegrid::test
