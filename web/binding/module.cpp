// The engine's one export.
#include <emscripten/bind.h>

#include <algorithm>
#include <new>

#include "commands.hpp"

namespace widegrid::web {
namespace {

const Command& find_command(const std::string& name) {
    for (const Commands commands :
         {kernel_commands(), array_commands(), device_commands(), interop_commands(), file_commands(),
          algorithm_commands(), rearrange_commands(), filter_commands(), simulation_commands(),
          view_commands()}) {
        const auto found = std::ranges::find(commands, name, &Command::name);
        if (found != commands.end()) return *found;
    }
    throw InternalError("there is no command " + name);
}

// Gives {result} or {error}: no exception crosses into JavaScript.
val call(const std::string& name, const val& arguments) {
    const auto failure = [](const char* kind, const char* message, const val& diagnostics = {}) {
        return object(
            {{"error", object({{"name", kind}, {"message", message}, {"diagnostics", diagnostics}})}});
    };
    try {
        return object({{"result", find_command(name).run(Js(arguments, name))}});
    } catch (const KernelError& error) {
        return failure("KernelError", error.what(), to_js(error.diagnostics()));
    } catch (const InputError& error) {
        return failure("InputError", error.what());
    } catch (const IoError& error) {
        return failure("IoError", error.what());
    } catch (const OutOfMemory& error) {
        return failure("OutOfMemoryError", error.what());
    } catch (const DeviceLost& error) {
        return failure("DeviceLostError", error.what());
    } catch (const DeviceError& error) {
        return failure("DeviceError", error.what());
    } catch (const std::bad_alloc&) {
        return failure("OutOfMemoryError", "out of memory: the WebAssembly heap cannot grow");
    } catch (const std::exception& error) {
        return failure("InternalError", error.what());
    }
}

}  // namespace

EMSCRIPTEN_BINDINGS(widegrid) {
#ifdef __wasm_exception_handling__
    emscripten::function("call", &call, emscripten::async());
#else
    emscripten::function("call", &call);  // Asyncify returns a promise by itself, if the call waits.
#endif
}

}  // namespace widegrid::web
