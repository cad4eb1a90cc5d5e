#include "codegen/leaf.hpp"

#include <fmt/format.h>

namespace widegrid::codegen {

std::string_view carrier(Scalar scalar) {
    if (size_of(scalar) == 8) return "vec2<u32>";
    return scalar == Scalar::boolean ? "u32" : to_string(seen_as(scalar));
}

std::string decode(Scalar scalar, const std::function<std::string(uint32_t)>& word) {
    const std::string low = word(0);
    if (size_of(scalar) == 8) return fmt::format("vec2({}, {})", low, word(1));
    if (size_of(scalar) < 4) return fmt::format("wg_decode_{}({})", to_string(scalar), low);
    return scalar == Scalar::u32 ? low : fmt::format("bitcast<{}>({})", to_string(scalar), low);
}

std::string encode(Scalar scalar, const std::string& value, uint32_t part) {
    if (size_of(scalar) == 8) return fmt::format("{}[{}]", value, part);
    if (size_of(scalar) < 4) return fmt::format("wg_encode_{}({})", to_string(scalar), value);
    return scalar == Scalar::u32 ? value : fmt::format("bitcast<u32>({})", value);
}

std::string as_stored(Scalar scalar, const std::string& value) {
    if (size_of(scalar) >= 4 || scalar == Scalar::boolean) return value;
    if (scalar == Scalar::f16) return fmt::format("wg_round_f16({})", value);
    return decode(scalar, [&](uint32_t) { return encode(scalar, value); });
}

std::string frame_value(const Use& use, uint32_t leaf) {
    const uint32_t first = use.word_of(leaf);
    return decode(use.type.leaves()[leaf].scalar, [&](uint32_t part) {
        return fmt::format("wg_frame.values[{}][{}]", (first + part) / 4, (first + part) % 4);
    });
}

}  // namespace widegrid::codegen
