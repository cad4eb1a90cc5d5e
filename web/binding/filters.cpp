// The filters and the distance transforms.
#include "widegrid/filters.hpp"

#include <array>

#include "commands.hpp"
#include "job.hpp"
#include "widegrid/distance.hpp"

namespace widegrid::web {
namespace {

constexpr size_t max_rank = 3;

void flatten(const Js& js, size_t axis, Window& window) {
    if (axis == window.shape.size()) {
        window.values.push_back(js.as<double>());
        return;
    }
    const std::vector<Js> items = js.items();
    if (items.size() != window.shape[axis])
        throw InputError("'" + js.name() + "' is not as long as the first list at its depth");
    for (const Js& item : items) flatten(item, axis + 1, window);
}

// Nested lists, or {shape, values}.
Window window_of(const Js& js) {
    Window window;
    if (js.is_list()) {
        for (Js part = js; part.is_list() && window.shape.size() < max_rank; part = part["0"])
            window.shape.push_back(part["length"].as<uint64_t>());
        flatten(js, 0, window);
        return window;
    }
    if (!js["shape"].given()) js.refuse("nested lists of numbers, or {shape, values}");
    Options fields(js);
    fields["shape"].into(window.shape);
    const Js values = fields["values"];
    fields.done();
    values.into(window.values);
    if (values.given() && window.values.empty()) throw InputError("'" + js.name() + "' has no values");
    return window;
}

Window footprint_of(Job& job) {
    const Js size = job["size"];
    const Js footprint = job["footprint"];
    if (size.given() == footprint.given()) throw InputError("the filter takes either 'size' or 'footprint'");
    return size.given() ? Window{size.as<Shape>()} : window_of(footprint);
}

int64_t axis_of(Job& job) {
    return job["axis"].as<std::optional<int64_t>>().value_or(-1);
}

// Starts the job, so a filter's own options are read first.
FilterOptions options_of(Job& job) {
    FilterOptions chosen;
    if (const Js modes = job["mode"]; modes.given()) {
        chosen.mode.clear();
        for (const Js& mode : modes.is_list() ? modes.items() : std::vector{modes}) {
            chosen.mode.push_back(static_cast<Mode>(mode.choice(enum_names<Mode>)));
        }
    }
    job["cval"].into(chosen.cval);
    job["origin"].into(chosen.origin);
    job["axes"].into(chosen.axes);
    job["output"].into(chosen.output);
    chosen.progress = job.start();
    return chosen;
}

template <Array (*Filter)(const Array&, const Window&, const FilterOptions&)>
val weighted(const Js& call) {
    Job job(call);
    return hand_over(Filter(array_of(call["array"]), window_of(call["weights"]), options_of(job)));
}

template <Array (*Filter)(const Array&, const std::vector<double>&, int64_t, const FilterOptions&)>
val weighted_line(const Js& call) {
    Job job(call);
    const int64_t axis = axis_of(job);
    return hand_over(
        Filter(array_of(call["array"]), call["weights"].as<std::vector<double>>(), axis, options_of(job)));
}

val gaussian(const Js& call) {
    Job job(call);
    Gaussian bell{job["sigma"].as<std::vector<double>>()};
    job["order"].into(bell.order);
    job["truncate"].into(bell.truncate);
    job["radius"].into(bell.radius);
    return hand_over(gaussian_filter(array_of(call["array"]), bell, options_of(job)));
}

val uniform(const Js& call) {
    Job job(call);
    const auto size = job["size"].as<Shape>();
    return hand_over(uniform_filter(array_of(call["array"]), size, options_of(job)));
}

template <Array (*Filter)(const Array&, int64_t, const FilterOptions&)>
val gradient(const Js& call) {
    Job job(call);
    const int64_t axis = axis_of(job);
    return hand_over(Filter(array_of(call["array"]), axis, options_of(job)));
}

val laplacian(const Js& call) {
    Job job(call);
    return hand_over(laplace(array_of(call["array"]), options_of(job)));
}

template <Array (*Filter)(const Array&, const Window&, const FilterOptions&)>
val ordered(const Js& call) {
    Job job(call);
    const Window footprint = footprint_of(job);
    return hand_over(Filter(array_of(call["array"]), footprint, options_of(job)));
}

val ranked(const Js& call) {
    Job job(call);
    const auto rank = job["rank"].as<int64_t>();
    const Window footprint = footprint_of(job);
    return hand_over(rank_filter(array_of(call["array"]), rank, footprint, options_of(job)));
}

MorphologyOptions morphology_options(const Js& call) {
    MorphologyOptions chosen;
    Job job(call);
    if (const Js structure = job["structure"]; structure.given()) chosen.structure = window_of(structure);
    job["iterations"].into(chosen.iterations);
    if (const Js mask = job["mask"]; mask.given()) chosen.mask = array_of(mask);
    job["borderValue"].into(chosen.border_value);
    job["origin"].into(chosen.origin);
    job["axes"].into(chosen.axes);
    job["output"].into(chosen.output);
    chosen.progress = job.start();
    return chosen;
}

template <Array (*Filter)(const Array&, const MorphologyOptions&)>
val morphology(const Js& call) {
    return hand_over(Filter(array_of(call["array"]), morphology_options(call)));
}

DistanceOptions distance_options(const Js& call) {
    DistanceOptions chosen;
    Job job(call);
    job["sampling"].into(chosen.sampling);
    job["type"].into(chosen.type);
    chosen.progress = job.start();
    return chosen;
}

template <Array (*Transform)(const Array&, const DistanceOptions&)>
val distances(const Js& call) {
    return hand_over(Transform(array_of(call["array"]), distance_options(call)));
}

val sites(const Js& call) {
    const NearestSites nearest = nearest_sites(array_of(call["array"]), distance_options(call));
    return object({{"distances", hand_over(nearest.distances)}, {"indices", hand_over(nearest.indices)}});
}

constexpr auto commands = std::to_array<Command>({
    {"correlate", weighted<correlate>},
    {"convolve", weighted<convolve>},
    {"correlate1d", weighted_line<correlate1d>},
    {"convolve1d", weighted_line<convolve1d>},
    {"gaussianFilter", gaussian},
    {"uniformFilter", uniform},
    {"sobel", gradient<sobel>},
    {"prewitt", gradient<prewitt>},
    {"laplace", laplacian},
    {"minimumFilter", ordered<minimum_filter>},
    {"maximumFilter", ordered<maximum_filter>},
    {"medianFilter", ordered<median_filter>},
    {"rankFilter", ranked},
    {"binaryErosion", morphology<binary_erosion>},
    {"binaryDilation", morphology<binary_dilation>},
    {"distanceTransform", distances<distance_transform>},
    {"signedDistance", distances<signed_distance>},
    {"nearestSites", sites},
});

}  // namespace

Commands filter_commands() {
    return commands;
}

}  // namespace widegrid::web
