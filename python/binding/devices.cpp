#include <nanobind/stl/filesystem.h>

#include "binding.hpp"

namespace widegrid::python {
namespace {

std::map<std::string, uint64_t> by_name(const Limits& limits) {
    std::map<std::string, uint64_t> values;
    for (const LimitName& limit : limit_names()) values.emplace(limit.name, limits.*limit.member);
    return values;
}

void bind_options(nb::module_& module) {
    bind_enum<LimitSet>(module, "LimitSet");
    bind_enum<Storage>(module, "Storage");
    module.def("parse_bytes", parse_bytes);
}

}  // namespace

void bind_devices(nb::module_& module) {
    bind_options(module);
    nb::class_<AdapterInfo>(module, "Adapter", "A GPU, or a CPU that acts as one.")
        .def_ro("name", &AdapterInfo::name)
        .def_ro("driver", &AdapterInfo::driver)
        .def_ro("backend", &AdapterInfo::backend)
        .def_prop_ro("kind", [](const AdapterInfo& adapter) { return to_string(adapter.kind); })
        .def("__repr__", [](const AdapterInfo& adapter) { return "<Adapter " + adapter.name + ">"; });
    module.def("adapters", adapters, "Every adapter of this machine, best first.",
               nb::call_guard<nb::gil_scoped_release>());

    nb::class_<Device>(module, "Device")
        .def(
            "__init__",
            [](Device* device, LimitSet limits, const std::map<std::string, uint64_t>& limit, Storage storage,
               uint64_t memory, std::optional<uint64_t> host_memory, const std::filesystem::path& scratch,
               const std::string& adapter) {
                new (device) Device({limits, limit, storage, memory, host_memory, scratch, adapter});
            },
            "limits"_a, "limit"_a, "storage"_a, "memory"_a, "host_memory"_a.none(), "scratch"_a, "adapter"_a,
            nb::call_guard<nb::gil_scoped_release>())
        .def_prop_ro("adapter", &Device::adapter)
        .def_prop_ro("limits", [](const Device& device) { return by_name(device.limits()); })
        .def_prop_ro("float64", [](const Device& device) { return device.features().float64; })
        .def_prop_ro("address",
                     [](const Device& device) { return reinterpret_cast<uintptr_t>(&device.context()); })
        .def("sync", &Device::sync, nb::call_guard<nb::gil_scoped_release>())
        .def("trim", &Device::trim, nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace widegrid::python
