#include "support/devices.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <list>

namespace widegrid::test {
namespace {

constexpr const char* binding_size = "maxStorageBufferBindingSize";
constexpr const char* buffer_size = "maxBufferSize";
constexpr const char* bindings = "maxStorageBuffersPerShaderStage";
constexpr const char* dynamic_bindings = "maxDynamicStorageBuffersPerPipelineLayout";
constexpr const char* workgroups = "maxComputeWorkgroupsPerDimension";
constexpr const char* texture_side = "maxTextureDimension2D";
constexpr const char* texture_layers = "maxTextureArrayLayers";

void save_shader(std::string_view text) {
    const char* folder = std::getenv("WIDEGRID_TEST_SHADERS");
    if (folder == nullptr) return;
    std::filesystem::create_directories(folder);
    std::ofstream(fmt::format("{}/{:016x}.wgsl", folder, std::hash<std::string_view>{}(text))) << text;
}

DeviceOptions buffer_limits(Random& random, Squeeze squeeze) {
    if (squeeze == Squeeze::none || (squeeze == Squeeze::pages && random.percent(25))) {
        return {.limits =
                    random.pick({LimitSet::native, LimitSet::native, LimitSet::defaults, LimitSet::compat})};
    }
    if (squeeze == Squeeze::pages) {
        return random.pick<DeviceOptions>({
            paged(4096),
            paged(10007),
            paged(16384, LimitSet::defaults),
            {.limit = {{binding_size, 32768}, {buffer_size, 100000}}},
        });
    }
    return random.pick<DeviceOptions>({
        {.limit = {{buffer_size, 4096}}},
        {.limit = {{binding_size, 8192}, {buffer_size, 20000}, {dynamic_bindings, 0}}},
        {.limits = LimitSet::defaults, .limit = {{binding_size, 8192}, {dynamic_bindings, 1}}},
        {.limit = {{binding_size, 16384}, {bindings, 3}}},
        {.limits = LimitSet::compat, .limit = {{workgroups, 3}}},
        {.limit = {{binding_size, 65536},
                   {workgroups, 7},
                   {"maxComputeInvocationsPerWorkgroup", 64},
                   {"maxComputeWorkgroupStorageSize", 1024}}},
    });
}

DeviceOptions texture_limits(Random& random, Squeeze squeeze) {
    if (squeeze == Squeeze::none || (squeeze == Squeeze::pages && random.percent(15))) {
        return buffer_limits(random, Squeeze::none);
    }
    // Few combinations, since each is a device of its own.
    DeviceOptions options = random.pick<DeviceOptions>({
        tiled(64, 1),
        tiled(64, 3),
        tiled(64, 2, LimitSet::defaults),
        tiled(64, 4, LimitSet::compat),
    });
    if (squeeze == Squeeze::all) {
        const auto [storage, sampled] =
            random.pick<std::pair<uint64_t, uint64_t>>({{0, 0}, {0, 2}, {1, 1}, {2, 0}, {2, 2}});
        options.limit.emplace("maxStorageTexturesPerShaderStage", storage);
        options.limit.emplace("maxSampledTexturesPerShaderStage", sampled);
    }
    return options;
}

/// Releases the devices before main returns, while their driver is still loaded.
class SharedDevices : public testing::Environment {
public:
    void TearDown() override { devices.clear(); }

    std::list<std::pair<std::string, Device>> devices;  // By their limits, the latest used first.
};

auto* const shared = static_cast<SharedDevices*>(testing::AddGlobalTestEnvironment(new SharedDevices));

}  // namespace

DeviceOptions for_tests(DeviceOptions options) {
    if (!options.cache) options.cache = std::filesystem::path();
    if (!options.on_note) options.on_note = [](std::string_view) {};
    options.on_shader = save_shader;
    return options;
}

Device fresh_device(const DeviceOptions& options) {
    return Device(for_tests(options));
}

Device shared_device(const DeviceOptions& options) {
    const std::string key = describe(options);
    auto& devices = shared->devices;
    auto found = std::ranges::find(devices, key, &std::pair<std::string, Device>::first);
    if (found == devices.end()) found = devices.emplace(devices.end(), key, fresh_device(options));
    devices.splice(devices.begin(), devices, found);
    // A GPU's driver refuses to open more than a few dozen devices, across all processes.
    constexpr size_t most_on_a_gpu = 4;
    if (found->second.adapter().kind != AdapterKind::cpu && devices.size() > most_on_a_gpu)
        devices.pop_back();
    return found->second;
}

DeviceOptions paged(uint64_t binding, LimitSet limits) {
    return {.limits = limits, .limit = {{binding_size, binding}}};
}

DeviceOptions tiled(uint64_t side, uint64_t layers, LimitSet limits) {
    return {.limits = limits,
            .limit = {{texture_side, side}, {texture_layers, layers}},
            .storage = Storage::texture};
}

DeviceOptions budgeted(uint64_t kibibytes, Residence rest, DeviceOptions options) {
    options.memory = kibibytes << 10;
    if (rest == Residence::disk) {
        options.host_memory = 0;
        options.scratch = testing::TempDir();
    }
    return options;
}

std::string residence_name(const testing::TestParamInfo<Residence>& each) {
    return std::array{"device", "host", "disk"}.at(static_cast<size_t>(each.param));
}

std::string storages_name(const testing::TestParamInfo<Storages>& each) {
    return std::array{"buffers", "textures", "mixed"}.at(static_cast<size_t>(each.param));
}

Storage Site::storage(Random& random) const {
    return storages == Storages::mixed ? random.pick({Storage::buffer, Storage::texture})
                                       : Storage::automatic;
}

Site random_site(Random& random, Squeeze squeeze, Storages storages) {
    if (storages == Storages::buffers) return {buffer_limits(random, squeeze), storages};
    DeviceOptions options = texture_limits(random, squeeze);
    if (storages == Storages::mixed && squeeze != Squeeze::none && random.percent(50)) {
        options.limit.emplace(binding_size, 10007);
    }
    options.storage = storages == Storages::textures ? Storage::texture : Storage::automatic;
    return {options, storages};
}

std::string describe(const DeviceOptions& options) {
    std::string text = options.limits == LimitSet::native     ? "--limits native"
                       : options.limits == LimitSet::defaults ? "--limits default"
                                                              : "--limits compat";
    for (const auto& [name, value] : options.limit) text += fmt::format(" --limit {}={}", name, value);
    if (options.storage != Storage::automatic) {
        text += options.storage == Storage::texture ? " --storage texture" : " --storage buffer";
    }
    if (options.memory != 0) text += fmt::format(" --memory {}", options.memory);
    if (options.host_memory) text += fmt::format(" --host-memory {}", *options.host_memory);
    return text;
}

}  // namespace widegrid::test
