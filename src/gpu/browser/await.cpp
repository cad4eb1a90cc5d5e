#include "gpu/browser/await.hpp"

#include <emscripten/em_js.h>

// clang-format off
EM_JS_DEPS(widegrid, "$Emval,$WebGPU");
EM_ASYNC_JS(emscripten::EM_VAL, widegrid_await, (emscripten::EM_VAL promise), {
    try {
        return Emval.toHandle({value: await Emval.toValue(promise)});
    } catch (error) {
        return Emval.toHandle({rejection: String(error?.message ?? error)});
    }
});
// clang-format on

namespace widegrid::gpu {

Settled await(const emscripten::val& promise) {
    const auto outcome = emscripten::val::take_ownership(widegrid_await(promise.as_handle()));
    if (const emscripten::val why = outcome["rejection"]; why.isString())
        return {.rejection = why.as<std::string>()};
    return {.value = outcome["value"]};
}

}  // namespace widegrid::gpu
