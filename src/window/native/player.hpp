// Steps a simulation between frames: at the speed that is asked for, as far as the window stays responsive.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "widegrid/window.hpp"
#include "window/native/screen.hpp"

namespace widegrid::window {

/// Seconds on a steady clock.
double now();

class Player {
public:
    Player(Simulation& simulation, Device device, const WindowOptions& options);

    /// Ignores events that are not about time.
    void handle(const Event& event);
    /// The seconds until steps are due, or nothing if none will be.
    [[nodiscard]] std::optional<double> idle_seconds() const;
    /// Runs the steps that are due and waits for them. Returns whether there were any.
    bool advance(double drawing_seconds);
    /// "step 120 | 60 steps/s".
    [[nodiscard]] std::string status() const;

private:
    [[nodiscard]] uint64_t steps_left() const {
        return last_step_ - std::min(simulation_.steps(), last_step_);
    }
    uint64_t take_due_steps();
    void restart_clocks();

    Simulation& simulation_;
    Device device_;
    uint64_t last_step_;
    std::optional<double> speed_;
    bool paused_ = false;
    uint64_t single_steps_ = 0;
    double batch_ = 1;       // The most steps that fit between two frames.
    double paid_until_ = 0;  // The time that the steps so far stand for, at `speed_`.
    double last_frame_ = 0;
    std::optional<double> rate_;  // As measured, from the time and step below.
    double rate_since_ = 0;
    uint64_t rate_from_ = 0;
};

}  // namespace widegrid::window
