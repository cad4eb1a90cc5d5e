#include "gpu/shader_message.hpp"

#include <algorithm>
#include <charconv>

namespace widegrid::gpu {
namespace {

// "Expression [6] is invalid" becomes "Expression is invalid".
std::string without_handles(std::string_view text) {
    std::string result(text);
    for (size_t open = result.find(" ["); open != std::string::npos; open = result.find(" [", open)) {
        const size_t close = result.find_first_not_of("0123456789", open + 2);
        if (close != std::string::npos && close > open + 2 && result[close] == ']') {
            result.erase(open, close + 1 - open);
        } else {
            ++open;
        }
    }
    return result;
}

}  // namespace

ShaderMessage parse_shader_message(std::string_view text) {
    ShaderMessage message;
    bool parsing = false;
    while (!text.empty()) {
        std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
        uint32_t number = 0;
        const char* rest = std::from_chars(line.data(), line.data() + line.size(), number).ptr;
        if (number > 0 && line.substr(rest - line.data()).starts_with(" │")) {
            message.lines.push_back(number);
        } else if (const size_t error = line.find("error: ");
                   line.starts_with("Shader") && error != std::string_view::npos) {
            parsing = line.find("parsing") < error;
            message.cause = without_handles(line.substr(error + 7));
        } else if (line.starts_with("= ") && !parsing) {
            message.cause = without_handles(line.substr(2));
        }
    }
    return message;
}

}  // namespace widegrid::gpu
