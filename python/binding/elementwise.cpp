#include "binding.hpp"

namespace widegrid::python {

void bind_elementwise(nb::module_& /*module*/) {}

}  // namespace widegrid::python
