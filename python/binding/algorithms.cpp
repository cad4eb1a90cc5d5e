#include "binding.hpp"

namespace widegrid::python {

void bind_algorithms(nb::module_& /*module*/) {}

}  // namespace widegrid::python
