// How an array is cut into pages.
#pragma once

#include <cstdint>
#include <string>

#include "widegrid/limits.hpp"
#include "widegrid/shape.hpp"
#include "widegrid/type.hpp"

namespace widegrid {

enum class Storage : uint8_t { automatic, buffer, texture };

/// Where an array's cells are between calls.
enum class Residence : uint8_t { device, host, disk };

struct Plan {
    Shape shape;
    Type type;
    Residence residence = Residence::device;  ///< Off the device, the rest says how it would be paged there.
    Storage storage = Storage::buffer;
    std::string format;  ///< The texel format, in textures.
    std::string reason;  ///< Why it has this storage.
    Shape page_shape;    ///< The cells of a full page. Past rank 3, the leading axes count as one.
    uint64_t pages = 0;
    uint64_t allocations = 0;   ///< Buffers or textures that hold the pages.
    uint64_t page_bytes = 0;    ///< With padding.
    uint64_t device_bytes = 0;  ///< With padding.
    std::string limit;          ///< The limit that sets the page size; empty when one page holds everything.
    uint64_t limit_value = 0;
};

/// The plan that a new array gets under `limits`. Needs no device.
Plan plan(const Shape& shape, const Type& type, const Limits& limits, Storage storage = Storage::automatic);

}  // namespace widegrid
