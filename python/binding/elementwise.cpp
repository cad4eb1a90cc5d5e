#include "widegrid/elementwise.hpp"

#include "binding.hpp"

namespace widegrid::python {
namespace {

// Each is an Array, a number, or a number and its type.
std::vector<Operand> operands_of(const nb::list& given) {
    std::vector<Operand> operands;
    operands.reserve(given.size());
    for (const nb::handle each : given) {
        if (nb::isinstance<Array>(each)) {
            operands.emplace_back(nb::cast<Array>(each));
        } else if (nb::isinstance<nb::tuple>(each)) {
            operands.emplace_back(nb::cast<Value>(each[0]), nb::cast<Scalar>(each[1]));
        } else {
            operands.emplace_back(nb::cast<Value>(each), std::nullopt);
        }
    }
    return operands;
}

}  // namespace

void bind_elementwise(nb::module_& module) {
    module.def(
        "cast",
        [](const Array& array, Scalar type) {
            return long_call("astype", [&](const Progress& progress) { return cast(array, type, progress); });
        },
        "array"_a, "type"_a);
    module.def(
        "elementwise",
        [](const std::string& function, const nb::typed<nb::list, nb::object>& given,
           const std::optional<Array>& target) {
            const std::vector<Operand> operands = operands_of(given);
            return long_call(function.c_str(), [&](const Progress& progress) {
                if (!target) return elementwise(function, operands, progress);
                elementwise_into(*target, function, operands, progress);
                return *target;
            });
        },
        "function"_a, "operands"_a, "target"_a = nb::none());
    module.def("elementwise_functions", &elementwise_functions);
}

}  // namespace widegrid::python
