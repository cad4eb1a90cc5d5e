#include "commands.hpp"

namespace widegrid::web {

Commands filter_commands() {
    return {};
}

}  // namespace widegrid::web
