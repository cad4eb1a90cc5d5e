#include "sim.hpp"

namespace widegrid::cli {

SimCommand particles_simulation() {
    return {.name = "particles"};
}

}  // namespace widegrid::cli
