#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "window/native/screen.hpp"

// glfw3native.h would need the headers of X11 and Wayland. Weak, since GLFW may be built for only one.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
[[gnu::weak]] void* glfwGetX11Display();
[[gnu::weak]] unsigned long glfwGetX11Window(GLFWwindow* window);
[[gnu::weak]] void* glfwGetWaylandDisplay();
[[gnu::weak]] void* glfwGetWaylandWindow(GLFWwindow* window);
}
// NOLINTEND(readability-identifier-naming)

namespace widegrid::window {
namespace {

std::string with_detail(std::string_view cause) {
    const char* detail = nullptr;
    glfwGetError(&detail);
    return detail != nullptr ? fmt::format("{} ({})", cause, detail) : std::string(cause);
}

[[noreturn]] void refuse(std::string_view cause) {
    throw DeviceError(fmt::format(
        "cannot open a window: {}. Save the picture as a PNG instead, as with -o FILE.png", cause));
}

/// Starts GLFW, or says why it cannot.
std::optional<std::string> start(int platform, std::string_view name) {
    glfwInitHint(GLFW_PLATFORM, platform);
    // So that the check of Vulkan's extensions is for the kind of surface that will be made.
    glfwInitHint(GLFW_X11_XCB_VULKAN_SURFACE, GLFW_FALSE);
    if (glfwInit() == GLFW_FALSE) return with_detail(fmt::format("there is no {} display", name));
    if (uint32_t count = 0; glfwGetRequiredInstanceExtensions(&count) != nullptr) return {};
    std::string failure = with_detail(fmt::format("no Vulkan driver can draw on {}", name));
    glfwTerminate();
    return failure;
}

struct Library {
    // Wayland desktops serve X11 too, for the drivers that have only that.
    Library() {
        std::string earlier;
        if (std::getenv("WAYLAND_DISPLAY") != nullptr) {
            const auto failure = start(GLFW_PLATFORM_WAYLAND, "Wayland");
            if (!failure) return;
            earlier = *failure + ", and ";
        }
        if (const auto failure = start(GLFW_PLATFORM_X11, "X11")) refuse(earlier + *failure);
    }
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library() { glfwTerminate(); }
};

// Characters, not keys, so that they are where the keyboard's layout has them.
std::optional<Event> event_of_character(unsigned character) {
    switch (character) {
        case 'q':
        case 'Q': return Event{Action::quit};
        case 'f':
        case 'F': return Event{Action::refit};
        case 'a':
        case 'A': return Event{Action::next_axis};
        case ' ': return Event{Action::pause};
        case '.': return Event{Action::single_step};
        case '+':
        case '=': return Event{Action::speed, 1};
        case '-': return Event{Action::speed, -1};
        case '0': return Event{Action::full_speed};
        default: return {};
    }
}

std::optional<Event> event_of_key(int key) {
    switch (key) {
        case GLFW_KEY_ESCAPE: return Event{Action::quit};
        case GLFW_KEY_UP: return Event{Action::slice, 1};
        case GLFW_KEY_DOWN: return Event{Action::slice, -1};
        case GLFW_KEY_PAGE_UP: return Event{Action::slice, 10};
        case GLFW_KEY_PAGE_DOWN: return Event{Action::slice, -10};
        default: return {};
    }
}

Size within_desktop(Size size) {
    GLFWmonitor* const monitor = glfwGetPrimaryMonitor();
    if (monitor == nullptr) return size;
    int width = 0;
    int height = 0;
    float scale = 1;
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
    glfwGetMonitorContentScale(monitor, &scale, nullptr);
    if (width <= 0 || height <= 0 || scale <= 0) return size;
    const double room =
        std::min(static_cast<double>(width) / size.width, static_cast<double>(height) / size.height);
    const double factor = std::min(room / scale, 1.0);
    const auto reduced = [&](uint32_t side) { return std::max(static_cast<uint32_t>(side * factor), 1U); };
    return {reduced(size.width), reduced(size.height)};
}

class GlfwScreen final : public Screen {
public:
    GlfwScreen(const std::string& title, Size wanted, uint32_t longest_side) {
        glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
        glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
        glfwWindowHintString(GLFW_X11_CLASS_NAME, "widegrid");
        glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "widegrid");
        glfwWindowHintString(GLFW_WAYLAND_APP_ID, "widegrid");
        const Size first = within_desktop(wanted);
        window_ = glfwCreateWindow(static_cast<int>(first.width), static_cast<int>(first.height),
                                   title.c_str(), nullptr, nullptr);
        if (window_ == nullptr) refuse(with_detail("the display refused it"));
        const auto most = static_cast<int>(longest_side);
        glfwSetWindowSizeLimits(window_, GLFW_DONT_CARE, GLFW_DONT_CARE, most, most);
        listen();
    }

    std::vector<Event> wait(std::optional<double> seconds) override {
        if (!events_.empty() || (seconds && *seconds <= 0)) {
            glfwPollEvents();
        } else if (seconds) {
            glfwWaitEventsTimeout(*seconds);
        } else {
            glfwWaitEvents();
        }
        return std::exchange(events_, {});
    }

    void set_title(const std::string& title) override {
        // Setting it causes an event, which would end every wait.
        if (title != glfwGetWindowTitle(window_)) glfwSetWindowTitle(window_, title.c_str());
    }

    [[nodiscard]] Size size() const override { return minimised_ ? Size{} : size_; }

    [[nodiscard]] std::optional<Point> cursor() const override {
        return hovered_ ? std::optional(cursor_) : std::nullopt;
    }

    [[nodiscard]] gpu::NativeWindow native() const override {
        if (glfwGetPlatform() == GLFW_PLATFORM_WAYLAND)
            return gpu::WaylandWindow{glfwGetWaylandDisplay(), glfwGetWaylandWindow(window_)};
        return gpu::X11Window{glfwGetX11Display(), glfwGetX11Window(window_)};
    }

private:
    static GlfwScreen& of(GLFWwindow* window) {
        return *static_cast<GlfwScreen*>(glfwGetWindowUserPointer(window));
    }

    void add(const std::optional<Event>& event) {
        if (event) events_.push_back(*event);
    }

    void measure() {
        int width = 0;
        int height = 0;
        int units = 0;
        glfwGetFramebufferSize(window_, &width, &height);
        glfwGetWindowSize(window_, &units, nullptr);
        size_ = {static_cast<uint32_t>(width), static_cast<uint32_t>(height)};
        if (units > 0) pixels_per_unit_ = static_cast<double>(width) / units;
        add(Event{Action::redraw});
    }

    void move(double x, double y) {
        const Point before = std::exchange(cursor_, {x * pixels_per_unit_, y * pixels_per_unit_});
        if (glfwGetMouseButton(window_, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS)
            add(Event{.action = Action::pan, .point = {cursor_.x - before.x, cursor_.y - before.y}});
    }

    void enter(bool inside) {
        hovered_ = inside;
        if (!inside || glfwGetMouseButton(window_, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS) return;
        Point at;
        glfwGetCursorPos(window_, &at.x, &at.y);
        move(at.x, at.y);
    }

    void listen() {
        glfwSetWindowUserPointer(window_, this);
        glfwSetWindowCloseCallback(window_, [](GLFWwindow* w) { of(w).add(Event{Action::quit}); });
        glfwSetWindowRefreshCallback(window_, [](GLFWwindow* w) { of(w).add(Event{Action::redraw}); });
        glfwSetFramebufferSizeCallback(window_, [](GLFWwindow* w, int, int) { of(w).measure(); });
        glfwSetWindowIconifyCallback(window_, [](GLFWwindow* w, int minimised) {
            of(w).minimised_ = minimised == GLFW_TRUE;
            of(w).add(Event{Action::redraw});
        });
        glfwSetCursorEnterCallback(window_,
                                   [](GLFWwindow* w, int inside) { of(w).enter(inside == GLFW_TRUE); });
        glfwSetCursorPosCallback(window_, [](GLFWwindow* w, double x, double y) { of(w).move(x, y); });
        glfwSetScrollCallback(window_, [](GLFWwindow* w, double, double notches) {
            of(w).add(Event{Action::zoom, notches, of(w).cursor_});
        });
        glfwSetCharCallback(window_,
                            [](GLFWwindow* w, unsigned typed) { of(w).add(event_of_character(typed)); });
        glfwSetKeyCallback(window_, [](GLFWwindow* w, int key, int, int action, int) {
            if (action != GLFW_RELEASE) of(w).add(event_of_key(key));
        });
        measure();
    }

    Library library_;  // Ending it destroys the window.
    GLFWwindow* window_ = nullptr;
    std::vector<Event> events_;
    Size size_;
    double pixels_per_unit_ = 1;
    Point cursor_;
    bool hovered_ = false;
    bool minimised_ = false;
};

}  // namespace

std::unique_ptr<Screen> open_screen(const std::string& title, Size size, uint32_t longest_side) {
    return std::make_unique<GlfwScreen>(title, size, longest_side);
}

}  // namespace widegrid::window
