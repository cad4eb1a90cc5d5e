#include "binding.hpp"

namespace widegrid::python {

void bind_filters(nb::module_& /*module*/) {}

}  // namespace widegrid::python
