// How a workgroup's lanes share boxes of cells: see view_crew.wgsl.
#pragma once

#include <cstdint>

#include "ops/shader.hpp"
#include "view/words.hpp"

namespace widegrid::view {

struct Crew {
    /// For boxes of about this size.
    Crew(int64_t rows, int64_t columns, int64_t lanes);

    [[nodiscard]] int64_t size() const { return across * down; }
    [[nodiscard]] Words words() const;

    int64_t across = 1;
    int64_t down = 1;
    bool tall = false;
};

/// Adds view_crew.wgsl.
void add_crews(ops::Shader& shader, int64_t lanes);

}  // namespace widegrid::view
