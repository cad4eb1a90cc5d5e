#include "view/words.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "view/subject.hpp"

namespace widegrid::view {

Words joined(std::initializer_list<Words> parts) {
    Words words;
    for (const Words& part : parts) words.insert(words.end(), part.begin(), part.end());
    return words;
}

Words xy(const Extent& at) {
    return {at[x_axis], at[y_axis]};
}

int64_t float_word(double value) {
    constexpr double most = std::numeric_limits<float>::max();
    return std::bit_cast<uint32_t>(static_cast<float>(std::clamp(value, -most, most)));
}

ops::Block upload(runtime::Context& context, std::span<const uint32_t> words) {
    ops::Block block = ops::Block::make(context, Scalar::u32, std::ssize(words));
    ops::upload(context, block, std::as_bytes(words));
    return block;
}

}  // namespace widegrid::view
