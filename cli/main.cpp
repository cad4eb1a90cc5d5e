#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <exception>
#include <new>

#include "command_line.hpp"
#include "io/file.hpp"
#include "io/progress_bar.hpp"
#include "ranks.hpp"
#include "widegrid/diagnostic.hpp"
#include "widegrid/io.hpp"

namespace {

constexpr int failure = 1;
constexpr int mistake = 2;

void stop(int signal) {
    widegrid::remove_unfinished_files();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void handle_signals() {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGABRT}) {
        // nohup and background jobs ignore some on purpose.
        if (std::signal(signal, stop) == SIG_IGN) std::signal(signal, SIG_IGN);
    }
    // A file past the size limit is then a write error like any other.
    std::signal(SIGXFSZ, SIG_IGN);
}

int report(const char* message, int status) {
    widegrid::print_note(std::string("widegrid: error: ") + message);
    return status;
}

}  // namespace

int main(int argc, char** argv) {
    handle_signals();
    std::optional<widegrid::cli::Ranks> ranks;
    try {
        // Before the command line is parsed, so that a mistake in it is reported once.
        if (std::find(argv, argv + argc, std::string_view("--mpi")) != argv + argc) ranks.emplace();
        int status = 0;
        widegrid::cli::on_all_ranks([&] {
            status = widegrid::cli::dispatch(argc, argv);
            if (std::fflush(stdout) != 0) widegrid::io::throw_file_error("write", "standard output", errno);
        });
        return status;
    } catch (const widegrid::KernelError& error) {
        widegrid::print_note(error.what());
        return mistake;
    } catch (const widegrid::InputError& error) {
        return report(error.what(), mistake);
    } catch (const std::bad_alloc&) {
        return report("out of host memory", failure);
    } catch (const std::exception& error) {
        return report(error.what(), failure);
    }
}
