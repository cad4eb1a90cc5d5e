// A window of the desktop: its size, its title and what the user does in it. Positions are in pixels.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/native/surface.hpp"

namespace widegrid::window {

enum class Action : uint8_t {
    quit,
    redraw,
    pan,
    zoom,
    refit,
    pause,
    single_step,
    speed,
    full_speed,
    slice,
    next_axis
};

struct Point {
    double x = 0;
    double y = 0;
};

struct Event {
    Action action;
    double amount = 0;  ///< Notches of zoom, doublings of speed, or slices.
    Point point;        ///< How far a pan goes, or the centre of a zoom.
};

struct Size {
    uint32_t width = 0;
    uint32_t height = 0;
};

class Screen {
public:
    virtual ~Screen() = default;

    /// Returns what has happened, once anything has or `seconds` have passed. A move of the cursor ends the
    /// wait, but is not listed.
    virtual std::vector<Event> wait(std::optional<double> seconds) = 0;
    virtual void set_title(const std::string& title) = 0;
    /// Of no area while it is minimised.
    [[nodiscard]] virtual Size size() const = 0;
    [[nodiscard]] virtual std::optional<Point> cursor() const = 0;
    [[nodiscard]] virtual gpu::NativeWindow native() const = 0;
};

/// The size is reduced to fit the desktop, and then follows its scale. Throws DeviceError.
std::unique_ptr<Screen> open_screen(const std::string& title, Size size, uint32_t longest_side);

}  // namespace widegrid::window
