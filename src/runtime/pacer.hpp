// Sizes the dispatches of a kernel whose cost cannot be read from its text.
//
// It starts small, waits for the device after each allowance of cells, and scales the next allowance so that
// it takes a few hundredths of a second.
#pragma once

#include <algorithm>
#include <chrono>

#include "gpu/queue.hpp"

namespace widegrid::runtime {

class Pacer {
public:
    explicit Pacer(gpu::Queue& queue) : queue_(queue), allowance_(queue.max_work() / costliest_cell) {}

    /// The work to book for a cell's step, so that one allowance fills one submission.
    double next_work() {
        if (spent_ >= allowance_ / 2) {
            queue_.finish();
            const auto now = std::chrono::steady_clock::now();
            const double rate = spent_ / std::max(std::chrono::duration<double>(now - start_).count(), 1e-6);
            allowance_ = std::min({rate * target_seconds, 4 * allowance_, queue_.max_work() / cheapest_cell});
            spent_ = 0;
            start_ = now;
        }
        return queue_.max_work() / allowance_;
    }

    void spend(double cells) { spent_ += cells; }

private:
    static constexpr double target_seconds = 0.03;
    // The cost can jump from one part of an array to the next, so no cell is trusted to be cheaper than this.
    static constexpr double cheapest_cell = 1e3;
    static constexpr double costliest_cell = 1e6;

    gpu::Queue& queue_;
    double allowance_;
    double spent_ = 0;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace widegrid::runtime
