#include "sim.hpp"

namespace widegrid::cli {

SimCommand fluid_simulation() {
    return {.name = "fluid"};
}

}  // namespace widegrid::cli
