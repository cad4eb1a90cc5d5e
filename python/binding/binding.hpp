// The module widegrid._core. It mirrors the C++ library; python/widegrid gives it NumPy's manners.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "casters.hpp"
#include "layout/enum_names.hpp"
#include "long_call.hpp"
#include "widegrid/array.hpp"
#include "widegrid/error.hpp"
#include "widegrid/parameter.hpp"

namespace widegrid::python {

namespace nb = nanobind;
using namespace nb::literals;

template <class Enum>
void bind_enum(nb::module_& module, const char* name) {
    nb::enum_<Enum> bound(module, name);
    for (size_t i = 0; i < enum_names<Enum>.size(); ++i)
        bound.value(enum_names<Enum>.at(i), static_cast<Enum>(i));
}

void bind_devices(nb::module_& module);
void bind_arrays(nb::module_& module);
void bind_kernels(nb::module_& module);
void bind_elementwise(nb::module_& module);
void bind_algorithms(nb::module_& module);
void bind_filters(nb::module_& module);
void bind_view(nb::module_& module);
void bind_simulations(nb::module_& module);

}  // namespace widegrid::python
