#include "widegrid/window.hpp"

namespace widegrid {
namespace {

[[noreturn]] void refuse() {
    throw DeviceError("cannot open a window in a browser: draw into a canvas's texture with widegrid::draw");
}

}  // namespace

void show(const Picture& /*picture*/, const WindowOptions& /*options*/) {
    refuse();
}

void show(Simulation& /*simulation*/, const WindowOptions& /*options*/) {
    refuse();
}

}  // namespace widegrid
