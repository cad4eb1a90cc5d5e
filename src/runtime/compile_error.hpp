#pragma once

#include "codegen/shader.hpp"
#include "gpu/errors.hpp"
#include "lang/module.hpp"

namespace widegrid::runtime {

/// Turns the WebGPU implementation's complaint about a generated shader into a KernelError at the user's
/// line. One that points at no line of the user's is an InternalError.
[[noreturn]] void throw_compile_error(const lang::Module& module, const codegen::Shader& shader,
                                      const gpu::ShaderError& error);

}  // namespace widegrid::runtime
