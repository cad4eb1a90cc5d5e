#include "widegrid/heat.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "heat.wgsl.hpp"
#include "heat_example.wgsl.hpp"
#include "runtime/converted.hpp"
#include "sim/finite.hpp"
#include "sim/grid_rank.hpp"
#include "widegrid/error.hpp"
#include "widegrid/reduce.hpp"

namespace widegrid {
namespace {

Array copy_as_f32(const Array& array, const Shape& shape, const std::string& what) {
    const Array copy =
        array.type() == Scalar::f32 ? array.clone() : runtime::converted(array, Scalar::f32, what);
    if (copy.shape() == shape) return copy;
    throw InputError(fmt::format("{} has the shape {}, but the temperature has {}", what,
                                 format_shape(copy.shape()), format_shape(shape)));
}

double greatest_conductivity(const Array& k) {
    const float least = reduce(k, Reduction::min).read<float>().front();
    const float most = reduce(k, Reduction::max).read<float>().front();
    if (least >= 0 && std::isfinite(most)) {
        // Past these, the flows and the step leave the range of f32.
        if (most == 0 || (most >= 1e-20F && most <= 1e20F)) return most;
        throw InputError(fmt::format(
            "the greatest conductivity must be from 1e-20 to 1e20, not {}: use another unit of time", most));
    }
    throw InputError(fmt::format("the conductivity must be finite and not negative, but a cell has {}",
                                 least >= 0 ? most : least));
}

double checked_step(const std::optional<double>& dt, size_t rank, double conductivity) {
    const double longest = 1 / (2 * static_cast<double>(rank) * (conductivity > 0 ? conductivity : 1));
    if (!dt) return 0.8 * longest;
    if (!(*dt > 0)) throw InputError(fmt::format("dt must be above 0, not {}", *dt));
    // The conductivity has been rounded to f32.
    if (*dt <= longest * (1 + 1e-7)) return *dt;
    throw InputError(
        fmt::format("dt = {} is unstable: in {} dimensions, with a conductivity of up to {:g}, the "
                    "longest stable step is {:g}",
                    *dt, rank, conductivity, longest));
}

}  // namespace

Heat::Heat(const Array& temperature, const HeatOptions& options)
    : u_(copy_as_f32(temperature, temperature.shape(), "the temperature")),
      kernel_(u_.device(), wgsl::heat, "heat.wgsl"),
      arguments_{{"u", u_}, {"rank", sim::grid_rank(u_.shape(), "heat")}} {
    // The kernel never reads an array that it is told is absent, so the temperature stands in for those.
    const auto add = [&](const std::string& name, const std::optional<Array>& given,
                         const std::string& what) {
        const Array array = given ? copy_as_f32(*given, u_.shape(), what) : u_;
        arguments_.insert(arguments_.end(), {{name, array}, {"has_" + name, given.has_value()}});
        return array;
    };
    const Array k = add("k", options.conductivity, "the conductivity");
    add("source", options.source, "the source");
    add("fixed", options.fixed, "the mask of fixed cells");
    dt_ = checked_step(options.dt, u_.shape().size(), options.conductivity ? greatest_conductivity(k) : 1);
    arguments_.emplace_back("dt", dt_);
    // The material goes on past a cold or hot edge.
    Boundary material(options.boundary.modes);
    std::ranges::replace(material.modes, Mode::constant, Mode::nearest);
    boundaries_ = {{"u", options.boundary}, {"k", material}};
    step(0);  // Finds a mistake in the boundary now.
}

Heat Heat::example(const Device& device, const Shape& shape, const HeatOptions& options) {
    const int32_t rank = sim::grid_rank(shape, "heat");
    const auto field = [&] { return Array(device, shape, Scalar::f32); };
    const Array k = field();
    const Array source = field();
    const Array fixed = field();
    Kernel(device, wgsl::heat_example,
           "heat_example.wgsl")({{"k", k}, {"source", source}, {"fixed", fixed}, {"rank", rank}});
    return Heat(field(), {options.conductivity.value_or(k), options.source.value_or(source),
                          options.fixed.value_or(fixed), options.dt, options.boundary});
}

void Heat::check() const {
    if (sim::is_finite(u_)) return;
    throw InputError(
        fmt::format("the temperature is not finite by step {}: give arrays without NaN or infinities, "
                    "and a unit in which temperatures stay far below 1e38",
                    steps()));
}

Array Heat::result() const {
    check();
    return u_;
}

void Heat::advance(const RunOptions& options) {
    RunOptions run = options;
    run.boundaries = boundaries_;
    kernel_(arguments_, run);
}

}  // namespace widegrid
