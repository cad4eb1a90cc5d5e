// The host's side of a transfer: between packed cells and a staging buffer, on several threads.
#pragma once

#include <cstddef>

#include "runtime/transfer.hpp"
#include "runtime/workers.hpp"

namespace widegrid::runtime {

void stage(Workers& workers, const Transfer::Parcel& parcel, std::byte* staged);
void unstage(Workers& workers, const Transfer::Parcel& parcel, const std::byte* staged);

/// Copies a box of an array that is in `store` to or from `cells`. Up is into the store.
void copy_box(Workers& workers, Transfer::Direction direction, Store& store, const Shape& shape,
              int64_t cell_bytes, const Box& box, std::byte* cells);

void copy_store(Workers& workers, Store& from, Store& to, uint64_t bytes);

}  // namespace widegrid::runtime
