// The forms that several subcommands print.
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "widegrid/io.hpp"
#include "widegrid/kernel.hpp"
#include "widegrid/plan.hpp"

namespace widegrid::cli {

using Json = nlohmann::ordered_json;

/// One line on stdout.
void print_json(const Json& json);
Json array_json(const FileInfo& array);
Json plan_json(const Plan& plan);
/// Null if nothing streams.
Json traffic_json(const Traffic& traffic);

/// "4 slabs of 100x400 cells, 2 visits of up to 50 steps; 1.2 MiB up, 1 MiB down".
std::string traffic_text(const Traffic& traffic);
/// "maxBufferSize = 268435456 (256 MiB)".
std::string binding_limit_text(const Plan& plan);

}  // namespace widegrid::cli
