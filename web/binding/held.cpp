#include "held.hpp"

#include <fmt/format.h>

#include <map>

#include "layout/convert.hpp"

namespace widegrid::web {
namespace {

struct Entry {
    std::string_view kind;
    const runtime::Context* owner = nullptr;
    std::shared_ptr<void> object;
};

std::map<uint32_t, Entry> entries;
uint32_t last_handle = 0;

}  // namespace

uint32_t hold(std::string_view kind, const Device& device, std::shared_ptr<void> object) {
    entries[++last_handle] = {kind, &device.context(), std::move(object)};
    return last_handle;
}

void* find_held(const Js& js, std::string_view kind) {
    if (!js.is_resource() || js["kind"].as<std::string>() != kind)
        js.refuse(fmt::format("a widegrid {}", kind));
    const auto found = entries.find(js.raw()["handle"].as<uint32_t>());
    if (found == entries.end() || found->second.kind != kind)
        throw InputError(fmt::format("'{}' has been destroyed", js.name()));
    return found->second.object.get();
}

void release(uint32_t handle) {
    const auto found = entries.find(handle);
    if (found == entries.end()) return;
    if (found->second.kind != "device") {
        entries.erase(found);
        return;
    }
    std::erase_if(entries,
                  [owner = found->second.owner](const auto& entry) { return entry.second.owner == owner; });
}

const Device& device_of(const Js& js) {
    return held<Device>(js, "device");
}

Array& array_of(const Js& js) {
    return held<Array>(js, "array");
}

val hand_over(const Array& array) {
    const Items items = items_of(array.type());
    const bool record = items.type.kind() == Type::Kind::record;
    return object({{"handle", hold("array", array.device(), std::make_shared<Array>(array))},
                   {"shape", array.shape()},
                   {"type", to_string(array.type())},
                   {"scalar", record ? Out(val::undefined()) : Out(to_string(items.type.scalar()))}});
}

}  // namespace widegrid::web
