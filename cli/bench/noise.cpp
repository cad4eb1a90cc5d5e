#include "noise.hpp"

#include <fmt/format.h>

#include "hash.wgsl.hpp"
#include "integers.wgsl.hpp"
#include "layout/cast.hpp"
#include "mask.wgsl.hpp"
#include "noise.wgsl.hpp"
#include "widegrid/kernel.hpp"

namespace bench {
namespace {

using namespace widegrid;

std::string_view kernel_for(Scalar type) {
    if (type == Scalar::boolean) return wgsl::mask;
    return is_integer(type) ? wgsl::integers : wgsl::noise;
}

}  // namespace

void fill_noise(const Array& array, uint64_t seed, double scale) {
    const Scalar type = array.type().scalar();
    const std::string source = fmt::format("alias Cell = {};\nalias Seen = {};\n{}{}", to_string(type),
                                           to_string(seen_as(type)), wgsl::hash, kernel_for(type));
    Kernel(array.device(), source, "noise.wgsl")({{"cell", array}, {"seed", seed}, {"scale", scale}},
                                                 {.tuning = Tuning::never});
}

}  // namespace bench
