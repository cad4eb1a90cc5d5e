#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "commands.hpp"
#include "options.hpp"
#include "report.hpp"

namespace widegrid::cli {
namespace {

constexpr std::array<std::pair<std::string_view, bool Features::*>, 4> feature_names{{
    {"subgroups", &Features::subgroups},
    {"texel_formats", &Features::texel_formats},
    {"int64", &Features::int64},
    {"float64", &Features::float64},
}};

Json abilities_json(const Limits& limits, const Features& features) {
    Json json;
    for (const auto& [name, member] : feature_names) json["features"][std::string(name)] = features.*member;
    for (const LimitName& limit : limit_names())
        json["limits"][std::string(limit.name)] = limits.*limit.member;
    return json;
}

void print_as_json(const std::vector<AdapterInfo>& all, size_t chosen, const Device& device) {
    Json list = Json::array();
    for (const AdapterInfo& adapter : all) {
        list.push_back({{"name", adapter.name},
                        {"kind", to_string(adapter.kind)},
                        {"backend", adapter.backend},
                        {"driver", adapter.driver}});
        list.back().update(abilities_json(adapter.limits, adapter.features));
    }
    Json json{{"adapters", list}, {"chosen", chosen}};
    json.update(abilities_json(device.limits(), device.features()));
    print_json(json);
}

void print_as_text(const std::vector<AdapterInfo>& all, size_t chosen, const Device& device) {
    for (size_t i = 0; i < all.size(); ++i) {
        fmt::print("{} {}  {}  ({}, {}, {})\n", i == chosen ? '*' : ' ', i, all[i].name,
                   to_string(all[i].kind), all[i].backend, all[i].driver);
    }
    const auto row = [](std::string_view name, const auto& in_force, const auto& best) {
        fmt::print("{:<42}{:>14}{:>14}\n", name, in_force, best);
    };
    fmt::print("\n");
    row("", "in force", "adapter");
    for (const LimitName& limit : limit_names()) {
        row(limit.name, device.limits().*limit.member, device.adapter().limits.*limit.member);
    }
    for (const auto& [name, member] : feature_names) {
        row(name, device.features().*member ? "yes" : "no", device.adapter().features.*member ? "yes" : "no");
    }
}

}  // namespace

int devices_command(const CommonFlags& common) {
    const Device device(device_options(common));
    const std::vector<AdapterInfo> all = adapters();
    const AdapterInfo& own = device.adapter();
    const auto chosen = std::ranges::find_if(all, [&](const AdapterInfo& adapter) {
        return adapter.name == own.name && adapter.backend == own.backend && adapter.driver == own.driver;
    });
    (common.json ? print_as_json : print_as_text)(all, static_cast<size_t>(chosen - all.begin()), device);
    return 0;
}

}  // namespace widegrid::cli
