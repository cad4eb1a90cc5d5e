#include "widegrid/particles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "particles.wgsl.hpp"
#include "particles_draw.wgsl.hpp"
#include "particles_eddies.wgsl.hpp"
#include "particles_seed.wgsl.hpp"
#include "particles_speed.wgsl.hpp"
#include "runtime/team/team.hpp"
#include "widegrid/error.hpp"
#include "widegrid/rearrange.hpp"

namespace widegrid {
namespace {

// Past this, an f32 position cannot tell neighbouring cells apart.
constexpr uint64_t longest_side = uint64_t{1} << 24;
// Keeps the products of times and speeds within f32.
constexpr double largest_number = 1e15;
constexpr double particles_per_tile = 256;  // As in particles_seed.wgsl.

Type velocity_type() {
    return Type::vector(Scalar::f32, 2);
}

void check_plane(const Shape& shape, std::string_view what) {
    if (shape.size() != 2 || cell_count(shape) == 0) {
        throw InputError(fmt::format("the particles' {} needs rows and columns, but its shape is {}", what,
                                     format_shape(shape)));
    }
    if (std::ranges::max(shape) > longest_side) {
        throw InputError(fmt::format("the particles' {} is {}, but a side has at most {} cells", what,
                                     format_shape(shape), longest_side));
    }
}

/// Checks all that needs no device, and gives the density's shape.
Shape checked_shape(const Device& device, const ParticleOptions& options) {
    runtime::refuse_team(device, "the particle simulation");
    if (options.field) {
        if (options.field->type() != velocity_type()) {
            throw InputError(fmt::format("the particles' field must hold vec2<f32>, not {}",
                                         to_string(options.field->type())));
        }
        check_plane(options.field->shape(), "field");
    }
    if (options.count == 0U) throw InputError("the count of particles must be at least 1");
    if (options.dt && !(*options.dt >= 1 / largest_number && *options.dt <= largest_number)) {
        throw InputError(fmt::format("dt must be from {:g} to {:g}, not {}", 1 / largest_number,
                                     largest_number, *options.dt));
    }
    if (options.inertia && !(*options.inertia >= 0 && *options.inertia <= largest_number))
        throw InputError(
            fmt::format("inertia must be from 0 to {:g}, not {}", largest_number, *options.inertia));
    if (options.shape.empty()) return options.field ? options.field->shape() : Shape{512, 768};
    check_plane(options.shape, "density");
    return options.shape;
}

/// Checks a given field's values, too.
double step_time(const ParticleOptions& options) {
    if (!options.field) return options.dt.value_or(1);
    const Device& device = options.field->device();
    const Array largest(device, {1}, Scalar::u32);
    Kernel(device, wgsl::particles_speed,
           "particles_speed.wgsl")({{"field", *options.field}, {"largest", largest}});
    const double speed = std::bit_cast<float>(largest.read<uint32_t>().front());
    if (!(speed <= largest_number)) {
        throw InputError(
            fmt::format("the particles' field must be finite and at most {:g} in size, but holds {:g}",
                        largest_number, speed));
    }
    return options.dt.value_or(speed * largest_number > 1 ? 1 / speed : 1);
}

}  // namespace

Particles::Particles(const Device& device, const ParticleOptions& options)
    : density_(device, checked_shape(device, options), Scalar::u32),
      field_(options.field ? *options.field : Array(device, density_.shape(), velocity_type())),
      dt_(step_time(options)),
      inertia_(options.inertia.value_or(options.field ? 0 : 8)),
      walls_(options.walls),
      particles_(device, {options.count.value_or(4 * density_.size())}, type_of<Particle>()),
      carry_(device, wgsl::particles, "particles.wgsl"),
      draw_(device, wgsl::particles_draw, "particles_draw.wgsl") {
    if (!options.field)
        eddies_.emplace(device, wgsl::particles_eddies, "particles_eddies.wgsl")({{"field", field_}});
    const std::array seed{static_cast<uint32_t>(options.seed), static_cast<uint32_t>(options.seed >> 32U)};
    const uint32_t stripes = options.stripes.value_or(inertia_ == 0 ? 12 : 0);
    const auto tiles =
        static_cast<uint32_t>(std::sqrt(static_cast<double>(particles_.size()) / particles_per_tile));
    const Kernel scatter(device, wgsl::particles_seed, "particles_seed.wgsl");
    scatter({{"p", particles_}, {"field", field_}, {"seed", seed}, {"tiles", tiles}, {"stripes", stripes}},
            with_edges({}));
}

RunOptions Particles::with_edges(RunOptions options) const {
    if (walls_) options.boundaries["field"] = Mode::nearest;
    return options;
}

void Particles::advance(const RunOptions& options) {
    const Arguments arguments{
        {"p", particles_}, {"field", field_}, {"dt", dt_}, {"inertia", inertia_}, {"walls", walls_}};
    if (!eddies_) {
        carry_(arguments, with_edges(options));
        return;
    }
    for (uint64_t step = 0; step < options.step_count(); ++step) {
        // The field at the middle of the step keeps it of second order in time.
        const double time = (static_cast<double>(options.first_step + step) + 0.5) * dt_;
        (*eddies_)({{"field", field_}, {"time", time}});
        carry_(arguments, with_edges({}));
        if (options.progress)
            options.progress(static_cast<double>(step + 1) / static_cast<double>(options.step_count()));
    }
}

Array Particles::density() const {
    const auto zoom = [&](size_t axis) {
        return static_cast<double>(density_.shape()[axis]) / static_cast<double>(field_.shape()[axis]);
    };
    fill(density_, 0);
    draw_({{"p", particles_}, {"density", density_}, {"zoom", std::array{zoom(0), zoom(1)}}});
    return density_;
}

Picture Particles::picture() const {
    // A fixed range keeps frames comparable, and a few crowded cells from darkening the rest.
    const double mean = static_cast<double>(size()) / static_cast<double>(density_.size());
    return {density(), {.colormap = "ember", .range = {{0, std::max(6 * mean, 1.0)}}}};
}

}  // namespace widegrid
