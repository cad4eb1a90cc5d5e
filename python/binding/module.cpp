#include "binding.hpp"
#include "widegrid/diagnostic.hpp"

namespace widegrid::python {
namespace {

template <class T>
nb::object add_error(nb::module_& module, const char* name, nb::handle base, const char* doc,
                     PyObject* builtin = nullptr) {
    const nb::object bases =
        builtin != nullptr ? nb::make_tuple(base, nb::handle(builtin)) : nb::make_tuple(base);
    nb::exception<T> error(module, name, bases);
    error.attr("__doc__") = doc;
    return error;
}

// Later ones are tried first.
void bind_errors(nb::module_& module) {
    const nb::object error =
        add_error<Error>(module, "Error", PyExc_Exception, "The base of widegrid's errors.");
    const nb::object input = add_error<InputError>(module, "InputError", error,
                                                   "A mistake in an argument or a file.", PyExc_ValueError);
    add_error<KernelError>(module, "KernelError", input, "A mistake in a kernel's text.");
    add_error<NotFound>(module, "NotFound", input, "A file or a folder does not exist.",
                        PyExc_FileNotFoundError);
    add_error<IoError>(module, "IoError", error, "The system failed to read or write.", PyExc_OSError);
    const nb::object device =
        add_error<DeviceError>(module, "DeviceError", error, "The device refused or failed.");
    add_error<OutOfMemory>(module, "OutOfMemory", device, "The device has no room. It remains usable.",
                           PyExc_MemoryError);
    add_error<DeviceLost>(module, "DeviceLost", device, "The device is gone, and its arrays with it.");
}

// For the loops that are written in Python.
void bind_progress(nb::module_& module) {
    module.def("set_quiet", [](bool hidden) { quiet() = hidden; });
    nb::class_<ProgressBar>(module, "ProgressBar")
        .def("__init__",
             [](ProgressBar* bar, const std::string& label) { new (bar) ProgressBar(label, quiet()); })
        .def("update", [](ProgressBar& bar, double fraction) {
            if (const Progress draw = bar.callback()) draw(fraction);
        });
}

}  // namespace
}  // namespace widegrid::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
    using namespace widegrid::python;
    // Arrays that a program's globals still hold at exit are no leak of ours.
    nb::set_leak_warnings(false);
    module.attr("version") = WIDEGRID_VERSION;
    for (const auto bind : {bind_errors, bind_progress, bind_devices, bind_arrays, bind_kernels,
                            bind_elementwise, bind_algorithms, bind_filters, bind_view, bind_simulations})
        bind(module);
}
