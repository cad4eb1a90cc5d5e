#include "window/native/player.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <limits>
#include <utility>

namespace widegrid::window {
namespace {

constexpr double frame_seconds = 1.0 / 60;
// Steps get as long as drawing takes, within these bounds, so that slow drawing does not starve them.
constexpr double least_stepping_seconds = 0.025;
constexpr double most_stepping_seconds = 0.1;
constexpr double rate_seconds = 0.5;
constexpr double least_speed = 0.25;
constexpr double most_speed = 1e9;

}  // namespace

double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Player::Player(Simulation& simulation, Device device, const WindowOptions& options)
    : simulation_(simulation),
      device_(std::move(device)),
      last_step_(options.last_step.value_or(std::numeric_limits<uint64_t>::max())),
      speed_(options.steps_per_second) {
    if (speed_ && !(*speed_ > 0 && *speed_ <= most_speed)) {
        throw InputError(fmt::format("the steps per second must be above 0 and at most {:g}, not {}",
                                     most_speed, *speed_));
    }
    restart_clocks();
}

void Player::restart_clocks() {
    paid_until_ = rate_since_ = now();
    rate_from_ = simulation_.steps();
}

void Player::handle(const Event& event) {
    if (event.action == Action::pause) {
        paused_ = !paused_;
    } else if (event.action == Action::single_step) {
        paused_ = true;
        ++single_steps_;
    } else if (event.action == Action::full_speed) {
        speed_.reset();
    } else if (event.action == Action::speed && (speed_ || event.amount < 0)) {
        double from = speed_.value_or(rate_.value_or(1 / frame_seconds));
        // Halving a speed that is far out of reach would change nothing.
        if (event.amount < 0 && rate_ && *rate_ < from / 2) from = *rate_;
        speed_ = std::clamp(from * std::exp2(event.amount), least_speed, most_speed);
    } else {
        return;
    }
    rate_.reset();
    restart_clocks();
}

std::optional<double> Player::idle_seconds() const {
    if (steps_left() == 0 || (paused_ && single_steps_ == 0)) return {};
    if (paused_ || !speed_) return 0;
    return std::max(paid_until_ + (1 / *speed_), last_frame_ + frame_seconds) - now();
}

uint64_t Player::take_due_steps() {
    if (idle_seconds().value_or(1) > 0) return 0;
    const auto batch = static_cast<uint64_t>(batch_);
    if (paused_) {
        const uint64_t count = std::min(single_steps_, batch);
        single_steps_ -= count;
        return count;
    }
    // Powers of two, since a kernel may compile anew for each number of steps that it fuses.
    if (!speed_) return std::bit_floor(batch);
    // Time that was lost is not made up for.
    paid_until_ = std::max(paid_until_, now() - (2 * batch_ / *speed_));
    const auto due = static_cast<uint64_t>((now() - paid_until_) * *speed_);
    const uint64_t count = std::bit_floor(std::min(due, batch));
    paid_until_ += static_cast<double>(count) / *speed_;
    return count;
}

bool Player::advance(double drawing_seconds) {
    const uint64_t count = std::min(take_due_steps(), steps_left());
    if (count == 0) return false;
    last_frame_ = now();
    simulation_.step(count);
    device_.sync();
    const double end = now();
    const double allowed = std::clamp(drawing_seconds, least_stepping_seconds, most_stepping_seconds);
    const auto done = static_cast<double>(count);
    batch_ = std::clamp(done * allowed / std::max(end - last_frame_, 1e-6), 1.0, 4 * done);
    if (end - rate_since_ >= rate_seconds) {
        rate_ = static_cast<double>(simulation_.steps() - rate_from_) / (end - rate_since_);
        rate_since_ = end;
        rate_from_ = simulation_.steps();
    }
    return true;
}

std::string Player::status() const {
    std::string text = fmt::format("step {}", simulation_.steps());
    if (steps_left() == 0) return text + " | finished";
    const auto rounded = [](double rate) { return fmt::format("{:.{}f}", rate, rate < 10 ? 2 : 0); };
    if (paused_) {
        text += " | paused";
    } else if (rate_) {
        text += fmt::format(" | {} steps/s", rounded(*rate_));
    }
    return speed_ ? text + fmt::format(" | limit {}/s", rounded(*speed_)) : text;
}

}  // namespace widegrid::window
