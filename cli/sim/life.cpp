#include "sim.hpp"

namespace widegrid::cli {

SimCommand life_simulation() {
    return {.name = "life"};
}

}  // namespace widegrid::cli
