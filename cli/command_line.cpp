// The only file that includes CLI11, which is slow to compile.
#include "command_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "algorithms/invocation.hpp"
#include "bench/bench.hpp"
#include "commands.hpp"
#include "layout/suggest.hpp"
#include "layout/text.hpp"
#include "widegrid/error.hpp"

namespace widegrid::cli {
namespace {

constexpr const char* main_footer = R"(Example:
  widegrid run heat.wgsl u=plate.npy alpha=0.1 --steps 1000 -o u=result.npy

'widegrid COMMAND --help' describes a command.
Exit status: 0 on success, 2 for a mistake in the input, 1 for a device or I/O failure.)";

constexpr const char* run_footer = R"(Examples:
  widegrid run heat.wgsl u=plate.npy alpha=0.1 --steps 1000 --boundary constant:0 -o u=result.npy
  widegrid run hillshade.wgsl elevation=dem.npz:elevation -o shade.npy
  widegrid run fill.wgsl --shape 20000x30000 -o b=b.npy
  widegrid run histogram.wgsl a=plate.npy high=100 --shape counts=256 -o counts.npy
  widegrid run jacobi.wgsl source=charge.npy --shape u=512x512 --until 'res<1e-6' -o u.npy

Files are .npy, .npz, .tif, .png or .raw; an input may be FILE.npz:KEY or FILE.raw:SHAPE:TYPE.
Values are written as 0.1, true, 1,2,3, [[1,2],[3,4]] or {mass: 2, position: [0,1]}.
Boundary modes: reflect (the default), nearest, mirror, wrap, constant, constant:VALUE.)";

constexpr const char* check_footer = R"(Examples:
  widegrid check heat.wgsl
  widegrid check blur.wgsl radius=3 --emit --limits default)";

constexpr const char* plan_footer = R"(Examples:
  widegrid plan --shape 40000x40000 --type f32
  widegrid plan heat.wgsl --shape 40000x40000 --steps 1000 --memory 2GiB
  widegrid plan --shape 9000x20000 --type 'vec4<u8>' --limits default --json)";

constexpr const char* info_footer = R"(Examples:
  widegrid info stack.tif
  widegrid info dem.npz --json)";

constexpr const char* convert_footer = R"(Examples:
  widegrid convert dem.tif dem.npy --type f32
  widegrid convert dem.npz:elevation -o dem.png --type u16
  widegrid convert scan.raw:100x512x512:u16:be scan.tif)";

constexpr const char* devices_footer = R"(Examples:
  widegrid devices
  widegrid devices --adapter nvidia --limits default --json)";

constexpr const char* bench_footer = R"(Examples:
  widegrid bench
  widegrid bench algorithms
  widegrid bench storage
  widegrid bench --small --limits default --json)";

// An option that takes one value each time, so that it does not swallow the NAME=VALUE arguments after it.
CLI::Option* add_repeated(CLI::App& app, const std::string& name, std::vector<std::string>& values,
                          const std::string& form, const std::string& help) {
    return app.add_option(name, values, help)->option_text(form)->allow_extra_args(false);
}

template <class Text>
CLI::Option* add_single(CLI::App& app, const std::string& name, Text& value, const std::string& form,
                        const std::string& help) {
    return app
        .add_option_function<std::string>(
            name, [&value](const std::string& text) { value = text; }, help)
        ->option_text(form);
}

void add_common(CLI::App& app, CommonFlags& flags) {
    app.option_defaults()->group("COMMON OPTIONS");
    add_single(app, "--limits", flags.limits, "native|default|compat",
               "The adapter's best limits (native, if not given), or exactly what WebGPU guarantees");
    add_repeated(app, "--limit", flags.limit, "NAME=VALUE",
                 "Lower one limit, by its WebGPU name; may repeat");
    add_single(app, "--storage", flags.storage, "auto|buffer|texture",
               "Where cells live (auto: as 'widegrid bench storage' measured)");
    add_single(app, "--memory", flags.memory, "SIZE",
               "The most device memory to use, such as 2GiB; larger jobs stream");
    add_single(app, "--host-memory", flags.host_memory, "SIZE",
               "The most host memory for arrays that do not fit the device");
    add_single(app, "--scratch", flags.scratch, "DIR",
               "The folder for arrays that fit neither ($TMPDIR, else /var/tmp)");
    add_single(app, "--adapter", flags.adapter, "TEXT",
               "Part of an adapter's name, driver, backend or kind, or its number");
    app.add_flag("--mpi", flags.mpi, "Split the arrays over the ranks that mpirun has started")
        ->disable_flag_override();
    app.add_flag("--json", flags.json, "Print the result as JSON");
    app.add_flag("-q,--quiet", flags.quiet, "No progress bar, plan or rate on stderr");
}

void add_schedule(CLI::App& app, std::optional<std::string>& schedule) {
    add_single(app, "--schedule", schedule, "SCHEDULE", "Use this schedule, such as workgroup,steps=4");
}

void add_call(CLI::App& app, CallFlags& flags, const std::string& arguments_help) {
    add_single(app, "kernel", flags.kernel, "FILE", "WGSL with @kernel functions");
    app.add_option("arguments", flags.arguments, arguments_help)->option_text("NAME=VALUE");
    add_single(app, "--steps", flags.steps, "N", "Steps to run (1); with --until, the most (1000000)");
    add_single(app, "--until", flags.until, "CONDITION",
               "Stop once a one-cell accum meets it, as in 'res<1e-6'");
    add_single(app, "--every", flags.every, "N", "Steps between two tests of --until (100)");
    add_single(app, "--first-step", flags.first_step, "N", "What iteration() gives in the first step (0)");
    add_repeated(app, "--boundary", flags.boundaries, "[NAME=]MODE",
                 "What lies past the edge: one mode, or one per axis with commas; may repeat");
    add_schedule(app, flags.schedule);
}

CLI::App& add_run(CLI::App& app, RunFlags& flags) {
    CLI::App& run = *app.add_subcommand("run", "Run a kernel on arrays in files")->footer(run_footer);
    add_repeated(run, "-o,--output", flags.outputs, "[NAME=]FILE",
                 "Save an array; NAME is optional if the kernel writes only one; may repeat");
    add_repeated(run, "--shape", flags.shapes, "[NAME=]AxB",
                 "The shape of arrays that no file gives; a table or accum needs its NAME");
    add_call(run, flags.call, "A file for each input array, and the values of other parameters");
    run.get_option("kernel")->required();
    add_single(run, "--checkpoint", flags.checkpoint, "DIR",
               "Save the state there at intervals, and resume from it");
    add_single(run, "--checkpoint-every", flags.checkpoint_every, "SECONDS",
               "The time between two checkpoints (600)");
    add_single(run, "--tune", flags.tune, "auto|never|now",
               "When to time other schedules (auto: on long runs)");
    return run;
}

CLI::App& add_check(CLI::App& app, CheckFlags& flags) {
    CLI::App& check =
        *app.add_subcommand("check", "Find the mistakes in a kernel or a plain WGSL compute shader");
    check.footer(check_footer)->add_flag("--emit", flags.emit, "Print the generated WGSL");
    add_call(check, flags.call, "The values of @const parameters");
    check.get_option("kernel")->required();
    return check;
}

CLI::App& add_plan(CLI::App& app, PlanFlags& flags) {
    CLI::App& plan =
        *app.add_subcommand("plan", "Show how an array is paged, and what a kernel would stream");
    plan.footer(plan_footer);
    add_single(plan, "--shape", flags.shape, "AxB", "The array's shape")->required();
    add_single(plan, "--type", flags.type, "TYPE",
               "A cell's type: f32 (if not given), vec4<u8>, array<f32, 9>");
    add_call(plan, flags.call, "The values of @const parameters");
    return plan;
}

CLI::App& add_info(CLI::App& app, InfoFlags& flags) {
    CLI::App& info = *app.add_subcommand("info", "Show a file's format, shape and type")->footer(info_footer);
    add_single(info, "file", flags.file, "FILE", "A .npy, .npz, .tif, .png or .raw file")->required();
    return info;
}

CLI::App& add_convert(CLI::App& app, ConvertFlags& flags) {
    CLI::App& convert = *app.add_subcommand("convert", "Copy an array to another format or type");
    convert.footer(convert_footer);
    add_single(convert, "input", flags.input, "FILE", "The file to read")->required();
    add_single(convert, "output,-o,--output", flags.output, "FILE", "The file to write")->required();
    add_single(convert, "--type", flags.type, "TYPE", "The output's type, which every value must fit");
    return convert;
}

CLI::App& add_bench(CLI::App& app, BenchFlags& flags) {
    CLI::App& bench = *app.add_subcommand("bench", "Time typical work on this machine")->footer(bench_footer);
    bench.add_option("groups", flags.groups, fmt::format("Any of: {}", fmt::join(bench_groups(), ", ")))
        ->option_text("GROUP");
    bench.add_flag("--small", flags.small, "Use the sizes that a CPU device gets");
    bench.add_flag("--tune", flags.tune, "Try every schedule first");
    add_single(bench, "--repeats", flags.repeats, "N", "Warm runs, of which the median is reported (5)");
    add_schedule(bench, flags.schedule);
    return bench;
}

void add_option(CLI::App& app, const Option& option, std::vector<std::string>& values) {
    const std::string help = option.help + (option.fallback ? " (" + *option.fallback + ")" : "");
    const auto keep = [&values](const std::string& text) { values = {text}; };
    CLI::Option* added = nullptr;
    if (option.kind == Option::Kind::flag) {
        added = app.add_flag_callback(option.names, [keep] { keep(""); }, help);
    } else if (option.kind == Option::Kind::repeated) {
        added = add_repeated(app, option.names, values, option.form, help);
    } else {
        added = app.add_option_function<std::string>(option.names, keep, help)->option_text(option.form);
    }
    added->required(option.required);
}

CLI::App& add_command(CLI::App& app, const Command& command, Given& given) {
    std::string footer = command.examples.size() == 1 ? "Example:" : "Examples:";
    for (const std::string& example : command.examples) footer += "\n  widegrid " + example;
    if (!command.notes.empty()) footer += "\n\n" + command.notes;
    CLI::App& added = *app.add_subcommand(command.name, command.summary)->footer(footer);
    for (const Option& option : command.options) add_option(added, option, given[option.key()]);
    return added;
}

// For a word such as "gaussian", which a command lists among the choices for an argument.
std::string command_that_mentions(const CLI::App& app, const std::string& word) {
    for (const CLI::App* command : app.get_subcommands({})) {
        for (const CLI::Option* option : command->get_options()) {
            if (option->get_positional() && (" " + option->get_description()).contains(" " + word + ","))
                return fmt::format("; see 'widegrid {} --help'", command->get_name());
        }
    }
    return {};
}

// CLI11 would list what is left over, without the name that was meant.
void refuse_extras(const CLI::App& app, const std::string& usage) {
    const std::vector<std::string> extras = app.remaining();
    const auto extra = std::ranges::find_if(extras, [](const std::string& text) { return text != "--"; });
    if (extra == extras.end()) return;
    std::vector<std::string> names;
    for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
    for (const CLI::Option* option : app.get_options()) {
        for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
    }
    const bool top = !app.get_subcommands({}).empty();
    std::string hint = top ? command_that_mentions(app, *extra) : "";
    if (hint.empty()) hint = did_you_mean(extra->substr(0, extra->find('=')), names);
    if (hint.empty() && top && extra->starts_with('-')) hint = "; options come after the command's name";
    if (hint.empty()) {
        const bool has_kernel = app.get_option_no_throw("kernel") != nullptr;
        hint = fmt::format("; {}see '{} --help'",
                           has_kernel ? "a kernel's parameter is given as NAME=VALUE; " : "", usage);
    }
    throw InputError(fmt::format("unknown {} {}{}",
                                 extra->starts_with('-') ? "option"
                                 : top                   ? "command"
                                                         : "argument",
                                 in_quotes(*extra), hint));
}

void refuse_undistributed(const CLI::App& command, const std::string& usage) {
    constexpr std::array<std::string_view, 7> distributed{"run",  "reduce",   "histogram", "heat",
                                                          "life", "reaction", "fluid"};
    if (std::ranges::contains(distributed, command.get_name())) return;
    throw InputError(
        fmt::format("'{}' is not distributed; --mpi works with run, reduce, histogram and sim heat, life, "
                    "reaction and fluid",
                    usage));
}

}  // namespace

int dispatch(int argc, const char* const* argv) {
    CLI::App app("Arrays of any size on any GPU, through WebGPU.", "widegrid");
    app.set_version_flag("--version", "widegrid " WIDEGRID_VERSION);
    app.footer(main_footer)->allow_extras()->require_subcommand(0, 1);
    app.get_formatter()->column_width(36);
    app.get_formatter()->enable_footer_formatting(false);

    CommonFlags common;
    RunFlags run;
    CheckFlags check;
    PlanFlags plan;
    InfoFlags info;
    ConvertFlags convert;
    BenchFlags bench;
    Given given;
    const std::vector<Family> algorithms = families();
    std::vector<std::pair<CLI::App*, std::function<int()>>> commands;
    const auto add = [&](std::string_view heading, CLI::App& command, std::function<int()> action) {
        add_common(*command.group(std::string(heading)), common);
        commands.emplace_back(&command, std::move(action));
    };
    add("KERNELS", add_run(app, run), [&] { return run_command(common, run); });
    add("KERNELS", add_check(app, check), [&] { return check_command(common, check); });
    add("KERNELS", add_plan(app, plan), [&] { return plan_command(common, plan); });
    for (const Family& family : algorithms) {
        for (const Command& command : family.commands) {
            add(family.heading, add_command(app, command, given),
                [&] { return Invocation::run(command, common, given); });
        }
    }
    CLI::App& sim = *app.add_subcommand("sim", "Run a simulation, and watch or save it")->group("SEEING");
    sim.footer("'widegrid sim NAME --help' describes a simulation.")->require_subcommand(0, 1);
    const std::vector<Command> simulations = simulation_commands();
    for (const Command& command : simulations) {
        add("SIMULATIONS", add_command(sim, command, given),
            [&] { return Invocation::run(command, common, given); });
    }
    add("FILES", add_info(app, info), [&] { return info_command(common, info); });
    add("FILES", add_convert(app, convert), [&] { return convert_command(common, convert); });
    add("THIS MACHINE",
        *app.add_subcommand("devices", "List the adapters, and the limits in force")->footer(devices_footer),
        [&] { return devices_command(common); });
    add("THIS MACHINE", add_bench(app, bench), [&] { return bench_command(common, bench); });

    std::optional<std::string> mistake;
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& help_or_version) {
        return app.exit(help_or_version);
    } catch (const CLI::ParseError& error) {
        mistake = error.what();
    }
    refuse_extras(app, "widegrid");
    refuse_extras(sim, "widegrid sim");
    for (const auto& [command, action] : commands) {
        if (!*command) continue;
        const std::string usage =
            (command->get_parent() == &sim ? "widegrid sim " : "widegrid ") + command->get_name();
        refuse_extras(*command, usage);
        if (mistake) throw InputError(fmt::format("{}; see '{} --help'", *mistake, usage));
        if (common.mpi) refuse_undistributed(*command, usage);
        return action();
    }
    fmt::print(stderr, "{}", (sim ? sim.help("widegrid") : app.help()));
    throw InputError(mistake.value_or(sim ? "a simulation is required" : "a command is required"));
}

}  // namespace widegrid::cli
