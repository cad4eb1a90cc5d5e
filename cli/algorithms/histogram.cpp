#include "invocation.hpp"

namespace widegrid::cli {

std::vector<Command> histogram_commands() {
    return {};
}

}  // namespace widegrid::cli
