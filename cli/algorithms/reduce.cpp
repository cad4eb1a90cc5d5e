#include "invocation.hpp"

namespace widegrid::cli {

std::vector<Command> reduce_commands() {
    return {};
}

}  // namespace widegrid::cli
