#include "widegrid/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "widegrid/error.hpp"

namespace widegrid {
namespace {

struct Setting {
    std::string_view name;
    uint32_t Schedule::* member;
};

constexpr std::array<std::string_view, 3> exchanges{"memory", "workgroup", "subgroup"};
constexpr std::array<Setting, 10> settings{{{"steps", &Schedule::steps},
                                            {"width", &Schedule::width},
                                            {"height", &Schedule::height},
                                            {"lanes", &Schedule::lanes},
                                            {"rows", &Schedule::rows},
                                            {"strip", &Schedule::strip},
                                            {"unroll", &Schedule::unroll},
                                            {"prefetch", &Schedule::prefetch},
                                            {"sweeps", &Schedule::sweeps},
                                            {"thin", &Schedule::thin}}};

bool apply(Schedule& schedule, std::string_view part) {
    if (const auto exchange = std::ranges::find(exchanges, part); exchange != exchanges.end()) {
        schedule.exchange = static_cast<Exchange>(exchange - exchanges.begin());
        return true;
    }
    const size_t equals = part.find('=');
    const auto setting = std::ranges::find(settings, part.substr(0, equals), &Setting::name);
    if (equals == std::string_view::npos || setting == settings.end()) return false;
    const char* end = part.data() + part.size();
    const auto result = std::from_chars(part.data() + equals + 1, end, schedule.*setting->member);
    return result.ec == std::errc{} && result.ptr == end;
}

}  // namespace

Schedule Schedule::parse(std::string_view text) {
    Schedule schedule;
    for (size_t start = 0; start <= text.size();) {
        const std::string_view part = text.substr(start, text.find(',', start) - start);
        if (!apply(schedule, part)) {
            throw InputError(fmt::format(
                "'{}' is not part of a schedule: give memory, workgroup or subgroup, then any of "
                "steps, width, height, lanes, rows, strip, unroll, prefetch, sweeps and thin as NAME=NUMBER",
                part));
        }
        start += part.size() + 1;
    }
    return schedule;
}

std::string to_string(const Schedule& schedule) {
    std::string text(exchanges.at(static_cast<size_t>(schedule.exchange)));
    for (const Setting& setting : settings) {
        const uint32_t value = schedule.*setting.member;
        if (value != Schedule{}.*setting.member) text += fmt::format(",{}={}", setting.name, value);
    }
    return text;
}

}  // namespace widegrid
