#include <fmt/format.h>

#include "commands.hpp"
#include "report.hpp"
#include "widegrid/error.hpp"
#include "widegrid/io.hpp"

namespace widegrid::cli {
namespace {

// One entry that cannot be read does not hide the others.
Json entry_json(const std::string& archive, const std::string& key) {
    try {
        return array_json(inspect(archive + ":" + key));
    } catch (const InputError& error) {
        return {{"error", error.what()}};
    }
}

void print_text(const FileDescription& file, const Json& entries) {
    fmt::print("format       {}\n", file.format);
    if (file.array) {
        fmt::print("shape        {}\n", format_shape(file.array->shape));
        fmt::print("type         {}\n", to_string(file.array->type));
        fmt::print("bytes        {}\n",
                   format_bytes(cell_count(file.array->shape) * file.array->type.size()));
    }
    fmt::print("compression  {}\n", file.compression);
    if (file.georeferenced) fmt::print("tags         GeoTIFF\n");
    for (const auto& [key, entry] : entries.items()) {
        fmt::print("key          {}: {}\n", key,
                   entry.contains("error")
                       ? entry["error"].get<std::string>()
                       : format_shape(entry["shape"].get<Shape>()) + " " + entry["type"].get<std::string>());
    }
}

}  // namespace

int info_command(const CommonFlags& common, const InfoFlags& flags) {
    const FileDescription file = describe(flags.file);
    Json entries = Json::object();
    for (const std::string& key : file.keys) entries[key] = entry_json(flags.file, key);
    if (!common.json) {
        print_text(file, entries);
        return 0;
    }
    Json json{{"format", file.format}};
    if (file.array) json.update(array_json(*file.array));
    json["compression"] = file.compression;
    json["georeferenced"] = file.georeferenced;
    if (!file.keys.empty()) {
        json["keys"] = file.keys;
        json["arrays"] = entries;
    }
    print_json(json);
    return 0;
}

}  // namespace widegrid::cli
