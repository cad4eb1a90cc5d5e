// Pictures and simulations in a window, with pan, zoom and the value under the cursor. Link widegrid::window.
//
// Call these from the main thread. They return when the window closes. They throw InputError for a picture
// that cannot be shown, and DeviceError if the build has no GLFW, there is no display, or the device cannot
// draw on it. An adopted device has no window: use `draw`, in webgpu.hpp.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "widegrid/simulation.hpp"
#include "widegrid/view.hpp"

namespace widegrid {

struct WindowOptions {
    std::string title = "widegrid";
    ViewOptions view;                     ///< The first size, before the display's scale, and viewport.
    std::function<void(Style&)> restyle;  ///< Adjusts the style of each new picture.
    std::optional<uint64_t> last_step;    ///< A simulation stops there, and the window stays.
    /// The first speed. Unset: as fast as leaves the window responsive.
    std::optional<double> steps_per_second;
};

void show(const Picture& picture, const WindowOptions& options = {});
void show(Simulation& simulation, const WindowOptions& options = {});

}  // namespace widegrid
