#include "runtime/compile_error.hpp"

#include <fmt/format.h>

#include "gpu/shader_message.hpp"

namespace widegrid::runtime {

void throw_compile_error(const lang::Module& module, const codegen::Shader& shader, std::string_view text) {
    const gpu::ShaderMessage message = gpu::parse_shader_message(text);
    // The implementation quotes the enclosing function first, and the fault itself last.
    for (size_t i = message.lines.size(); i-- > 0;) {
        const size_t line = message.lines[i] - 1;
        if (line < shader.origins.size() && shader.origins[line])
            throw KernelError({module.diagnose(shader.origins[line], message.cause)});
    }
    throw InternalError(fmt::format("a generated shader does not compile: {}", text));
}

}  // namespace widegrid::runtime
