// The fluid's kernels, for one lattice and one precision.
#pragma once

#include <cstddef>
#include <string_view>

#include "widegrid/kernel.hpp"

namespace widegrid::sim {

struct Lattice {
    size_t rank = 2;
    Scalar precision = Scalar::f32;

    static Lattice of(const Array& populations) {
        return {populations.shape().size(), populations.type().scalar()};
    }

    [[nodiscard]] Type populations() const { return Type::array(precision, rank == 2 ? 9 : 19); }
    [[nodiscard]] Type velocity() const { return Type::array(Scalar::f32, rank); }

    /// fluid.wgsl itself.
    [[nodiscard]] Kernel step(const Device& device) const;
    /// Its declarations, followed by `source`.
    [[nodiscard]] Kernel with(const Device& device, std::string_view source) const;
};

}  // namespace widegrid::sim
