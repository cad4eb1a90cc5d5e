#include "run_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <set>
#include <utility>

#include "options.hpp"
#include "widegrid/error.hpp"
#include "widegrid/io.hpp"

namespace widegrid::cli {
namespace {

std::vector<std::string> written_arrays(const Call& call) {
    std::vector<std::string> names;
    for (const Parameter& parameter : call.kernel.parameters()) {
        if (parameter.output) names.push_back(parameter.name);
    }
    if (names.empty()) throw InputError("the kernel writes no array");
    return names;
}

bool same_file(const std::string& a, const std::string& b) {
    namespace fs = std::filesystem;
    std::error_code error;
    const fs::path first = fs::weakly_canonical(fs::absolute(a), error);
    return !error && first == fs::weakly_canonical(fs::absolute(b), error);
}

}  // namespace

Shape common_shape(const Call& call, const std::vector<std::string>& shape_options) {
    std::vector<std::pair<std::string, Shape>> claims;
    std::set<std::string> shaped;
    for (const std::string& option : shape_options) {
        const auto [name, text] = split_name(option);
        claims.emplace_back("--shape", parse_shape(text));
        shaped.insert(name.empty() ? name : call.array(name, "--shape").name);
    }
    for (const Parameter& parameter : call.kernel.parameters()) {
        const std::string& name = parameter.name;
        if (const auto file = call.files.find(name); file != call.files.end()) {
            claims.emplace_back(name + "=" + file->second, inspect(file->second, parameter.type).shape);
        } else if (parameter.input && !shaped.contains(name) && !(parameter.output && shaped.contains(""))) {
            throw InputError(
                fmt::format("{0} needs a file: give {1}=FILE, or --shape {1}=AxB to start from zeros",
                            declaration(parameter), name));
        }
    }
    if (claims.empty()) throw InputError("no input gives the shape: add --shape, as in --shape 2000x3000");
    const auto& [first, shape] = claims.front();
    for (const auto& [origin, other] : claims) {
        if (other == shape) continue;
        throw InputError(fmt::format("the kernel's arrays must share one shape, but {} is {} and {} is {}",
                                     first, format_shape(shape), origin, format_shape(other)));
    }
    return shape;
}

std::map<std::string, std::string> output_files(const Call& call, const std::vector<std::string>& options) {
    const std::vector<std::string> written = written_arrays(call);
    if (options.empty()) {
        throw InputError(fmt::format("nothing would be saved: add -o NAME=FILE.npy; the kernel writes {}",
                                     fmt::join(written, ", ")));
    }
    std::map<std::string, std::string> files;
    for (const std::string& option : options) {
        const Named given = split_name(option);
        if (given.text.empty()) throw InputError(fmt::format("-o '{}' names no file", option));
        if (given.name.empty() && written.size() > 1) {
            throw InputError(fmt::format("the kernel writes {}: say which to save, as in -o {}={}",
                                         fmt::join(written, ", "), written.front(), given.text));
        }
        const Parameter& array = call.array(given.name.empty() ? written.front() : given.name, "-o");
        if (!array.output) {
            throw InputError(fmt::format("-o: the kernel only reads '{}'; it writes {}", array.name,
                                         fmt::join(written, ", ")));
        }
        for (const auto& [name, file] : files) {
            if (name == array.name) throw InputError(fmt::format("-o: '{}' is saved twice", name));
            if (same_file(file, given.text)) {
                throw InputError(
                    fmt::format("-o: '{}' and '{}' would both be saved to {}", name, array.name, file));
            }
        }
        files[array.name] = given.text;
    }
    return files;
}

}  // namespace widegrid::cli
