#include "binding.hpp"

namespace widegrid::python {

void bind_simulations(nb::module_& /*module*/) {}

}  // namespace widegrid::python
