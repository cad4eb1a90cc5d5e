// What JavaScript can ask for. engine.ts sends one command at a time, with an object of named arguments and,
// under `progress`, the caller's way to watch and stop it.
#pragma once

#include <span>
#include <string_view>

#include "held.hpp"
#include "js.hpp"

namespace widegrid::web {

struct Command {
    std::string_view name;
    val (*run)(const Js& call);
};

using Commands = std::span<const Command>;

Commands device_commands();
Commands array_commands();
Commands kernel_commands();
Commands interop_commands();
Commands file_commands();
Commands algorithm_commands();
Commands rearrange_commands();
Commands filter_commands();
Commands simulation_commands();
Commands view_commands();

val to_js(const Plan& plan);
val to_js(const std::vector<Diagnostic>& diagnostics);

}  // namespace widegrid::web
