#include <fmt/format.h>

#include <array>
#include <chrono>

#include "call.hpp"
#include "commands.hpp"
#include "options.hpp"
#include "progress_bar.hpp"
#include "report.hpp"
#include "run_files.hpp"
#include "widegrid/io.hpp"

namespace widegrid::cli {
namespace {

using Arrays = std::map<std::string, Array>;
using Files = std::map<std::string, std::string>;

struct Result {
    RunReport report;
    uint64_t steps = 0;
    double seconds = 0;
    double cells_per_second = 0;
};

Arrays allocate(const Device& device, const Call& call, const Shape& shape) {
    Arrays arrays;
    for (const Parameter& parameter : call.kernel.parameters()) {
        if (parameter.kind != Parameter::Kind::array) continue;
        arrays.emplace(parameter.name, Array(device, shape, parameter.type));
        if (parameter.input && !call.files.contains(parameter.name)) {
            device.note(fmt::format("no file gives '{}', so it starts as zeros", parameter.name));
        }
    }
    return arrays;
}

Result run_steps(const Device& device, const Call& call, const Arguments& arguments, uint64_t cells,
                 bool quiet) {
    ProgressBar bar("running", quiet);
    RunOptions options = call.options;
    options.progress = bar.callback();
    device.sync();
    const auto start = std::chrono::steady_clock::now();
    const RunReport report = call.kernel(arguments, options);
    device.sync();
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return {report, options.steps, seconds,
            static_cast<double>(cells) * static_cast<double>(options.steps) / seconds};
}

std::string plan_line(const Device& device, const Plan& plan, size_t arrays, uint64_t bytes) {
    return fmt::format("plan: {} of {}, {} on {}; {} each{}", counted(arrays, "array"),
                       format_shape(plan.shape), format_bytes(bytes), device.adapter().name,
                       counted(plan.pages, "page"),
                       plan.limit.empty() ? "" : ", cut by " + binding_limit_text(plan));
}

std::string rate_line(const Result& result) {
    constexpr std::array<std::string_view, 5> prefixes{"", "k", "M", "G", "T"};
    double rate = result.cells_per_second;
    size_t prefix = 0;
    for (; rate >= 999.5 && prefix + 1 < prefixes.size(); ++prefix) rate /= 1000;
    return fmt::format("ran {} in {:.3f} s: {:.3g} {}cells/s ({})",
                       counted(result.steps, "step"), result.seconds, rate, prefixes.at(prefix),
                       to_string(result.report.schedule));
}

Json result_json(const Device& device, const Result& result, const Arrays& arrays, const Files& outputs) {
    Json json{{"adapter", device.adapter().name},
              {"steps", result.steps},
              {"seconds", result.seconds},
              {"cells_per_second", result.cells_per_second},
              {"schedule", to_string(result.report.schedule)},
              {"passes", result.report.passes},
              {"outputs", outputs}};
    for (const auto& [name, array] : arrays) json["arrays"][name] = plan_json(array.plan());
    return json;
}

}  // namespace

int run_command(const CommonFlags& common, const RunFlags& flags) {
    const Tuning tuning = parse_tuning(flags.tune);
    const Device device(device_options(common));
    Call call(device, flags.call);
    call.options.tuning = tuning;
    const Files outputs = output_files(call, flags.outputs);
    const Shape shape = common_shape(call, flags.shapes);
    for (const auto& [name, file] : outputs) check_output(file, {shape, call.array(name, "-o").type});

    Arrays arrays = allocate(device, call, shape);
    Arguments arguments = call.values;
    for (const auto& [name, array] : arrays) arguments.emplace_back(name, array);
    // Finds the mistakes in the kernel and its arguments before the files are read.
    static_cast<void>(call.kernel.check(arguments, call.options));

    for (const auto& [name, file] : call.files) {
        load_into(arrays.at(name), file, ProgressBar("loading " + name, common.quiet).callback());
    }
    const Result result = run_steps(device, call, arguments, cell_count(shape), common.quiet);
    if (!common.quiet) {
        uint64_t bytes = 0;
        for (const auto& [name, array] : arrays) bytes += array.plan().device_bytes;
        print_note(plan_line(device, arrays.at(outputs.begin()->first).plan(), arrays.size(), bytes));
        print_note(rate_line(result));
    }
    for (const auto& [name, file] : outputs) {
        save(arrays.at(name), file, ProgressBar("saving " + name, common.quiet).callback());
    }
    if (common.json) print_json(result_json(device, result, arrays, outputs));
    return 0;
}

}  // namespace widegrid::cli
