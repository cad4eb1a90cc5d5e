#pragma once

namespace widegrid::cli {

/// Runs the subcommand that the arguments name, and returns its exit status. Throws InputError for bad usage.
int dispatch(int argc, const char* const* argv);

}  // namespace widegrid::cli
