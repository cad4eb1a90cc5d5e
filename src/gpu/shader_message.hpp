// wgpu-native reports a shader's errors only as text meant for a terminal.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace widegrid::gpu {

struct ShaderMessage {
    std::string cause;            ///< The most specific sentence, without the compiler's internal numbering.
    std::vector<uint32_t> lines;  ///< Those that it quotes, counted from 1.

    /// What is underlined, in characters other than blanks, since the quotation is indented anew.
    struct Underline {
        uint32_t line = 0;
        uint32_t from_end = 0;  ///< From its start to the end of the line.
        uint32_t length = 0;
    };
    std::optional<Underline> fault;
};

ShaderMessage parse_shader_message(std::string_view text);

/// The part of the shader's text that the message is about, if it names one.
std::optional<std::string_view> faulty_part(const ShaderMessage& message, std::string_view wgsl);

}  // namespace widegrid::gpu
