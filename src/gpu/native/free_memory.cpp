#include "gpu/free_memory.hpp"

#include <dlfcn.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <string_view>
#include <vector>

namespace widegrid::gpu {
namespace {

// Like wgpu's instance, it is never released.
class Vulkan {
public:
    Vulkan() {
        void* loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_NOLOAD);
        if (loader == nullptr) return;
        address_of_ = reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(loader, "vkGetInstanceProcAddr"));
        const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                            .apiVersion = VK_API_VERSION_1_1};
        const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                        .pApplicationInfo = &application};
        VkInstance created = nullptr;
        if (function<PFN_vkCreateInstance>("vkCreateInstance")(&info, nullptr, &created) == VK_SUCCESS)
            instance_ = created;
    }

    [[nodiscard]] std::vector<VkPhysicalDevice> devices_named(std::string_view name) const {
        if (instance_ == nullptr) return {};
        auto devices = list<VkPhysicalDevice>(
            function<PFN_vkEnumeratePhysicalDevices>("vkEnumeratePhysicalDevices"), instance_);
        std::erase_if(devices, [&](VkPhysicalDevice device) {
            VkPhysicalDeviceProperties properties;
            function<PFN_vkGetPhysicalDeviceProperties>("vkGetPhysicalDeviceProperties")(device, &properties);
            return properties.apiVersion < VK_API_VERSION_1_1 || name != properties.deviceName;
        });
        return devices;
    }

    // In its largest heap.
    [[nodiscard]] uint64_t free_bytes(VkPhysicalDevice device) const {
        const auto extensions = list<VkExtensionProperties>(
            function<PFN_vkEnumerateDeviceExtensionProperties>("vkEnumerateDeviceExtensionProperties"),
            device, nullptr);
        const bool has_budget = std::ranges::any_of(extensions, [](const VkExtensionProperties& extension) {
            return std::string_view(extension.extensionName) == VK_EXT_MEMORY_BUDGET_EXTENSION_NAME;
        });
        VkPhysicalDeviceMemoryBudgetPropertiesEXT budget{
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
        VkPhysicalDeviceMemoryProperties2 memory{
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2,
            .pNext = has_budget ? &budget : nullptr};
        function<PFN_vkGetPhysicalDeviceMemoryProperties2>("vkGetPhysicalDeviceMemoryProperties2")(device,
                                                                                                   &memory);
        uint64_t most = 0;
        for (uint32_t i = 0; i < memory.memoryProperties.memoryHeapCount; ++i) {
            const VkMemoryHeap& heap = memory.memoryProperties.memoryHeaps[i];
            if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) == 0) continue;
            most = std::max<uint64_t>(
                most, has_budget ? budget.heapBudget[i] - std::min(budget.heapBudget[i], budget.heapUsage[i])
                                 : heap.size);
        }
        return most;
    }

private:
    template <class Function>
    Function function(const char* name) const {
        return reinterpret_cast<Function>(address_of_(instance_, name));
    }

    template <class Item, class Enumerate, class... Arguments>
    static std::vector<Item> list(Enumerate enumerate, Arguments... arguments) {
        uint32_t count = 0;
        enumerate(arguments..., &count, nullptr);
        std::vector<Item> items(count);
        enumerate(arguments..., &count, items.data());
        items.resize(count);
        return items;
    }

    PFN_vkGetInstanceProcAddr address_of_ = nullptr;
    VkInstance instance_ = nullptr;
};

}  // namespace

std::optional<uint64_t> free_memory(const AdapterInfo& adapter) {
    if (adapter.backend != "Vulkan") return std::nullopt;
    static const Vulkan vulkan;
    // Cards of one model cannot be told apart, so the fullest counts.
    std::optional<uint64_t> least;
    for (VkPhysicalDevice device : vulkan.devices_named(adapter.name))
        least = std::min(least.value_or(UINT64_MAX), vulkan.free_bytes(device));
    return least;
}

}  // namespace widegrid::gpu
