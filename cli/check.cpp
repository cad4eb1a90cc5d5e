#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "call.hpp"
#include "commands.hpp"
#include "io/file.hpp"
#include "lang/bounds.hpp"
#include "layout/enum_names.hpp"
#include "options.hpp"
#include "report.hpp"
#include "widegrid/check.hpp"

namespace widegrid::cli {
namespace {

Json diagnostics_json(const std::vector<Diagnostic>& diagnostics) {
    Json list = Json::array();
    for (const Diagnostic& diagnostic : diagnostics) {
        list.push_back({{"severity", enum_name(diagnostic.severity)},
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

// A pipe can be read only once, so it is always taken for a kernel file.
std::optional<std::string> read_plain_shader(const std::filesystem::path& path) {
    std::error_code not_a_file;
    if (std::filesystem::file_size(path, not_a_file) > lang::max_source_bytes || not_a_file)
        return std::nullopt;
    std::string source = io::read_text(path, lang::max_source_bytes, "a shader");
    return is_plain_shader(source) ? std::optional(std::move(source)) : std::nullopt;
}

void check_plain(const CommonFlags& common, const CheckFlags& flags, std::string_view source) {
    const std::string& name = flags.call.kernel;
    if (flags.emit || !flags.call.arguments.empty())
        throw InputError(
            fmt::format("{} is a plain shader; arguments and --emit are for kernel files", name));
    const std::vector<Diagnostic> found = check_shader(Device(device_options(common)), source, name);
    if (std::ranges::contains(found, Severity::error, &Diagnostic::severity)) throw KernelError(found);
    for (const Diagnostic& warning : found) fmt::print(stderr, "{}\n", to_string(warning));
    if (common.json) {
        print_json({{"ok", true}, {"diagnostics", diagnostics_json(found)}});
    } else {
        fmt::print("{}: ok\n", name);
    }
}

void check_kernel(const CommonFlags& common, const CheckFlags& flags) {
    const Call call(Device(device_options(common)), flags.call);
    if (!call.files.empty()) {
        throw InputError(
            fmt::format("'{}' is an array, and check reads no files", call.files.begin()->first));
    }
    const std::vector<std::string> shaders = call.kernel.check(call.values, call.options);
    if (common.json) {
        Json json{{"ok", true},
                  {"diagnostics", diagnostics_json(call.kernel.warnings())},
                  {"parameters", parameters_json(call.kernel)}};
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
        if (const std::optional<std::string> shader = read_plain_shader(flags.call.kernel)) {
            check_plain(common, flags, *shader);
        } else {
            check_kernel(common, flags);
        }
    } catch (const KernelError& error) {
        if (common.json) print_json({{"ok", false}, {"diagnostics", diagnostics_json(error.diagnostics())}});
        throw;
    }
    return 0;
}

}  // namespace widegrid::cli
