// What the runtime asks of the machine. The folders `native` and `browser` each define this once.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include "runtime/store.hpp"

namespace widegrid::runtime {

/// The memory that this program may count on.
uint64_t host_bytes();

/// The most of it that arrays may take in the program's address space.
uint64_t addressable_bytes();

/// Zeros outside the address space: in a file in `folder` or, in a browser, in the page's memory.
std::shared_ptr<Store> scratch_store(const std::filesystem::path& folder, uint64_t bytes);

}  // namespace widegrid::runtime
