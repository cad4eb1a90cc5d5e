#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "invocation.hpp"
#include "options.hpp"
#include "picture_mask.hpp"
#include "widegrid/filters.hpp"

namespace widegrid::cli {
namespace {

using Filter = std::function<Array(const Array&, const FilterOptions&)>;

struct Kind {
    std::string name;
    std::vector<std::string_view> options;  ///< Those of own_options() that it takes.
    Filter (*read)(Invocation&);
};

void flatten(const Value& value, size_t depth, std::string_view key, Window& window) {
    const auto* list = std::get_if<Value::List>(&value.data());
    if (list != nullptr && depth == window.shape.size() && window.values.empty())
        window.shape.push_back(list->size());
    if (list == nullptr ? depth != window.shape.size()
                        : depth >= window.shape.size() || list->size() != window.shape[depth])
        throw InputError(fmt::format("{}: the rows differ in length", key));
    if (list == nullptr) {
        window.values.push_back(number_as<double>(value, key));
        return;
    }
    for (const Value& item : *list) flatten(item, depth + 1, key, window);
}

// Numbers, or a file of them.
Window window_of(Invocation& call, std::string_view key) {
    Window window;
    if (call.text(key).find_first_not_of("[]0123456789.,+-eE ") == std::string::npos) {
        flatten(call.value(key), 0, key, window);
        if (window.shape.empty()) window.shape = {1};
        return window;
    }
    constexpr uint64_t most_cells = 1 << 20;
    if (cell_count(inspect(call.text(key)).shape) > most_cells)
        throw InputError(fmt::format("{}: a window may have at most {} cells", key, most_cells));
    const Array array = call.load(key, Scalar::f64);
    return {array.shape(), array.read<double>()};
}

Window footprint_of(Invocation& call) {
    if (call.has("--size") == call.has("--footprint")) throw InputError("give either --size or --footprint");
    return call.has("--size") ? Window{call.counts("--size")} : window_of(call, "--footprint");
}

// Whether the last axis is a picture's channels, which are not to be mixed.
bool keeps_channels(const Invocation& call) {
    return !call.has("--axes") && is_colour_picture(call.text("input"));
}

int64_t axis_of(const Invocation& call) {
    return call.has("--axis") ? call.integer("--axis") : keeps_channels(call) ? 1 : -1;
}

Filter read_gaussian(Invocation& call) {
    Gaussian gaussian{.sigma = call.numbers("--sigma")};
    if (call.has("--order")) gaussian.order = call.counts("--order");
    if (call.has("--truncate")) gaussian.truncate = call.number("--truncate");
    if (call.has("--radius")) {
        const std::vector<uint64_t> radii = call.counts("--radius");
        gaussian.radius.assign(radii.begin(), radii.end());
    }
    return [=](const Array& input, const FilterOptions& options) {
        return gaussian_filter(input, gaussian, options);
    };
}

Filter read_uniform(Invocation& call) {
    return [size = call.counts("--size")](const Array& input, const FilterOptions& options) {
        return uniform_filter(input, size, options);
    };
}

template <auto whole, auto along>
Filter read_weights(Invocation& call) {
    const Window weights = window_of(call, "--weights");
    if (!call.has("--axis"))
        return
            [=](const Array& input, const FilterOptions& options) { return whole(input, weights, options); };
    if (weights.shape.size() != 1) throw InputError("--axis takes --weights with one axis");
    return [weights, axis = axis_of(call)](const Array& input, const FilterOptions& options) {
        return along(input, weights.values, axis, options);
    };
}

template <auto filter>
Filter read_gradient(Invocation& call) {
    return [axis = axis_of(call)](const Array& input, const FilterOptions& options) {
        return filter(input, axis, options);
    };
}

template <auto filter>
Filter read_footprint(Invocation& call) {
    return [footprint = footprint_of(call)](const Array& input, const FilterOptions& options) {
        return filter(input, footprint, options);
    };
}

Filter read_rank(Invocation& call) {
    return [rank = call.integer("--rank"), footprint = footprint_of(call)](const Array& input,
                                                                           const FilterOptions& options) {
        return rank_filter(input, rank, footprint, options);
    };
}

template <auto filter>
Filter read_morphology(Invocation& call) {
    MorphologyOptions own;
    if (call.has("--iterations")) own.iterations = call.integer("--iterations");
    if (call.has("--border-value"))
        own.border_value = call.choice("--border-value", std::vector<std::string>{"0", "1"}) == 1;
    if (call.has("--size") || call.has("--footprint")) own.structure = footprint_of(call);
    if (call.has("--mask")) own.mask = load_mask(call, "--mask", call.inspect_input().shape);
    return [own](const Array& input, const FilterOptions& options) mutable {
        own.origin = options.origin;
        own.axes = options.axes;
        own.output = options.output.value_or(Scalar::boolean);
        own.progress = options.progress;
        return filter(input, own);
    };
}

std::vector<Kind> kinds() {
    const std::vector<std::string_view> weighted{"--mode", "--cval", "--origin", "--weights", "--axis"};
    const std::vector<std::string_view> ordered{"--mode", "--cval", "--origin", "--size", "--footprint"};
    const std::vector<std::string_view> binary{"--origin",     "--size", "--footprint",
                                               "--iterations", "--mask", "--border-value"};
    return {
        {"gaussian", {"--mode", "--cval", "--sigma", "--order", "--truncate", "--radius"}, read_gaussian},
        {"uniform", {"--mode", "--cval", "--origin", "--size"}, read_uniform},
        {"correlate", weighted, read_weights<correlate, correlate1d>},
        {"convolve", weighted, read_weights<convolve, convolve1d>},
        {"sobel", {"--mode", "--cval", "--axis"}, read_gradient<sobel>},
        {"prewitt", {"--mode", "--cval", "--axis"}, read_gradient<prewitt>},
        {"laplace", {"--mode", "--cval"}, [](Invocation&) -> Filter { return laplace; }},
        {"median", ordered, read_footprint<median_filter>},
        {"minimum", ordered, read_footprint<minimum_filter>},
        {"maximum", ordered, read_footprint<maximum_filter>},
        {"rank", {"--mode", "--cval", "--origin", "--size", "--footprint", "--rank"}, read_rank},
        {"erosion", binary, read_morphology<binary_erosion>},
        {"dilation", binary, read_morphology<binary_dilation>},
    };
}

// The options that only some filters take.
std::vector<Option> own_options() {
    return {
        option("--sigma", "X,...", "The Gaussian's standard deviation, in cells"),
        option("--order", "N,...", "The order of its derivative (default 0)"),
        option("--truncate", "X", "Its radius, in sigmas (default 4)"),
        option("--radius", "N,...", "Its radius, in cells"),
        option("--size", "N,...", "The sides of a box"),
        option("--structure,--footprint", "CELLS",
               "A window with holes: a file, or such as [[0,1,0],[1,1,1],[0,1,0]]"),
        option("--weights", "CELLS", "A file, or such as 1,2,1 or [[1,0],[0,-1]]"),
        option("--axis", "N", "The axis of a derivative (default: the last), or of weights with one axis"),
        option("--rank", "N", "0 is the minimum, and -1 the maximum"),
        option("--origin", "N,...", "Shift the window toward lower indices (default 0)"),
        option("--boundary,--mode", "MODE,...", "reflect (the default), nearest, mirror, wrap or constant"),
        option("--cval", "X", "What lies outside, for the mode constant (default 0)"),
        option("--iterations", "N", "Of erosion or dilation (default 1); 0 repeats until nothing changes"),
        option("--mask", "FILE", "Erode or dilate only where this is not zero"),
        option("--border-value", "0|1", "What lies outside, for erosion and dilation (default 0)"),
    };
}

FilterOptions options_of(const Invocation& call) {
    FilterOptions options;
    if (call.has("--mode")) {
        const Boundary boundary = Boundary::parse(call.text("--mode"));
        options.mode = boundary.modes;
        options.cval = number_as<double>(boundary.fill, "--mode");
    }
    if (call.has("--cval")) options.cval = call.number("--cval");
    if (call.has("--origin")) options.origin = call.integers("--origin");
    if (call.has("--axes")) options.axes = call.integers("--axes");
    if (call.has("--output-type")) {
        const Type type = call.type("--output-type");
        if (type.kind() != Type::Kind::scalar)
            throw InputError("--output-type: a filter gives single numbers");
        options.output = type.scalar();
    }
    return options;
}

void run_filter(Invocation& call) {
    const std::vector<Kind> all = kinds();
    std::vector<std::string> names(all.size());
    std::ranges::transform(all, names.begin(), &Kind::name);
    const Kind& kind = all[call.choice("filter", names)];
    for (const Option& each : own_options()) {
        if (call.has(each.key()) && !std::ranges::contains(kind.options, each.key()))
            throw InputError(fmt::format("{} does not apply to the {} filter", each.key(), kind.name));
    }
    FilterOptions options = options_of(call);
    const Filter filter = kind.read(call);
    const bool along_one_axis = call.has("--weights") && call.has("--axis");
    if (keeps_channels(call) && !along_one_axis) {
        options.axes = {0, 1};
        call.note(fmt::format(
            "{} is filtered on the axes 0 and 1, a channel at a time; --axes 0,1,2 mixes its channels",
            call.text("input")));
    }
    FileInfo result = call.inspect_input();
    if (std::ranges::contains(kind.options, "--iterations")) result.type = Scalar::boolean;
    if (options.output) result.type = *options.output;
    call.expect(result);
    const Array input = call.input();
    options.progress = call.progress("filtering");
    const Array filtered = filter(input, options);
    options.progress = {};
    call.result(filtered);
}

}  // namespace

std::vector<Command> filter_commands() {
    std::vector<Option> options{
        positional(
            "filter", "NAME",
            "gaussian, uniform, correlate, convolve, sobel, prewitt, laplace, median, minimum, maximum, "
            "rank, erosion or dilation"),
        input_file(),
        output_file(),
        type_option(),
        option("--output-type", "TYPE",
               "The result's type (default: the input's; bool for erosion and dilation)"),
        option("--axes", "N,...", "The axes to filter (default: all but a picture's channels)")};
    std::ranges::move(own_options(), std::back_inserter(options));
    return {{.name = "filter",
             .summary = "Filter an array of 1 to 3 axes, as scipy.ndimage does",
             .examples = {"filter gaussian in.tif --sigma 4 -o out.tif",
                          "filter median photo.png --size 3 -o clean.png",
                          "filter sobel dem.npy --axis 0 --output-type f32 -o slope.npy",
                          "filter dilation seed.npy --iterations 0 --mask region.npy -o filled.npy"},
             .notes = "A list has one item for all the filtered axes, or one for each.",
             .options = std::move(options),
             .run = run_filter}};
}

}  // namespace widegrid::cli
