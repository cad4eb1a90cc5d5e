#include "long_call.hpp"

#include <atomic>
#include <csignal>

namespace widegrid::python {
namespace {

std::atomic<bool> interrupted;
struct sigaction pythons;

void notice(int signal) {
    interrupted = true;
    pythons.sa_handler(signal);
}

bool on_main_thread() {
    thread_local const bool is_main =
        nanobind::cast<unsigned long>(
            nanobind::module_::import_("threading").attr("main_thread")().attr("ident")) ==
        PyThread_get_thread_ident();
    return is_main;
}

}  // namespace

Interrupts::Interrupts() {
    if (!on_main_thread()) return;
    sigaction(SIGINT, nullptr, &pythons);
    watching_ = (pythons.sa_flags & SA_SIGINFO) == 0 && pythons.sa_handler != SIG_DFL &&
                pythons.sa_handler != SIG_IGN;
    if (!watching_) return;
    interrupted = false;
    struct sigaction ours = pythons;
    ours.sa_handler = notice;
    sigaction(SIGINT, &ours, nullptr);
}

Interrupts::~Interrupts() {
    if (watching_) sigaction(SIGINT, &pythons, nullptr);
}

void Interrupts::check() const {
    if (watching_ && interrupted) throw Cancelled();
}

bool& quiet() {
    static bool hidden = false;
    return hidden;
}

}  // namespace widegrid::python
