#include "io/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <utility>

namespace widegrid {
namespace {

using namespace std::chrono_literals;

// The columns that a bar takes on the terminal's last line.
std::atomic<size_t> drawn = 0;

std::atomic<bool> muted = false;

void erase() {
    if (drawn > 0) std::fprintf(stderr, "\r%*s\r", static_cast<int>(drawn), "");
    drawn = 0;
}

}  // namespace

ProgressBar::ProgressBar(std::string label, bool quiet)
    : label_(std::move(label)),
      enabled_(!quiet && !muted && isatty(STDERR_FILENO) != 0),
      next_draw_(start_ + 500ms) {}

ProgressBar::~ProgressBar() {
    erase();
}

Progress ProgressBar::callback() {
    if (!enabled_) return {};
    return [this](double fraction) { update(fraction); };
}

void ProgressBar::update(double fraction) {
    const Clock::time_point now = Clock::now();
    if (now < next_draw_ || fraction <= 0) return;
    next_draw_ = now + 100ms;
    constexpr size_t width = 30;
    const double done = std::min(fraction, 1.0);
    const double left = std::chrono::duration<double>(now - start_).count() * (1 - done) / done;
    const std::string line =
        fmt::format("{:.24} [{:<{}}] {:3.0f}%  {:.0f} s left", label_,
                    std::string(static_cast<size_t>(done * width), '#'), width, 100 * done, std::ceil(left));
    drawn = std::max(drawn.load(), line.size());
    fmt::print(stderr, "\r{:<{}}", line, drawn.load());
}

void mute_notes() {
    muted = true;
}

void print_note(std::string_view line) {
    if (muted) return;
    erase();
    fmt::print(stderr, "{}\n", line);
}

}  // namespace widegrid
