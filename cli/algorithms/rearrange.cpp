#include "invocation.hpp"

namespace widegrid::cli {

std::vector<Command> rearrange_commands() {
    return {};
}

}  // namespace widegrid::cli
