#include "commands.hpp"

namespace widegrid::web {

Commands file_commands() {
    return {};
}

}  // namespace widegrid::web
