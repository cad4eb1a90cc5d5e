#include "widegrid/window.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/context.hpp"
#include "view/subject.hpp"
#include "widegrid/webgpu.hpp"
#include "window/native/player.hpp"
#include "window/native/screen.hpp"

namespace widegrid {
namespace window {
namespace {

constexpr double zoom_per_notch = 1.25;
constexpr double most_notches = 100;
constexpr double retry_seconds = 0.02;

/// A picture, and what the user has chosen to see of it.
class Scene {
public:
    Scene(Picture picture, const WindowOptions& options)
        : restyle_(options.restyle), given_(picture), shown_(std::move(picture)) {
        replace(given_);
        view_ = fitted(shown_, options.view);
    }

    [[nodiscard]] Size size() const { return {view_.width.value_or(0), view_.height.value_or(0)}; }
    void resize(Size size) { view_ = {size.width, size.height, view_.viewport}; }

    void replace(const Picture& picture) {
        given_ = picture;
        if (restyle_) restyle_(given_.style);
        cut();
    }

    /// Returns whether it must be drawn again.
    bool handle(const Event& event) {
        const auto [x, y] = event.point;
        switch (event.action) {
            case Action::redraw: return true;
            case Action::pan: view_.viewport = panned(shown_, view_, x, y); return true;
            case Action::zoom: {
                const double factor =
                    std::pow(zoom_per_notch, std::clamp(event.amount, -most_notches, most_notches));
                view_.viewport = zoomed(shown_, view_, factor, x, y);
                return true;
            }
            case Action::refit: view_.viewport = {}; return true;
            case Action::slice:
            case Action::next_axis: return move_slice(event);
            default: return false;
        }
    }

    void draw_on(const gpu::Target& target) {
        // Held, so that panning and zooming do not search for it again.
        if (!shown_.style.range) shown_.style.range = range_of(shown_);
        draw(shown_, {target.view, target.format, target.width, target.height}, view_.viewport);
    }

    /// " | slice 4 of 9 on axis 0 | [4, 12, 34] = 0.25", or as much of that as applies.
    [[nodiscard]] std::string status(const std::optional<Point>& cursor) const {
        std::string text;
        if (const view::Subject subject(shown_); subject.axes == 3) {
            const uint32_t axis = shown_.style.slice_axis;
            text =
                fmt::format(" | slice {} of {} on axis {}", subject.slice, shown_.array.shape()[axis], axis);
        }
        if (const auto cell = cursor ? probe(shown_, view_, cursor->x, cursor->y) : std::nullopt)
            text += fmt::format(" | {} = {}", cell->index, cell->value);
        return text;
    }

private:
    struct Slice {
        uint32_t axis;
        std::optional<uint64_t> index;
    };

    void cut() {
        shown_ = given_;
        if (!slice_) return;
        shown_.style.slice_axis = slice_->axis;
        shown_.style.slice = slice_->index;
    }

    bool move_slice(const Event& event) {
        const view::Subject subject(shown_);
        if (subject.axes != 3) return false;
        const uint32_t axis = shown_.style.slice_axis;
        if (event.action == Action::next_axis) {
            slice_ = {(axis + 1) % (subject.show == Show::bits ? 2 : 3)};
            view_.viewport = {};
        } else {
            const auto last = static_cast<int64_t>(shown_.array.shape()[axis]) - 1;
            const int64_t wanted = static_cast<int64_t>(subject.slice) + static_cast<int64_t>(event.amount);
            slice_ = {axis, std::clamp<int64_t>(wanted, 0, last)};
        }
        cut();
        return true;
    }

    std::function<void(Style&)> restyle_;
    Picture given_;
    Picture shown_;
    std::optional<Slice> slice_;
    ViewOptions view_;
};

void run(const Picture& first, Simulation* simulation, const WindowOptions& options) {
    const Device device = first.array.device();
    runtime::Context& context = device.context();
    Scene scene(first, options);
    std::optional<Player> player;
    if (simulation != nullptr) player.emplace(*simulation, device, options);

    const auto longest =
        static_cast<uint32_t>(std::min<uint64_t>(device.limits().max_texture_dimension_2d, max_picture_side));
    const std::unique_ptr<Screen> screen = open_screen(options.title, scene.size(), longest);
    // Other threads may use the device while the window waits, so its turn is taken only around the surface.
    const auto close = [&](gpu::Surface* closed) {
        const std::scoped_lock turn(context.mutex);
        std::default_delete<gpu::Surface>()(closed);
    };
    const std::unique_ptr<gpu::Surface, decltype(close)> surface(
        new gpu::Surface(context.device, context.queue, context.options.adapter, screen->native()), close);

    bool stale = false;
    double drawing_seconds = 0;
    for (std::optional<double> idle = 0;;) {
        const std::vector<Event> events = screen->wait(idle);
        const Size size{std::min(screen->size().width, longest), std::min(screen->size().height, longest)};
        const bool visible = size.width > 0 && size.height > 0;
        if (visible) scene.resize(size);
        for (const Event& event : events) {
            if (event.action == Action::quit) return;
            if (player) player->handle(event);
            stale = scene.handle(event) || stale;
        }
        const bool stepped = player && player->advance(drawing_seconds);
        const double start = now();
        if (stepped) scene.replace(simulation->picture());
        stale = stale || stepped;
        if (stale && visible) {
            const std::scoped_lock turn(context.mutex);
            stale = !surface->present(size.width, size.height,
                                      [&](const gpu::Target& target) { scene.draw_on(target); });
            device.sync();
            drawing_seconds = now() - start;
        }
        screen->set_title(options.title + (player ? " | " + player->status() : "") +
                          scene.status(screen->cursor()));
        idle = player ? player->idle_seconds() : std::nullopt;
        if (stale && visible) idle = std::min(idle.value_or(retry_seconds), retry_seconds);
    }
}

}  // namespace
}  // namespace window

void show(const Picture& picture, const WindowOptions& options) {
    window::run(picture, nullptr, options);
}

void show(Simulation& simulation, const WindowOptions& options) {
    window::run(simulation.picture(), &simulation, options);
}

}  // namespace widegrid
