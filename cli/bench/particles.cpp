#include "widegrid/particles.hpp"

#include "cases.hpp"

namespace bench {

std::vector<Case> particle_cases() {
    const Case native{.group = "particles",
                      .name = "particles-native",
                      .action = Action::simulation,
                      .work = "particles",
                      .cell_bytes = 2 * sizeof(widegrid::Particle),
                      .full = {{200'000'000}, 10},
                      .small = {{1'000'000}, 4},
                      .simulation = [](const widegrid::Device& device, const Shape& shape) {
                          return std::make_unique<widegrid::Particles>(
                              device, widegrid::ParticleOptions{.shape = {1080, 1920}, .count = shape[0]});
                      }};
    Case limited = native;
    limited.name = "particles-default";
    limited.default_limits = true;
    return {native, limited};
}

}  // namespace bench
