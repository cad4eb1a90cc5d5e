#include "runtime/compile_error.hpp"

#include <fmt/format.h>

namespace widegrid::runtime {

void throw_compile_error(const lang::Module& module, const codegen::Shader& shader,
                         const gpu::ShaderError& error) {
    const gpu::ShaderMessage& message = error.message();
    for (size_t i = message.lines.size(); i-- > 0;) {
        const size_t line = message.lines[i] - 1;
        if (line < shader.origins.size() && shader.origins[line])
            throw KernelError({module.diagnose(shader.origins[line], message.cause)});
    }
    throw InternalError(fmt::format("a generated shader does not compile: {}", error.what()));
}

}  // namespace widegrid::runtime
