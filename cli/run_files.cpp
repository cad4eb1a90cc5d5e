#include "run_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "options.hpp"
#include "widegrid/error.hpp"
#include "widegrid/io.hpp"

namespace widegrid::cli {
namespace {

// The accum of --until does not count beside others, so that a solver's result needs no name.
std::vector<std::string> written_arrays(const Call& call) {
    std::vector<std::string> names;
    for (const Parameter& parameter : call.kernel.parameters()) {
        if (parameter.output) names.push_back(parameter.name);
    }
    if (names.empty()) throw InputError("the kernel writes no array");
    if (call.options.until && names.size() > 1) std::erase(names, call.options.until->accum);
    return names;
}

// What the command line says about one shape: each origin, and the shape that it gives.
using Claims = std::vector<std::pair<std::string, Shape>>;

Shape agreed(const Claims& claims, std::string_view rule) {
    const auto& [first, shape] = claims.front();
    for (const auto& [origin, other] : claims) {
        if (other == shape) continue;
        throw InputError(fmt::format("{}, but {} is {} and {} is {}", rule, first, format_shape(shape),
                                     origin, format_shape(other)));
    }
    return shape;
}

// By array name; those of a --shape without one are under "".
std::map<std::string, Claims> list_claims(const Call& call, const std::vector<std::string>& shape_options) {
    std::map<std::string, Claims> claims;
    for (const std::string& option : shape_options) {
        const auto [name, text] = split_name(option);
        claims[name.empty() ? name : call.array(name, "--shape").name].emplace_back("--shape",
                                                                                    parse_shape(text));
    }
    for (const auto& [name, file] : call.files) {
        claims[name].emplace_back(fmt::format("{}={}", name, file),
                                  inspect(file, call.array(name, "").type).shape);
    }
    return claims;
}

[[noreturn]] void refuse_missing(const Parameter& parameter) {
    throw InputError(fmt::format("{0} needs a file{2}: give {1}=FILE, or --shape {1}=AxB to start from zeros",
                                 declaration(parameter), parameter.name,
                                 parameter.accum && !parameter.cellwise ? " or a shape of its own" : ""));
}

Shape grid_shape(const Call& call, const std::map<std::string, Claims>& claims) {
    if (std::ranges::none_of(call.kernel.parameters(), &Parameter::cellwise))
        throw InputError("the kernel has no in, out or inout array, so there are no cells to run it on");
    const bool general = claims.contains("");
    Claims shared = general ? claims.at("") : Claims{};
    for (const Parameter& parameter : call.kernel.parameters()) {
        if (!parameter.cellwise) continue;
        if (const auto own = claims.find(parameter.name); own != claims.end()) {
            shared.insert(shared.end(), own->second.begin(), own->second.end());
        } else if (parameter.input && !(parameter.output && general)) {
            refuse_missing(parameter);
        }
    }
    if (shared.empty()) throw InputError("no input gives the shape: add --shape, as in --shape 2000x3000");
    return agreed(shared, "in, out and inout arrays must share one shape");
}

}  // namespace

Shapes array_shapes(const Call& call, const std::vector<std::string>& shape_options) {
    const std::map<std::string, Claims> claims = list_claims(call, shape_options);
    Shapes shapes;
    for (const Parameter& parameter : call.kernel.parameters()) {
        if (parameter.kind != Parameter::Kind::array || parameter.cellwise) continue;
        const auto own = claims.find(parameter.name);
        if (own == claims.end() && !call.watches(parameter)) refuse_missing(parameter);
        shapes.arrays[parameter.name] =
            own == claims.end() ? Shape{1}
                                : agreed(own->second, fmt::format("'{}' has one shape", parameter.name));
    }
    shapes.grid = grid_shape(call, claims);
    for (const Parameter& parameter : call.kernel.parameters()) {
        if (parameter.cellwise) shapes.arrays[parameter.name] = shapes.grid;
    }
    return shapes;
}

Metadata inherited_metadata(const Call& call, const std::string& output) {
    const bool cellwise = call.array(output, "-o").cellwise;
    for (const Parameter& input : call.kernel.parameters()) {
        if (!call.files.contains(input.name) || !(cellwise ? input.cellwise : input.name == output)) continue;
        Metadata metadata = read_metadata(call.files.at(input.name));
        if (!metadata.geo_tags.empty()) return metadata;
    }
    return {};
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
