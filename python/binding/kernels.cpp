#include <fmt/format.h>

#include "binding.hpp"
#include "runtime/call.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid::python {
namespace {

Arguments arguments_of(const Kernel& kernel, const nb::dict& given) {
    Arguments arguments;
    for (const auto [key, item] : given) {
        const auto name = nb::cast<std::string>(key);
        runtime::find_parameter(kernel.parameters(), name);  // A wrong name matters more than its value.
        try {
            arguments.push_back(nb::isinstance<Array>(item) ? Argument(name, nb::cast<Array>(item))
                                                            : Argument(name, to_value(item)));
        } catch (const InputError& error) {
            throw InputError(fmt::format("'{}': {}", name, error.what()));
        }
    }
    return arguments;
}

RunReport call(const Kernel& kernel, const nb::dict& given, std::optional<uint64_t> steps,
               uint64_t first_step, const std::optional<Boundary>& boundary,
               const std::map<std::string, Boundary>& boundaries, const std::optional<std::string>& until,
               uint64_t every, Tuning tuning, const std::optional<std::string>& schedule) {
    const Arguments arguments = arguments_of(kernel, given);
    RunOptions options{steps, first_step, boundary, boundaries, std::nullopt, every, tuning};
    if (until) options.until = Until::parse(*until);
    if (schedule) options.schedule = Schedule::parse(*schedule);
    return long_call("running", [&](const Progress& progress) {
        options.progress = progress;
        return kernel(arguments, options);
    });
}

}  // namespace

void bind_kernels(nb::module_& module) {
    nb::class_<Boundary>(module, "Boundary").def_static("parse", &Boundary::parse);
    bind_enum<Tuning>(module, "Tuning");
    nb::class_<Parameter>(module, "Parameter")
        .def_ro("name", &Parameter::name)
        .def_ro("type", &Parameter::type)
        .def_ro("output", &Parameter::output)
        .def_prop_ro("is_array",
                     [](const Parameter& parameter) { return parameter.kind == Parameter::Kind::array; });
    nb::class_<RunReport>(module, "RunReport", "What a kernel's call did.")
        .def_ro("steps", &RunReport::steps)
        .def_ro("passes", &RunReport::passes, "Trips through the arrays.")
        .def_ro("pages", &RunReport::pages)
        .def_ro("converged", &RunReport::converged, "Whether `until` held.")
        .def_ro("residual", &RunReport::residual, "The last value of its accum.")
        .def_prop_ro("schedule", [](const RunReport& report) { return to_string(report.schedule); })
        .def_prop_ro(
            "slabs", [](const RunReport& report) { return report.traffic.slabs; }, "0 unless it streamed.")
        .def("__repr__", [](const RunReport& report) {
            return fmt::format("<RunReport: {} steps in {} passes>", report.steps, report.passes);
        });
    nb::class_<Kernel>(module, "Kernel")
        .def(nb::init<const Device&, std::string_view, std::string>(),
             nb::call_guard<nb::gil_scoped_release>())
        .def_prop_ro("parameters", &Kernel::parameters, nb::rv_policy::copy)
        .def("call", call, "arguments"_a, "steps"_a.none(), "first_step"_a, "boundary"_a.none(),
             "boundaries"_a, "until"_a.none(), "every"_a, "tuning"_a, "schedule"_a.none());
}

}  // namespace widegrid::python
