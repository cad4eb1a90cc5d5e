#include "commands.hpp"

namespace widegrid::web {

Commands algorithm_commands() {
    return {};
}

}  // namespace widegrid::web
