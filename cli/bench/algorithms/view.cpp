#include "widegrid/view.hpp"

#include "algorithm.hpp"

namespace bench {
namespace {

auto frame(const widegrid::Style& style, double zoom = 1) {
    return [=](Inputs in) { return widegrid::render({in[0], style}, {1920, 1080, {.zoom = zoom}}); };
}

}  // namespace

std::vector<Algorithm> view_algorithms() {
    const Shapes vast{{32768, 32768}, {2048, 2048}};
    const widegrid::Style fixed{.range = {{0, 1}}};
    return {
        {"frame", vast, {noise()}, frame({})},
        {"frame-fixed", vast, {noise()}, frame(fixed)},
        {"frame-close", vast, {noise()}, frame(fixed, 100)},
        {"frame-small", {{2003, 3001}, {503, 701}}, {noise()}, frame({})},
        {"frame-u8", vast, {noise(Scalar::u8, 256)}, frame({})},
        {"frame-colour", {{16384, 16384, 3}, {1024, 1024, 3}}, {noise(Scalar::u8, 256)}, frame({})},
        {"frame-bits",
         {{131072, 4096}, {4096, 128}},
         {noise(Scalar::u32, 4e9)},
         frame({.show = widegrid::Show::bits})},
        {"frame-graph", line, {noise()}, frame({})},
    };
}

}  // namespace bench
