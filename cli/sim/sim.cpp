#include "sim.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <filesystem>

#include "layout/text.hpp"
#include "picture_options.hpp"
#include "runtime/team/team.hpp"
#include "widegrid/view.hpp"
#include "widegrid/window.hpp"

namespace widegrid::cli {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t usual_frames = 100;
constexpr double usual_window_seconds = 10;
constexpr double least_window_speed = 60;

std::optional<uint64_t> count_if_given(const Invocation& call, std::string_view key) {
    return call.has(key) ? std::optional(call.count(key)) : std::nullopt;
}

Picture styled(const Invocation& call, const Simulation& simulation) {
    const Picture picture = simulation.picture();
    return {picture.array, style_of(call, picture.style)};
}

// A name that no file has, since nobody asked for this one to be replaced.
std::string unused_name(const std::string& stem) {
    std::string name = stem + ".png";
    for (uint64_t number = 2; fs::exists(fs::symlink_status(name)); ++number)
        name = fmt::format("{}-{}.png", stem, number);
    return name;
}

void record(Invocation& call, Simulation& simulation, uint64_t steps) {
    const fs::path folder = call.text("--frames");
    const uint64_t every =
        count_if_given(call, "--every").value_or(std::max<uint64_t>(steps / usual_frames, 1));
    const uint64_t last = steps == 0 ? 0 : ((steps - 1) / every) + 1;
    const ViewOptions view = view_options_of(call);
    std::error_code error;
    fs::create_directories(folder, error);
    if (error)
        throw InputError(fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
    const auto path_of = [&](uint64_t frame) { return folder / fmt::format("frame-{:05}.png", frame); };
    if (fs::exists(path_of(last + 1), error)) {
        call.note(fmt::format("{} and any later frames are from an earlier run, and stay",
                              path_of(last + 1).string()));
    }
    const Progress progress = call.progress("recording");
    for (uint64_t frame = 0; frame <= last; ++frame) {
        simulation.step(frame == 0 ? 0 : std::min(every, steps - simulation.steps()));
        save(render(styled(call, simulation), view), path_of(frame));
        if (progress) progress(static_cast<double>(frame + 1) / static_cast<double>(last + 1));
    }
    call.report("frames", last + 1);
}

void run_timed(Invocation& call, Simulation& simulation, uint64_t steps) {
    call.device().sync();
    const auto start = std::chrono::steady_clock::now();
    simulation.step(steps, call.progress("stepping"));
    call.device().sync();
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    const double rate = static_cast<double>(simulation.size()) * static_cast<double>(steps) / seconds;
    call.report("seconds", seconds);
    call.note(fmt::format("{} steps in {:.3g} s, with compilation: {:.4g} billion updates a second", steps,
                          seconds, rate / 1e9));
}

void run_simulation(const SimCommand& command, Invocation& call) {
    const std::optional<uint64_t> wanted = count_if_given(call, "--steps");
    if (call.has("--window") && call.has("--frames")) throw InputError("give --window or --frames, not both");
    if (call.has("--every") && (!call.has("--frames") || call.count("--every") == 0))
        throw InputError("--every takes 1 or more steps, and goes with --frames");
    const auto is_saved = [&](const Option& each) {
        return each.kind == Option::Kind::output && call.has(each.key());
    };
    const bool unasked = std::ranges::none_of(command.options, is_saved) && !call.has("--output") &&
                         !call.has("--frames") && !call.has("--window") && !call.json();
    const std::string output = unasked                ? unused_name(command.name)
                               : call.has("--output") ? call.text("--output")
                                                      : "";
    const bool saves_picture = lower_case(output).ends_with(".png");
    if (runtime::team_of(call.device()) != nullptr &&
        (saves_picture || call.has("--window") || call.has("--frames")))
        throw InputError(
            "pictures and windows are not distributed: with --mpi, save the result with -o FILE.npy");
    const ViewOptions view = view_options_of(call);

    const Setup setup = command.set_up(call);
    Simulation& simulation = *setup.simulation;
    // A mistake in the style or the format shows before the long part.
    if (saves_picture) {
        const ViewOptions size = fitted(styled(call, simulation), view);
        check_output(output, {{*size.height, *size.width}, Type::vector(Scalar::unorm8, 4)});
    } else if (!output.empty() && !lower_case(output).ends_with(".npy")) {
        const Array form = simulation.result();
        call.expect({form.shape(), form.type()});
    }

    if (call.has("--window")) {
        // A GPU left to itself would be past the interesting part at once.
        const double speed =
            std::max(static_cast<double>(setup.steps) / usual_window_seconds, least_window_speed);
        show(simulation, {.title = command.name,
                          .view = view,
                          .restyle = [&](Style& style) { style = style_of(call, style); },
                          .last_step = wanted,
                          .steps_per_second = speed});
    } else if (call.has("--frames")) {
        record(call, simulation, wanted.value_or(setup.steps));
    } else {
        run_timed(call, simulation, wanted.value_or(setup.steps));
    }
    simulation.check();
    call.report("steps", simulation.steps());
    if (command.report != nullptr) command.report(call, simulation);
    if (saves_picture) {
        save(render(styled(call, simulation), view), output);
        call.report_text("output", output);
        if (unasked) call.note(fmt::format("the picture is in {}; --window shows it as it runs", output));
    } else if (!output.empty()) {
        call.result(simulation.result());
    }
}

Command command_of(const SimCommand& sim) {
    std::vector<Option> options{
        option("--shape", "AxB", "The size of the grid"),
        option("--steps", "N", "How many steps to run"),
        output_file("Save the result, or as a .png its picture"),
        option("--frames", "DIR", "Save pictures there as it runs"),
        option("--every", "N",
               fmt::format("The steps between two of those; else there are {}", usual_frames)),
        flag("--window", "Watch it in a window")};
    for (const std::vector<Option>& more : {sim.options, picture_options()})
        options.insert(options.end(), more.begin(), more.end());
    return {sim.name,  sim.summary, sim.examples,
            sim.notes, options,     [sim](Invocation& call) { run_simulation(sim, call); }};
}

}  // namespace

std::vector<Command> simulation_commands() {
    return {command_of(heat_simulation()), command_of(life_simulation()), command_of(reaction_simulation()),
            command_of(fluid_simulation()), command_of(particles_simulation())};
}

}  // namespace widegrid::cli
