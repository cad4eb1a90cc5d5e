// Devices for tests: silent, with no cache on disk, and with their shaders saved for Tint.
#pragma once

#include <string>

#include "support/random.hpp"
#include "widegrid/device.hpp"

namespace widegrid::test {

/// A device of its own. Each shader is written to the folder $WIDEGRID_TEST_SHADERS, if that is set.
Device fresh_device(DeviceOptions options = {});

/// One device for all tests that ask for the same limits, since a device is slow to make.
Device shared_device(const DeviceOptions& options = {});

/// Limits under which a page holds at most `binding` bytes.
DeviceOptions paged(uint64_t binding = 4096, LimitSet limits = LimitSet::native);

enum class Squeeze : uint8_t {
    none,   ///< Any of the limit sets.
    pages,  ///< Mostly small bindings and buffers.
    all,    ///< Few bindings, dynamic offsets, workgroups and invocations too.
};

DeviceOptions random_limits(Random& random, Squeeze squeeze);

/// As on the command line: "--limits default --limit maxBufferSize=4096".
std::string describe(const DeviceOptions& options);

}  // namespace widegrid::test
