#include "invocation.hpp"

namespace widegrid::cli {

std::vector<Command> sort_commands() {
    return {};
}

}  // namespace widegrid::cli
