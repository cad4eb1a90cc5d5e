#include "commands.hpp"

namespace widegrid::web {

Commands simulation_commands() {
    return {};
}

}  // namespace widegrid::web
