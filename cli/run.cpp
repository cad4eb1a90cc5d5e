#include <fmt/format.h>

#include <array>
#include <chrono>
#include <cmath>

#include "call.hpp"
#include "commands.hpp"
#include "io/progress_bar.hpp"
#include "layout/cast.hpp"
#include "layout/text.hpp"
#include "ops/reduce/number.hpp"
#include "options.hpp"
#include "ranks.hpp"
#include "report.hpp"
#include "run_files.hpp"
#include "widegrid/checkpoint.hpp"
#include "widegrid/error.hpp"
#include "widegrid/io.hpp"
#include "widegrid/rearrange.hpp"
#include "widegrid/reduce.hpp"

namespace widegrid::cli {
namespace {

using Arrays = std::map<std::string, Array>;
using Files = std::map<std::string, std::string>;

struct Result {
    RunReport report;
    uint64_t resumed_steps = 0;
    double seconds = 0;
    double cells_per_second = 0;
};

Arrays allocate(const Device& device, const Call& call, const Shapes& shapes) {
    Arrays arrays;
    for (const Parameter& parameter : call.kernel.parameters()) {
        if (parameter.kind != Parameter::Kind::array) continue;
        // Textures have no atomics.
        const Storage storage = parameter.accum ? Storage::buffer : Storage::automatic;
        arrays.emplace(parameter.name,
                       lazy_zeros(device, shapes.arrays.at(parameter.name), parameter.type, storage));
        if (parameter.input && !parameter.accum && !call.files.contains(parameter.name)) {
            device.note(fmt::format("no file gives '{}', so it starts as zeros", parameter.name));
        }
    }
    return arrays;
}

std::optional<CheckpointOptions> checkpoint_options(const RunFlags& flags) {
    if (!flags.checkpoint) {
        if (flags.checkpoint_every) throw InputError("--checkpoint-every needs --checkpoint DIR");
        return std::nullopt;
    }
    if (flags.checkpoint->empty()) throw InputError("--checkpoint names no folder");
    CheckpointOptions options{.folder = *flags.checkpoint};
    if (flags.checkpoint_every)
        options.seconds = parse_as<double>(*flags.checkpoint_every, "--checkpoint-every");
    return options;
}

Result run_steps(const Device& device, const Call& call, const Arguments& arguments, uint64_t cells,
                 const std::optional<CheckpointOptions>& checkpoints, bool quiet) {
    ProgressBar bar("running", quiet);
    RunOptions options = call.options;
    options.progress = bar.callback();
    device.sync();
    const auto start = std::chrono::steady_clock::now();
    const auto [report, resumed] =
        checkpoints ? run_with_checkpoints(call.kernel, call.source, arguments, options, *checkpoints)
                    : CheckpointedRun{call.kernel(arguments, options)};
    device.sync();
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return {report, resumed, seconds,
            static_cast<double>(cells) * static_cast<double>(report.steps - resumed) / seconds};
}

std::string plan_line(const Device& device, const Call& call, const Arrays& arrays) {
    std::vector<Plan> grids;
    std::string others;
    uint64_t bytes = 0;
    for (const Parameter& parameter : call.kernel.parameters()) {
        if (parameter.kind != Parameter::Kind::array) continue;
        const Plan plan = arrays.at(parameter.name).plan();
        bytes += plan.device_bytes;
        if (parameter.cellwise) {
            grids.push_back(plan);
        } else {
            others += fmt::format(", {} {} of {}", role(parameter), parameter.name, format_shape(plan.shape));
        }
    }
    const Plan& plan = grids.at(0);
    return fmt::format("plan: {}{} of {}{}{}, {} {} {}; {} each{}", ranks_prefix(),
                       counted(grids.size(), "array"), format_shape(plan.shape),
                       plan.storage == Storage::texture ? " in textures" : "", others, format_bytes(bytes),
                       plan.residence == Residence::device ? "on" : "streamed through", device.adapter().name,
                       counted(plan.pages, "page"),
                       plan.limit.empty() ? "" : ", cut by " + binding_limit_text(plan));
}

std::string rate_line(const Result& result) {
    constexpr std::array<std::string_view, 5> prefixes{"", "k", "M", "G", "T"};
    double rate = result.cells_per_second;
    size_t prefix = 0;
    for (; rate >= 999.5 && prefix + 1 < prefixes.size(); ++prefix) rate /= 1000;
    return fmt::format("ran {} in {:.3f} s: {:.3g} {}cells/s ({})",
                       counted(result.report.steps - result.resumed_steps, "step"), result.seconds, rate,
                       prefixes.at(prefix), to_string(result.report.schedule));
}

std::string until_line(const Until& until, const RunReport& report) {
    const std::string steps = counted(report.steps, "step");
    if (report.converged)
        return fmt::format("converged after {}: {} = {:g}", steps, until.accum, report.residual);
    if (std::isnan(report.residual))
        return fmt::format("widegrid: did not converge: {} is NaN after {}", until.accum, steps);
    if (report.steps == 0) return "widegrid: did not converge: --steps is 0";
    return fmt::format("widegrid: did not converge in {}: {} = {:g}; --steps raises the cap", steps,
                       until.accum, report.residual);
}

// Only where the answer costs no trip through the host.
bool is_seen_to_hold_nan(const Array& array) {
    const Type number = array.type().scalar();
    if (!is_float(number.scalar()) || !can_regroup(array.type(), number) || array.size() == 0 ||
        array.plan().residence != Residence::device)
        return false;
    const Array most = reduce(array.type() == number ? array : regroup(array, number), Reduction::max);
    return std::isnan(ops::number_in(most));
}

void note_nans(const Arrays& arrays, const Files& outputs) {
    for (const auto& [name, file] : outputs) {
        if (!is_seen_to_hold_nan(arrays.at(name))) continue;
        print_note(
            fmt::format("widegrid: {} holds NaN; unless an input did, the steps may be unstable, or a "
                        "function was given a value outside its domain",
                        file));
    }
}

Json result_json(const Device& device, const Call& call, const Result& result, const Arrays& arrays,
                 const Files& outputs) {
    Json json{{"adapter", device.adapter().name},
              {"steps", result.report.steps},
              {"resumed_steps", result.resumed_steps},
              {"seconds", result.seconds},
              {"cells_per_second", result.cells_per_second},
              {"schedule", to_string(result.report.schedule)},
              {"passes", result.report.passes},
              {"traffic", traffic_json(result.report.traffic)},
              {"outputs", outputs}};
    if (call.options.until) {
        json["converged"] = result.report.converged;
        json["residual"] = result.report.residual;
    }
    for (const auto& [name, array] : arrays) json["arrays"][name] = plan_json(array.plan());
    return json;
}

}  // namespace

int run_command(const CommonFlags& common, const RunFlags& flags) {
    const auto tuning = parse_choice<Tuning>(flags.tune, "--tune");
    const std::optional<CheckpointOptions> checkpoints = checkpoint_options(flags);
    const Device device = open_device(device_options(common));
    Call call(device, flags.call);
    call.options.tuning = tuning;
    const Files outputs = output_files(call, flags.outputs);
    const Shapes shapes = array_shapes(call, flags.shapes);

    Arrays arrays = allocate(device, call, shapes);
    std::map<std::string, PendingSave> saves;
    for (const auto& [name, file] : outputs)
        saves.try_emplace(name, arrays.at(name), file, inherited_metadata(call, name));
    Arguments arguments = call.values;
    for (const auto& [name, array] : arrays) arguments.emplace_back(name, array);
    // Finds the mistakes in the kernel and its arguments before the files are read.
    static_cast<void>(call.kernel.check(arguments, call.options));

    for (const auto& [name, file] : call.files) {
        load_into(arrays.at(name), file, ProgressBar("loading " + name, common.quiet).callback());
    }
    const Result result =
        run_steps(device, call, arguments, cell_count(shapes.grid), checkpoints, common.quiet);
    if (!common.quiet && (result.resumed_steps == 0 || result.report.steps > result.resumed_steps)) {
        print_note(plan_line(device, call, arrays));
        if (result.report.traffic.visits > 0) print_note("streamed " + traffic_text(result.report.traffic));
        print_note(rate_line(result));
    }
    if (call.options.until && !(common.quiet && result.report.converged))
        print_note(until_line(*call.options.until, result.report));
    for (auto& [name, pending] : saves)
        pending.commit(ProgressBar("saving " + name, common.quiet).callback());
    if (!common.mpi) note_nans(arrays, outputs);
    if (common.json) print_json(result_json(device, call, result, arrays, outputs));
    return 0;
}

}  // namespace widegrid::cli
