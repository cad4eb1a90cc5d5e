#include "gpu/adapter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "layout/text.hpp"
#include "widegrid/error.hpp"

namespace widegrid {

std::string_view to_string(AdapterKind kind) {
    constexpr std::array<std::string_view, 4> names{"discrete", "integrated", "other", "cpu"};
    return names.at(static_cast<size_t>(kind));
}

}  // namespace widegrid

namespace widegrid::gpu {
namespace {

std::string summary(const AdapterInfo& info) {
    return fmt::format("{} ({}, {}, {})", info.name, to_string(info.kind), info.backend, info.driver);
}

bool mentions(std::string_view text, std::string_view part) {
    return lower_case(text).contains(lower_case(part));
}

}  // namespace

std::vector<size_t> best_matches(std::span<const Adapter> found, std::string_view wanted) {
    if (found.empty()) throw DeviceError(fmt::format("no WebGPU adapter was found: {}", adapter_advice()));
    const bool numbered = !wanted.empty() && wanted.size() <= 2 &&
                          std::ranges::all_of(wanted, [](unsigned char c) { return std::isdigit(c) != 0; });
    std::vector<size_t> matches;
    std::string listing;
    for (size_t number = 0; number < found.size(); ++number) {
        const AdapterInfo& info = found[number].info;
        const std::string text = summary(info);
        const bool as_good = matches.empty() || info.kind == found[matches.front()].info.kind;
        if (as_good && (numbered ? wanted == std::to_string(number) : mentions(text, wanted)))
            matches.push_back(number);
        listing += fmt::format("\n  {}: {}", number, text);
    }
    if (matches.empty())
        throw InputError(fmt::format("no adapter matches '{}'; this machine has:{}", wanted, listing));
    return matches;
}

bool is_swiftshader(const AdapterInfo& adapter) {
    return mentions(adapter.name, "swiftshader");
}

Adapter choose_adapter(std::string_view wanted) {
    std::vector<Adapter> found = find_adapters();
    return std::move(found[best_matches(found, wanted).front()]);
}

}  // namespace widegrid::gpu
