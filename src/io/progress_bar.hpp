// What appears on stderr while work goes on.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "widegrid/kernel.hpp"

namespace widegrid {

/// Appears on a terminal once the work has taken a while, and is erased with this object.
class ProgressBar {
public:
    ProgressBar(std::string label, bool quiet);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    /// Empty where no bar would show.
    [[nodiscard]] Progress callback();

private:
    using Clock = std::chrono::steady_clock;

    void update(double fraction);

    std::string label_;
    bool enabled_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point next_draw_;
};

/// Prints a line on stderr, in place of any bar.
void print_note(std::string_view line);

/// From now on there are no notes or bars: another process speaks for this one.
void mute_notes();

}  // namespace widegrid
