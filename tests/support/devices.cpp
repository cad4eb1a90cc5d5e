#include "support/devices.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <map>

namespace widegrid::test {
namespace {

constexpr const char* binding_size = "maxStorageBufferBindingSize";
constexpr const char* buffer_size = "maxBufferSize";
constexpr const char* bindings = "maxStorageBuffersPerShaderStage";
constexpr const char* dynamic_bindings = "maxDynamicStorageBuffersPerPipelineLayout";
constexpr const char* workgroups = "maxComputeWorkgroupsPerDimension";

void save_shader(std::string_view text) {
    const char* folder = std::getenv("WIDEGRID_TEST_SHADERS");
    if (folder == nullptr) return;
    std::filesystem::create_directories(folder);
    std::ofstream(fmt::format("{}/{:016x}.wgsl", folder, std::hash<std::string_view>{}(text))) << text;
}

/// Releases the devices before main returns, while their driver is still loaded.
class SharedDevices : public testing::Environment {
public:
    void TearDown() override { by_limits.clear(); }

    std::map<std::string, Device> by_limits;
};

auto* const shared = static_cast<SharedDevices*>(testing::AddGlobalTestEnvironment(new SharedDevices));

}  // namespace

Device fresh_device(DeviceOptions options) {
    if (!options.cache) options.cache = std::filesystem::path();
    if (!options.on_note) options.on_note = [](std::string_view) {};
    options.on_shader = save_shader;
    return Device(options);
}

Device shared_device(const DeviceOptions& options) {
    const std::string key = describe(options);
    if (!shared->by_limits.contains(key)) shared->by_limits.emplace(key, fresh_device(options));
    return shared->by_limits.at(key);
}

DeviceOptions paged(uint64_t binding, LimitSet limits) {
    return {.limits = limits, .limit = {{binding_size, binding}}};
}

DeviceOptions random_limits(Random& random, Squeeze squeeze) {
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

std::string describe(const DeviceOptions& options) {
    std::string text = options.limits == LimitSet::native     ? "--limits native"
                       : options.limits == LimitSet::defaults ? "--limits default"
                                                              : "--limits compat";
    for (const auto& [name, value] : options.limit) text += fmt::format(" --limit {}={}", name, value);
    return text;
}

}  // namespace widegrid::test
