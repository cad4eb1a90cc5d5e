#include "binding.hpp"

namespace widegrid::python {

void bind_view(nb::module_& /*module*/) {}

}  // namespace widegrid::python
