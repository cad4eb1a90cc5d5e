#include <fmt/format.h>

#include <optional>

#include "call.hpp"
#include "commands.hpp"
#include "layout/enum_names.hpp"
#include "layout/text.hpp"
#include "options.hpp"
#include "report.hpp"
#include "widegrid/error.hpp"

namespace widegrid::cli {
namespace {

// Nothing without a kernel.
std::optional<Traffic> traffic_of(const Device& device, const Shape& shape, const CallFlags& flags) {
    if (flags.kernel.empty()) {
        if (flags.steps || flags.until) throw InputError("--steps and --until need a kernel file");
        return std::nullopt;
    }
    const Call call(device, flags);
    return call.kernel.traffic(shape, call.values, call.options);
}

}  // namespace

int plan_command(const CommonFlags& common, const PlanFlags& flags) {
    const Shape shape = parse_shape(flags.shape);
    const Type type = Type::parse(flags.type);
    const DeviceOptions options = device_options(common);
    const Device device(options);
    const Plan plan = device.plan(shape, type);
    const bool fits = plan.residence == Residence::device;
    const std::optional<Traffic> traffic = traffic_of(device, shape, flags.call);

    if (common.json) {
        Json json = plan_json(plan);
        json["reason"] = plan.reason;
        json["adapter"] = device.adapter().name;
        if (options.memory != 0) json["fits_memory"] = fits;
        if (traffic) json["traffic"] = traffic_json(*traffic);
        print_json(json);
        return 0;
    }
    fmt::print("array    {} {}, {}\n", format_shape(shape), to_string(type),
               format_bytes(cell_count(shape) * type.size()));
    fmt::print("adapter  {}, {} limits\n", device.adapter().name, common.limits);
    fmt::print("limit    {}\n", plan.limit.empty() ? "none binds" : binding_limit_text(plan));
    fmt::print("pages    {} of {} cells, {} each\n", plan.pages, format_shape(plan.page_shape),
               format_bytes(plan.page_bytes));
    fmt::print("storage  {} in {}{}\n", format_bytes(plan.device_bytes),
               counted(plan.allocations, enum_name(plan.storage)),
               plan.format.empty() ? "" : " of " + plan.format);
    fmt::print("reason   {}\n", plan.reason);
    if (options.memory != 0) {
        fmt::print("memory   {} {}\n", fits ? "fits in" : "does not fit in", format_bytes(options.memory));
    }
    fmt::print("lives    on the {}\n", enum_name(plan.residence));
    if (traffic) fmt::print("streams  {}\n", traffic->visits == 0 ? "nothing" : traffic_text(*traffic));
    return 0;
}

}  // namespace widegrid::cli
