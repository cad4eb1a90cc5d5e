// Built in the place of screen_glfw.cpp.
#include "window/native/screen.hpp"

namespace widegrid::window {

std::unique_ptr<Screen> open_screen(const std::string& /*title*/, Size /*size*/, uint32_t /*longest_side*/) {
    throw DeviceError(
        "cannot open a window: this build has no GLFW. Save the picture as a PNG, or build with GLFW 3.4");
}

}  // namespace widegrid::window
