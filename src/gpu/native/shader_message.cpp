// wgpu-native reports a shader's errors only as text meant for a terminal.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "gpu/driver.hpp"

#include "layout/text.hpp"

namespace widegrid::gpu {
namespace {

// With `open` " [" and `close` "]", "Expression [6] is invalid" becomes "Expression is invalid".
void erase_handles(std::string& text, std::string_view open, std::string_view close) {
    for (size_t at = text.find(open); at != std::string::npos; at = text.find(open, at)) {
        const size_t end = std::min(text.find_first_not_of("0123456789", at + open.size()), text.size());
        if (end > at + open.size() && text.compare(end, close.size(), close) == 0) {
            text.erase(at, end + close.size() - at);
        } else {
            ++at;
        }
    }
}

// Drops the compiler's numbering, and writes the common types as WGSL does.
std::string readable(std::string_view sentence) {
    using Spelling = std::pair<std::string_view, std::string_view>;
    constexpr std::array<Spelling, 4> scalars{{{"Float, width: 4", "f32"},
                                               {"Sint, width: 4", "i32"},
                                               {"Uint, width: 4", "u32"},
                                               {"Bool, width: 1", "bool"}}};
    constexpr std::array<Spelling, 3> vectors{{{"Bi", "vec2"}, {"Tri", "vec3"}, {"Quad", "vec4"}}};
    std::string text(sentence);
    erase_handles(text, " Some([", "])");
    erase_handles(text, " [", "]");
    for (const auto& [kind, scalar] : scalars) {
        replace_all(text, fmt::format("Scalar {{ kind: {} }}", kind), scalar);
        replace_all(text, fmt::format("Scalar({})", scalar), scalar);
        for (const auto& [size, vector] : vectors) {
            replace_all(text, fmt::format("Vector {{ size: {}, scalar: {} }}", size, scalar),
                        fmt::format("{}<{}>", vector, scalar));
        }
    }
    return text;
}

// What is underlined, in characters other than blanks, since the quotation is indented anew.
struct Underline {
    uint32_t line = 0;
    uint32_t from_end = 0;  // From its start to the end of the line.
    uint32_t length = 0;
};

constexpr std::string_view gutter = " │";

bool starts_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80;
}

bool is_visible(char byte) {
    return starts_character(byte) && static_cast<unsigned char>(byte) > ' ';
}

// Both rows start at their gutter. Marks that follow a rule belong to a part that spans several lines.
std::optional<Underline> read_underline(uint32_t line, std::string_view quoted, std::string_view marks) {
    const size_t first = marks.find(" ^");
    if (first == std::string_view::npos) return std::nullopt;
    const auto begin =
        static_cast<size_t>(std::ranges::count_if(marks.substr(0, first + 1), starts_character));
    const size_t end = begin + std::min(marks.find_first_not_of('^', first + 1), marks.size()) - (first + 1);
    Underline underline{line};
    size_t column = 0;
    for (const char byte : quoted) {
        if (is_visible(byte) && column >= begin) {
            ++underline.from_end;
            if (column < end) ++underline.length;
        }
        if (starts_character(byte)) ++column;
    }
    return underline;
}

std::string_view faulty_part(std::string_view wgsl, uint32_t first_line,
                             const std::optional<Underline>& fault) {
    for (uint32_t line = fault ? fault->line : first_line; line > 1; --line)
        wgsl.remove_prefix(std::min(wgsl.find('\n'), wgsl.size() - 1) + 1);
    const std::string_view line = wgsl.substr(0, wgsl.find('\n'));
    if (!fault) return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
    const auto position = [&](uint32_t from_end) {
        size_t at = line.size();
        for (; at > 0 && from_end > 0; --at) from_end -= is_visible(line[at - 1]) ? 1 : 0;
        return at;
    };
    const size_t begin = position(fault->from_end);
    const std::string_view part = line.substr(begin, position(fault->from_end - fault->length) - begin);
    return part.substr(0, part.find_last_not_of(" \t\r") + 1);
}

}  // namespace

ShaderMessage Driver::explain(WGPUShaderModule /*module*/, std::string_view wgsl, std::string_view text) {
    ShaderMessage message;
    std::optional<Underline> fault;
    bool parsing = false;
    std::string_view quoted;
    while (!text.empty()) {
        std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
        uint32_t number = 0;
        const char* rest = std::from_chars(line.data(), line.data() + line.size(), number).ptr;
        if (number > 0 && line.substr(rest - line.data()).starts_with(gutter)) {
            message.lines.push_back(number);
            quoted = line.substr(rest - line.data() + 1);
        } else if (line.starts_with(gutter.substr(1)) && !quoted.empty()) {
            // Enclosing functions and earlier declarations come first, and the fault itself last.
            const auto underline = read_underline(message.lines.back(), std::exchange(quoted, {}), line);
            if (underline) fault = underline;
        } else if (const size_t error = line.find("error: ");
                   line.starts_with("Shader") && error != std::string_view::npos) {
            parsing = line.find("parsing") < error;
            message.cause = readable(line.substr(error + 7));
        } else if (line.starts_with("= ") && !parsing) {
            message.cause = readable(line.substr(2));
        }
    }
    if (!message.lines.empty()) {
        const std::string_view part = faulty_part(wgsl, message.lines.front(), fault);
        const auto begin = static_cast<size_t>(part.data() - wgsl.data());
        message.part = {begin, begin + part.size()};
    }
    return message;
}

}  // namespace widegrid::gpu
