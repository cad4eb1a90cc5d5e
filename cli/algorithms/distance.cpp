#include "invocation.hpp"

namespace widegrid::cli {

std::vector<Command> distance_commands() {
    return {};
}

}  // namespace widegrid::cli
