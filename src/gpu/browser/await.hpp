// The one way in which a program in a browser waits. The page runs meanwhile.
#pragma once

#include <emscripten/val.h>

#include <optional>
#include <string>

namespace widegrid::gpu {

struct Settled {
    emscripten::val value;
    std::optional<std::string> rejection;  ///< The error's message.
};

Settled await(const emscripten::val& promise);

}  // namespace widegrid::gpu
