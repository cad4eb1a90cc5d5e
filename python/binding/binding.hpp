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
#include "long_call.hpp"
#include "widegrid/array.hpp"
#include "widegrid/error.hpp"
#include "widegrid/parameter.hpp"

namespace widegrid::python {

namespace nb = nanobind;
using namespace nb::literals;

void bind_devices(nb::module_& module);
void bind_arrays(nb::module_& module);
void bind_kernels(nb::module_& module);
void bind_elementwise(nb::module_& module);
void bind_algorithms(nb::module_& module);
void bind_filters(nb::module_& module);
void bind_view(nb::module_& module);
void bind_simulations(nb::module_& module);

}  // namespace widegrid::python
