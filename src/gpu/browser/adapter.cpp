#include "gpu/adapter.hpp"

#include <fmt/format.h>

#include "gpu/browser/await.hpp"
#include "gpu/free_memory.hpp"
#include "widegrid/error.hpp"

namespace widegrid::gpu {
namespace {

using emscripten::val;

// Browsers name the maker and the architecture, and seldom more.
AdapterKind kind_of(const val& info) {
    if (info["isFallbackAdapter"].isTrue() || info["architecture"] == val("swiftshader"))
        return AdapterKind::cpu;
    if (info["vendor"] == val("nvidia")) return AdapterKind::discrete;
    return AdapterKind::other;
}

// `owner` is a GPUAdapter or a GPUDevice.
AdapterInfo describe(const val& owner, const val& info) {
    const auto text = [&](const char* field) { return info[field].as<std::string>(); };
    AdapterInfo result{.name = "the browser's adapter", .backend = "browser"};
    if (!info.isUndefined()) {
        if (!text("vendor").empty()) result.name = fmt::format("{} {}", text("vendor"), text("architecture"));
        result.driver = text("description");
        result.kind = kind_of(info);
    }
    for (const LimitName& limit : limit_names())
        result.limits.*limit.member =
            static_cast<uint64_t>(owner["limits"][std::string(limit.name)].as<double>());
    const auto has = [&](const char* feature) { return owner["features"].call<bool>("has", val(feature)); };
    result.features = {.subgroups = has("subgroups"), .texel_formats = has("texture-formats-tier1")};
    return result;
}

}  // namespace

std::string_view adapter_advice() {
    return "the browser has WebGPU, but has turned it off for this GPU or its driver";
}

std::vector<Adapter> find_adapters() {
    const val gpu = val::global("navigator")["gpu"];
    if (!gpu.as<bool>()) {
        throw DeviceError(
            val::global("isSecureContext").isFalse()
                ? "WebGPU is missing: browsers give it only to pages served over https or from localhost"
                : "WebGPU is missing: this browser does not have it, or has it turned off");
    }
    val options = val::object();
    options.set("powerPreference", "high-performance");
    const val adapter = await(gpu.call<val>("requestAdapter", options)).value;
    std::vector<Adapter> found;
    if (adapter.as<bool>())
        found.push_back(
            {Handle<WGPUAdapter>(from_js<WGPUAdapter>(adapter)), describe(adapter, adapter["info"])});
    return found;
}

AdapterInfo describe(WGPUDevice device, WGPUAdapter /*adapter*/) {
    return describe(to_js(device), to_js(device)["adapterInfo"]);
}

std::optional<uint64_t> free_memory(const AdapterInfo& /*adapter*/) {
    return std::nullopt;  // Browsers do not say, but they do refuse what does not fit.
}

}  // namespace widegrid::gpu
