#include "options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "io/progress_bar.hpp"
#include "layout/suggest.hpp"
#include "layout/text.hpp"
#include "widegrid/error.hpp"

namespace widegrid::cli {
namespace {

// Bytes past ASCII belong to the letters of other scripts, which WGSL allows in names.
bool in_name(unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c >= 0x80;
}

}  // namespace

Named split_name(std::string_view text) {
    const std::string_view name = text.substr(0, text.find('='));
    if (name.empty() || name == text || !std::ranges::all_of(name, in_name)) return {"", std::string(text)};
    return {std::string(name), std::string(text.substr(name.size() + 1))};
}

Value parse_value(std::string_view text, std::string_view what) {
    return parse_for(what, text, Value::parse);
}

size_t parse_choice(std::string_view text, std::string_view option, const std::vector<std::string>& names) {
    const auto found = std::ranges::find(names, text);
    if (found != names.end()) return static_cast<size_t>(found - names.begin());
    throw InputError(fmt::format("{} takes {}, not {}{}", option, fmt::join(names, "|"), in_quotes(text),
                                 did_you_mean(text, names)));
}

bool same_file(const std::string& a, const std::string& b) {
    namespace fs = std::filesystem;
    std::error_code error;
    const fs::path first = fs::weakly_canonical(fs::absolute(a), error);
    return !error && first == fs::weakly_canonical(fs::absolute(b), error);
}

DeviceOptions device_options(const CommonFlags& flags) {
    DeviceOptions options{
        .limits = parse_choice<LimitSet>(flags.limits, "--limits"),
        .storage = parse_choice<Storage>(flags.storage, "--storage"),
        .adapter = flags.adapter,
        .on_note = [](std::string_view line) { print_note(fmt::format("widegrid: {}", line)); },
    };
    for (const std::string& limit : flags.limit) {
        const auto [name, text] = split_name(limit);
        if (name.empty()) {
            throw InputError(
                fmt::format("--limit takes NAME=VALUE, as in maxBufferSize=64MiB, not {}", in_quotes(limit)));
        }
        options.limit[name] = parse_for("--limit " + name, text, parse_bytes);
    }
    if (flags.memory) {
        options.memory = parse_for("--memory", *flags.memory, parse_bytes);
        if (options.memory == 0) throw InputError("--memory must be more than 0");
    }
    if (flags.host_memory) options.host_memory = parse_for("--host-memory", *flags.host_memory, parse_bytes);
    options.scratch = flags.scratch;
    if (std::error_code error;
        !flags.scratch.empty() && !std::filesystem::is_directory(options.scratch, error))
        throw InputError(fmt::format("--scratch: {} is not a folder", flags.scratch));
    return options;
}

}  // namespace widegrid::cli
