#include "commands.hpp"

namespace widegrid::web {

Commands view_commands() {
    return {};
}

}  // namespace widegrid::web
