// Devices for tests: silent, with no cache on disk, and with their shaders saved for Tint.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <string>

#include "support/random.hpp"
#include "widegrid/device.hpp"

namespace widegrid::test {

/// With these options each shader is written to the folder $WIDEGRID_TEST_SHADERS, if that is set.
DeviceOptions for_tests(DeviceOptions options);

/// A device of its own.
Device fresh_device(const DeviceOptions& options = {});

/// One device for all tests that ask for the same limits, since a device is slow to make.
Device shared_device(const DeviceOptions& options = {});

/// Limits under which a page holds at most `binding` bytes.
DeviceOptions paged(uint64_t binding = 4096, LimitSet limits = LimitSet::native);

enum class Squeeze : uint8_t {
    none,   ///< Any of the limit sets.
    pages,  ///< Mostly small bindings, buffers and textures.
    all,    ///< Few bindings, dynamic offsets, workgroups and invocations too.
};

/// Textures of at most `side` texels a side, as the device's storage.
DeviceOptions tiled(uint64_t side = 64, uint64_t layers = 1, LimitSet limits = LimitSet::native);

/// `options` with so many KiB of device memory. Arrays that do not fit go to `rest`: host or disk.
DeviceOptions budgeted(uint64_t kibibytes, Residence rest = Residence::host, DeviceOptions options = {});

std::string residence_name(const testing::TestParamInfo<Residence>& each);

/// Where the arrays of a test live.
enum class Storages : uint8_t {
    buffers,
    textures,  ///< By the device's option.
    mixed,     ///< Each array in a storage of its own.
};

inline constexpr std::array every_storage{Storages::buffers, Storages::textures, Storages::mixed};

/// Names the instances of a test over every_storage.
std::string storages_name(const testing::TestParamInfo<Storages>& each);
/// A test's count of draws, divided among the storages.
constexpr uint64_t share_of(uint64_t count) {
    return (count + every_storage.size() - 1) / every_storage.size();
}

/// A device, and the rule for the arrays on it.
struct Site {
    DeviceOptions options;
    Storages storages = Storages::buffers;

    /// What to ask for when making an array.
    Storage storage(Random& random) const;
};

Site random_site(Random& random, Squeeze squeeze, Storages storages);

/// As on the command line: "--limits default --limit maxBufferSize=4096".
std::string describe(const DeviceOptions& options);

}  // namespace widegrid::test
