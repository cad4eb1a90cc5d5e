#include "invocation.hpp"

namespace widegrid::cli {

std::vector<Command> generate_commands() {
    return {};
}

}  // namespace widegrid::cli
