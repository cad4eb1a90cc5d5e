#include <array>

#include "commands.hpp"
#include "runtime/call.hpp"

namespace widegrid::web {
namespace {

Arguments arguments_of(const Js& call) {
    const std::vector<Parameter>& parameters = held<Kernel>(call["kernel"], "kernel").parameters();
    const Js given = call["arguments"];
    Arguments arguments;
    for (const std::string& name : given.keys()) {
        const Js item = given[name];
        if (item.raw().isUndefined()) continue;
        if (parameters[runtime::find_parameter(parameters, name)].kind == Parameter::Kind::array &&
            !item.is_resource())
            item.refuse("an array from device.array() or device.zeros()");
        arguments.push_back(item.is_resource() ? Argument(name, array_of(item))
                                               : Argument(name, item.value()));
    }
    return arguments;
}

RunOptions options_of(const Js& call) {
    RunOptions chosen;
    call["progress"].into(chosen.progress);
    if (!call["options"].given()) return chosen;
    Options options(call["options"]);
    options["steps"].into(chosen.steps);
    options["firstStep"].into(chosen.first_step);
    options["boundary"].into(chosen.boundary);
    options["boundaries"].into(chosen.boundaries);
    if (const Js until = options["until"]; until.given())
        chosen.until = Until::parse(until.as<std::string>());
    options["every"].into(chosen.every);
    options["tuning"].into(chosen.tuning);
    if (const Js schedule = options["schedule"]; schedule.given())
        chosen.schedule = Schedule::parse(schedule.as<std::string>());
    options.done();
    return chosen;
}

val make(const Js& call) {
    const Device& device = device_of(call["device"]);
    const auto kernel =
        std::make_shared<Kernel>(device, call["source"].as<std::string>(), call["name"].as<std::string>());
    const val parameters = val::array();
    for (const Parameter& parameter : kernel->parameters()) {
        const auto& fallback = parameter.default_value;
        constexpr std::array kinds{"array", "value", "constant"};
        push(parameters, object({{"name", parameter.name},
                                 {"kind", kinds.at(static_cast<size_t>(parameter.kind))},
                                 {"type", to_string(parameter.type)},
                                 {"cellwise", parameter.cellwise},
                                 {"input", parameter.input},
                                 {"output", parameter.output},
                                 {"default", fallback ? Out(*fallback) : Out(val::undefined())}}));
    }
    return object({{"handle", hold("kernel", device, kernel)},
                   {"parameters", parameters},
                   {"warnings", to_js(kernel->warnings())}});
}

val run(const Js& call) {
    const RunReport report = held<Kernel>(call["kernel"], "kernel")(arguments_of(call), options_of(call));
    return object({{"steps", report.steps},
                   {"passes", report.passes},
                   {"pages", report.pages},
                   {"slabs", report.traffic.slabs},
                   {"converged", report.converged},
                   {"residual", report.residual},
                   {"schedule", to_string(report.schedule)}});
}

val check(const Js& call) {
    const val shaders = val::array();
    const Kernel& kernel = held<Kernel>(call["kernel"], "kernel");
    for (const std::string& wgsl : kernel.check(arguments_of(call), options_of(call))) push(shaders, wgsl);
    return shaders;
}

val schedules(const Js& call) {
    const val texts = val::array();
    const Kernel& kernel = held<Kernel>(call["kernel"], "kernel");
    for (const Schedule& schedule : kernel.schedules(arguments_of(call), options_of(call)))
        push(texts, to_string(schedule));
    return texts;
}

constexpr auto commands = std::to_array<Command>({
    {"run", run},
    {"kernel", make},
    {"check", check},
    {"schedules", schedules},
});

}  // namespace

val to_js(const std::vector<Diagnostic>& diagnostics) {
    const val list = val::array();
    for (const Diagnostic& diagnostic : diagnostics) {
        push(list, object({{"severity", enum_name(diagnostic.severity)},
                           {"file", diagnostic.file},
                           {"line", diagnostic.line},
                           {"column", diagnostic.column},
                           {"length", diagnostic.length},
                           {"message", diagnostic.message},
                           {"help", diagnostic.help}}));
    }
    return list;
}

Commands kernel_commands() {
    return commands;
}

}  // namespace widegrid::web
