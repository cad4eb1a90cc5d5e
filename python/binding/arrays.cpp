#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>

#include "binding.hpp"
#include "layout/convert.hpp"
#include "ops/generate/flat_indices.hpp"
#include "widegrid/io.hpp"
#include "widegrid/rearrange.hpp"
#include "widegrid/scan.hpp"

namespace widegrid::python {
namespace {

using Path = std::filesystem::path;
using Fields = std::vector<std::pair<std::string, Type>>;
template <class Byte>
using Bytes = nb::ndarray<nb::numpy, Byte, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Unlocked = nb::call_guard<nb::gil_scoped_release>;

void bind_types(nb::module_& module) {
    nb::class_<Type>(module, "Type")
        .def(nb::init<Scalar>())
        .def_static("vector", &Type::vector)
        .def_static("array", &Type::array)
        .def_static("record",
                    [](const Fields& given) {
                        std::vector<Field> fields;
                        for (const auto& [name, type] : given) fields.push_back({name, type});
                        return Type::record("Record", fields);
                    })
        .def_prop_ro("scalar", &Type::scalar)
        .def_prop_ro("axes", [](const Type& type) { return items_of(type).axes; })
        .def_prop_ro("item", [](const Type& type) { return items_of(type).type; })
        .def_prop_ro("fields",
                     [](const Type& type) {
                         Fields fields;
                         for (const Field& field : type.fields()) fields.emplace_back(field.name, field.type);
                         return fields;
                     })
        .def("equals", [](const Type& a, const Type& b) { return a == b; })
        .def("__repr__", [](const Type& type) { return to_string(type); });
}

std::optional<int64_t> bound_of(nb::handle end) {
    if (end.is_none()) return std::nullopt;
    const Py_ssize_t clipped = PyNumber_AsSsize_t(end.ptr(), nullptr);
    if (PyErr_Occurred() != nullptr) throw nb::python_error();
    return clipped;
}

Slices slices_of(const nb::tuple& key) {
    Slices slices;
    for (const nb::handle item : key) {
        if (item.is_none()) {
            slices.emplace_back(NewAxis{});
        } else if (item.is(nb::ellipsis())) {
            slices.emplace_back(Ellipsis{});
        } else if (nb::isinstance<nb::slice>(item)) {
            slices.emplace_back(Slice{bound_of(item.attr("start")), bound_of(item.attr("stop")),
                                      bound_of(item.attr("step")).value_or(1)});
        } else {
            slices.emplace_back(*bound_of(item));
        }
    }
    return slices;
}

void bind_indexing(nb::module_& module) {
    module.def("sliced_shape",
               [](const Shape& shape, const nb::tuple& key) { return sliced_shape(shape, slices_of(key)); });
    module.def("slice", [](const Array& array, const nb::tuple& key) {
        const Slices slices = slices_of(key);
        return long_call("copying", [&](const Progress& progress) { return slice(array, slices, progress); });
    });
    module.def("assign", [](const Array& target, const nb::tuple& key, const Array& source) {
        const Slices slices = slices_of(key);
        long_call("copying", [&](const Progress& progress) { assign(target, slices, source, progress); });
    });
    module.def("reshape", [](const Array& array, const Shape& shape) {
        return long_call("copying",
                         [&](const Progress& progress) { return reshape(array, shape, progress); });
    });
    module.def(
        "take",
        [](const Array& array, const Array& indices, std::optional<int64_t> axis) {
            return long_call("taking",
                             [&](const Progress& progress) { return take(array, indices, axis, progress); });
        },
        "array"_a, "indices"_a, "axis"_a.none());
    module.def("scatter", [](const Array& target, const Array& indices, const Array& values) {
        long_call("scattering",
                  [&](const Progress& progress) { scatter(target, indices, values, progress); });
    });
    module.def("select", [](const Array& array, const Array& mask) {
        return long_call("selecting",
                         [&](const Progress& progress) { return select(array, mask, progress); });
    });
    module.def("regroup", [](const Array& array, const Type& type) {
        return long_call("copying", [&](const Progress& progress) { return regroup(array, type, progress); });
    });
    module.def("can_regroup", can_regroup);
    module.def("flat_indices", [](const Device& device, const Shape& shape) {
        return long_call(
            "counting", [&](const Progress& progress) { return ops::flat_indices(device, shape, progress); });
    });
}

void bind_files(nb::module_& module) {
    module.def(
        "load",
        [](const Device& device, const Path& path, const std::optional<Type>& type) {
            return long_call("loading", [&](const Progress& progress) {
                return type ? load(device, path, *type, progress) : load(device, path, progress);
            });
        },
        "device"_a, "path"_a, "type"_a.none());
    module.def(
        "save",
        [](const Array& array, const Path& path, const std::optional<Path>& like) {
            long_call("saving", [&](const Progress& progress) {
                save(array, path, progress, like ? read_metadata(*like) : Metadata{});
            });
        },
        "array"_a, "path"_a, "like"_a.none());
}

}  // namespace

void bind_arrays(nb::module_& module) {
    bind_types(module);
    bind_enum<Residence>(module, "Residence");
    nb::class_<Plan>(module, "Plan")
        .def_ro("residence", &Plan::residence)
        .def_ro("storage", &Plan::storage)
        .def_ro("page_shape", &Plan::page_shape)
        .def_ro("pages", &Plan::pages)
        .def_ro("device_bytes", &Plan::device_bytes)
        .def_ro("limit", &Plan::limit);
    nb::class_<Array>(module, "Array")
        .def(nb::init<const Device&, const Shape&, const Type&, Storage>(), Unlocked())
        .def_prop_ro("device", &Array::device, nb::rv_policy::copy)
        .def_prop_ro("shape", &Array::shape)
        .def_prop_ro("type", &Array::type, nb::rv_policy::copy)
        .def("plan", &Array::plan, Unlocked())
        .def("clone", &Array::clone, Unlocked())
        .def(
            "write",
            [](Array& array, const Shape& start, const Shape& shape, const Bytes<const uint8_t>& bytes) {
                array.write_bytes({start, shape}, std::as_bytes(std::span(bytes.data(), bytes.size())));
            },
            Unlocked())
        .def(
            "read",
            [](const Array& array, const Shape& start, const Shape& shape, const Bytes<uint8_t>& bytes) {
                array.read_bytes({start, shape},
                                 std::as_writable_bytes(std::span(bytes.data(), bytes.size())));
            },
            "start"_a, "shape"_a, "bytes"_a.noconvert(), Unlocked());
    bind_indexing(module);
    bind_files(module);
}

}  // namespace widegrid::python
