#include "invocation.hpp"

namespace widegrid::cli {

std::vector<Command> filter_commands() {
    return {};
}

}  // namespace widegrid::cli
