#include "widegrid/sort.hpp"

#include "algorithm.hpp"

namespace bench {

std::vector<Algorithm> sort_algorithms() {
    const auto keys = [](Inputs in) { return widegrid::sort(in[0]); };
    return {
        {"sort", line, {noise()}, keys},
        {"argsort", line, {noise()}, [](Inputs in) { return widegrid::argsort(in[0]); }},
        {"sort-pairs", line, {noise(), noise()}, [](Inputs in) { return sort_pairs(in[0], in[1]).values; }},
        {"sort-u8", line, {noise(Scalar::u8, 256)}, keys},
        {"sort-small", {{100003}, {10007}}, {noise()}, keys},
        {"sort-rows", square, {noise()}, keys},
        {"sort-short-rows", {{1 << 18, 1000}, {1 << 10, 1000}}, {noise()}, keys},
        {"sort-tiny-rows", {{1 << 25, 7}, {1 << 17, 7}}, {noise()}, keys},
        {"sort-columns", square, {noise()}, [](Inputs in) { return widegrid::sort(in[0], {.axis = 0}); }},
    };
}

}  // namespace bench
