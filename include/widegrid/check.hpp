// Checking plain WGSL compute shaders. Kernel files are checked by Kernel.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "widegrid/device.hpp"
#include "widegrid/diagnostic.hpp"

namespace widegrid {

/// Whether the text has a compute entry point and no @kernel function.
bool is_plain_shader(std::string_view source);

/// The errors that keep a shader from compiling on this device, and warnings for the optional features that
/// it needs. Notes follow what they explain. `name` is for messages.
std::vector<Diagnostic> check_shader(const Device& device, std::string_view source, std::string name);

}  // namespace widegrid
