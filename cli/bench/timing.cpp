#include "timing.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>
#include <vector>

namespace bench {

double seconds_of(const widegrid::Device& device, const Task& task) {
    device.sync();
    const auto start = std::chrono::steady_clock::now();
    task();
    device.sync();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double warm_seconds(const widegrid::Device& device, uint32_t repeats, uint64_t calls, const Task& call,
                    const Task& prepare) {
    std::vector<double> times(std::max(repeats, 1U));
    for (double& time : times) {
        if (prepare) prepare();
        time = seconds_of(device, [&] {
            for (uint64_t i = 0; i < calls; ++i) call();
        });
    }
    std::ranges::sort(times);
    return std::midpoint(times[(times.size() - 1) / 2], times[times.size() / 2]) / static_cast<double>(calls);
}

}  // namespace bench
