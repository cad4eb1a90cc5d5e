#include "invocation.hpp"

namespace widegrid::cli {

std::vector<Command> scan_commands() {
    return {};
}

}  // namespace widegrid::cli
