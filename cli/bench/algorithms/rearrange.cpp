#include "widegrid/rearrange.hpp"

#include "algorithm.hpp"
#include "widegrid/generate.hpp"

namespace bench {
namespace {

using namespace widegrid;

std::function<Array(Inputs)> transposing(const std::vector<int64_t>& axes = {}) {
    return [axes](Inputs in) { return transpose(in[0], axes); };
}

std::function<Array(Inputs)> slicing(std::string_view text) {
    return [slices = parse_slices(text)](Inputs in) { return slice(in[0], slices); };
}

std::function<Array(Inputs)> taking(std::optional<int64_t> axis = {}) {
    return [axis](Inputs in) { return take(in[0], in[1], axis); };
}

// These use their input only for its device, shape and type.
Array filling(Inputs in) {
    return full(in[0].device(), in[0].shape(), in[0].type(), 7);
}

std::function<Array(Inputs)> drawing(const Distribution& distribution) {
    return [distribution](Inputs in) {
        return random(in[0].device(), in[0].shape(), in[0].type().scalar(), distribution);
    };
}

Array scattering(Inputs in) {
    Array target = filling(in);
    scatter(target, in[1], in[0]);
    return target;
}

}  // namespace

std::vector<Algorithm> rearrange_algorithms() {
    const Shapes prime{{16381, 16411}, {1021, 1031}};
    const Shapes tall{{89478485, 3}, {349525, 3}};
    const Shapes wide{{3, 89478485}, {3, 349525}};
    const Shapes image{{8192, 8192, 3}, {512, 512, 3}};
    const Input bytes = noise(Scalar::u8, 256);
    const Input anywhere = noise(Scalar::u32, 0);
    const Input lines{Scalar::u32, 16384, Shapes{{16384}, {16384}}};
    const Input palette{Scalar::f32, 1, Shapes{{256}, {256}}};
    return {
        {"transpose", square, {noise()}, transposing()},
        {"transpose-u8", square, {bytes}, transposing()},
        {"transpose-f64", square, {noise(Scalar::f64)}, transposing()},
        {"transpose-prime", prime, {noise()}, transposing()},
        {"transpose-prime-u8", prime, {bytes}, transposing()},
        {"transpose-210", cube, {noise()}, transposing()},
        {"transpose-021", cube, {noise()}, transposing({0, 2, 1})},
        {"transpose-102", cube, {noise()}, transposing({1, 0, 2})},
        {"transpose-tall", tall, {noise()}, transposing()},
        {"transpose-wide", wide, {noise()}, transposing()},
        {"transpose-rgb", image, {bytes}, transposing({1, 0, 2})},
        {"slice-inner", square, {noise()}, slicing("1:-1, 1:-1")},
        {"slice-flip", square, {noise()}, slicing("::-1, ::-1")},
        {"slice-steps", square, {noise()}, slicing("::2, ::2")},
        {"slice-u8", square, {bytes}, slicing("1:, 1:")},
        {"take", line, {noise(), anywhere}, taking()},
        {"take-palette", line, {palette, bytes}, taking()},
        {"take-rows", {square.full, {16384, 64}}, {noise(), lines}, taking(0)},
        {"take-columns", {square.full, {64, 16384}}, {noise(), lines}, taking(1)},
        {"put", line, {noise(), anywhere}, scattering},
        {"fill", line, {noise()}, filling},
        {"fill-prime-u8", prime, {bytes}, filling},
        {"random", line, {noise()}, drawing(Uniform{})},
        {"random-normal", line, {noise()}, drawing(Normal{})},
        {"random-normal-f64", line, {noise(Scalar::f64)}, drawing(Normal{})},
        {"random-integers", line, {anywhere}, drawing(Integers{0, 1000})},
    };
}

}  // namespace bench
