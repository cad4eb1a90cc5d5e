// Times work on a device, from an empty queue until the queue is empty again.
#pragma once

#include <cstdint>
#include <functional>

#include "widegrid/device.hpp"

namespace bench {

using Task = std::function<void()>;

double seconds_of(const widegrid::Device& device, const Task& task);

/// The median time of one call, over runs of `calls` calls. `prepare` precedes each run, untimed.
double warm_seconds(const widegrid::Device& device, uint32_t repeats, uint64_t calls, const Task& call,
                    const Task& prepare = {});

}  // namespace bench
