#include "report.hpp"

#include <fmt/format.h>

#include "layout/enum_names.hpp"
#include "layout/text.hpp"
#include "ranks.hpp"

namespace widegrid::cli {

void print_json(const Json& json) {
    Json whole = json;
    if (const std::optional<Json> ranks = ranks_json()) whole["mpi"] = *ranks;
    // File names and source lines need not be valid UTF-8.
    fmt::print("{}\n", whole.dump(-1, ' ', false, Json::error_handler_t::replace));
}

Json array_json(const FileInfo& array) {
    return {{"shape", array.shape},
            {"type", to_string(array.type)},
            {"bytes", cell_count(array.shape) * array.type.size()}};
}

Json plan_json(const Plan& plan) {
    const bool bound = !plan.limit.empty();
    return {{"shape", plan.shape},
            {"type", to_string(plan.type)},
            {"bytes", cell_count(plan.shape) * plan.type.size()},
            {"residence", enum_name(plan.residence)},
            {"storage", enum_name(plan.storage)},
            {"format", plan.format.empty() ? Json() : Json(plan.format)},
            {"limit", bound ? Json(plan.limit) : Json()},
            {"limit_value", bound ? Json(plan.limit_value) : Json()},
            {"pages", plan.pages},
            {"page_shape", plan.page_shape},
            {"page_bytes", plan.page_bytes},
            {"allocations", plan.allocations},
            {"device_bytes", plan.device_bytes}};
}

Json traffic_json(const Traffic& traffic) {
    if (traffic.visits == 0) return nullptr;
    return {{"slab", traffic.slab},
            {"slabs", traffic.slabs},
            {"steps_per_visit", traffic.steps_per_visit},
            {"visits", traffic.visits},
            {"bytes_up", traffic.bytes_up},
            {"bytes_down", traffic.bytes_down}};
}

std::string traffic_text(const Traffic& traffic) {
    return fmt::format("{} of {} cells, {} of up to {}; {} up, {} down", counted(traffic.slabs, "slab"),
                       format_shape(traffic.slab), counted(traffic.visits, "visit"),
                       counted(traffic.steps_per_visit, "step"), format_bytes(traffic.bytes_up),
                       format_bytes(traffic.bytes_down));
}

std::string binding_limit_text(const Plan& plan) {
    // The limits on sides and layers count cells or texels.
    const bool counts_bytes = lower_case(plan.limit).ends_with("size");
    return fmt::format("{} = {}", plan.limit, plan.limit_value) +
           (counts_bytes ? " (" + format_bytes(plan.limit_value) + ")" : "");
}

}  // namespace widegrid::cli
