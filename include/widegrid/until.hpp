// Stopping a solver on its residual.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace widegrid {

/// A condition on an accum of one cell. No condition holds for NaN.
struct Until {
    enum class Comparison : uint8_t { at_most, below, at_least, above, equal, unequal };

    std::string accum;
    Comparison comparison = Comparison::below;
    double threshold = 0;

    /// Reads "res<1e-6". The signs are <, <=, >, >=, == and !=.
    static Until parse(std::string_view text);
    [[nodiscard]] bool holds(double value) const;
};

}  // namespace widegrid
