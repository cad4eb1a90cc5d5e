// wgpu-native reports a shader's errors only as text meant for a terminal.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace widegrid::gpu {

struct ShaderMessage {
    std::string cause;            ///< The most specific sentence, without the compiler's internal numbering.
    std::vector<uint32_t> lines;  ///< Those that it quotes, counted from 1.
};

ShaderMessage parse_shader_message(std::string_view text);

}  // namespace widegrid::gpu
