#include "report.hpp"

#include <fmt/format.h>

namespace widegrid::cli {

void print_json(const Json& json) {
    // File names and source lines need not be valid UTF-8.
    fmt::print("{}\n", json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

Json plan_json(const Plan& plan) {
    const bool bound = !plan.limit.empty();
    return {{"shape", plan.shape},
            {"type", to_string(plan.type)},
            {"bytes", cell_count(plan.shape) * plan.type.size()},
            {"storage", storage_text(plan)},
            {"format", plan.format.empty() ? Json() : Json(plan.format)},
            {"limit", bound ? Json(plan.limit) : Json()},
            {"limit_value", bound ? Json(plan.limit_value) : Json()},
            {"pages", plan.pages},
            {"page_shape", plan.page_shape},
            {"page_bytes", plan.page_bytes},
            {"allocations", plan.allocations},
            {"device_bytes", plan.device_bytes}};
}

std::string_view storage_text(const Plan& plan) {
    return plan.storage == Storage::texture ? "texture" : "buffer";
}

std::string counted(uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string binding_limit_text(const Plan& plan) {
    return fmt::format("{} = {} ({})", plan.limit, plan.limit_value, format_bytes(plan.limit_value));
}

}  // namespace widegrid::cli
