// What the benchmark measures.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "widegrid/shape.hpp"

namespace bench {

/// An f32 array that starts as uniform noise below `scale`.
struct Field {
    std::string name;
    float scale = 1;
};

struct Size {
    widegrid::Shape shape;
    uint64_t steps = 1;  ///< In one call.
    uint64_t calls = 1;  ///< In one timed run.
};

enum class Action : uint8_t { kernel, clone, upload, download };

struct Case {
    std::string_view group;
    std::string_view name;
    Action action = Action::kernel;
    std::string_view work;      ///< Names the computation, for those who repeat it.
    std::string_view source;    ///< Its last function stores the last field.
    std::vector<Field> fields;  ///< The kernel's arrays.
    uint64_t cell_bytes = 8;    ///< Read and written per cell by one unfused step.
    Size full;
    Size small;
    bool default_limits = false;
};

std::span<const Case> cases();

}  // namespace bench
