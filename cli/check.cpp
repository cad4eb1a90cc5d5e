#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "call.hpp"
#include "commands.hpp"
#include "options.hpp"
#include "report.hpp"

namespace widegrid::cli {
namespace {

Json diagnostics_json(const std::vector<Diagnostic>& diagnostics) {
    constexpr std::array<std::string_view, 3> severities{"error", "warning", "note"};
    Json list = Json::array();
    for (const Diagnostic& diagnostic : diagnostics) {
        list.push_back({{"severity", severities.at(static_cast<size_t>(diagnostic.severity))},
                        {"file", diagnostic.file},
                        {"line", diagnostic.line},
                        {"column", diagnostic.column},
                        {"length", diagnostic.length},
                        {"message", diagnostic.message},
                        {"help", diagnostic.help}});
    }
    return list;
}

Json parameters_json(const Kernel& kernel) {
    Json list = Json::array();
    for (const Parameter& parameter : kernel.parameters()) {
        const std::optional<std::string> value = default_text(parameter);
        list.push_back({{"name", parameter.name},
                        {"kind", role(parameter)},
                        {"type", type_text(parameter)},
                        {"default", value ? Json(*value) : Json()}});
    }
    return list;
}

void check(const CommonFlags& common, const CheckFlags& flags) {
    const Call call(Device(device_options(common)), flags.call);
    if (!call.files.empty()) {
        throw InputError(
            fmt::format("'{}' is an array, and check reads no files", call.files.begin()->first));
    }
    const std::vector<std::string> shaders = call.kernel.check(call.values, call.options);
    if (common.json) {
        Json json{{"ok", true}, {"diagnostics", Json::array()}, {"parameters", parameters_json(call.kernel)}};
        if (flags.emit) json["shaders"] = shaders;
        print_json(json);
    } else if (flags.emit) {
        fmt::print("{}", fmt::join(shaders, "\n"));
    } else {
        fmt::print("{}: ok\n", flags.call.kernel);
        for (const Parameter& parameter : call.kernel.parameters())
            fmt::print("  {}\n", declaration(parameter));
    }
}

}  // namespace

int check_command(const CommonFlags& common, const CheckFlags& flags) {
    try {
        check(common, flags);
    } catch (const KernelError& error) {
        if (common.json) print_json({{"ok", false}, {"diagnostics", diagnostics_json(error.diagnostics())}});
        throw;
    }
    return 0;
}

}  // namespace widegrid::cli
