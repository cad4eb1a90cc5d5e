// Calls that use a device: they release the GIL, show progress on a terminal, and obey Ctrl-C.
//
// The work never takes the GIL back. It holds the device's lock, for which a thread that has the GIL may
// wait.
#pragma once

#include <nanobind/nanobind.h>

#include <string>

#include "io/progress_bar.hpp"
#include "widegrid/error.hpp"

namespace widegrid::python {

/// While it lives on the main thread, it notices SIGINT, and passes it on to Python's handler.
class Interrupts {
public:
    Interrupts();
    Interrupts(const Interrupts&) = delete;
    Interrupts& operator=(const Interrupts&) = delete;
    ~Interrupts();

    /// Throws Cancelled after a signal.
    void check() const;

private:
    bool watching_ = false;
};

/// Whether bars are hidden.
bool& quiet();

template <class Work>
auto long_call(const char* label, const Work& work) {
    try {
        const Interrupts interrupts;
        ProgressBar bar(label, quiet());
        const nanobind::gil_scoped_release released;
        const Progress draw = bar.callback();
        return work(Progress([&](double fraction) {
            interrupts.check();
            if (draw) draw(fraction);
        }));
    } catch (const Cancelled&) {
        if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
        throw;
    }
}

}  // namespace widegrid::python
