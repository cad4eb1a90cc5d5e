#include "gpu/adapter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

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
    const auto lower = [](unsigned char c) { return std::tolower(c); };
    return part.empty() || !std::ranges::search(text, part, {}, lower, lower).empty();
}

}  // namespace

Adapter choose_adapter(std::string_view wanted) {
    std::vector<Adapter> found = find_adapters();
    if (found.empty()) throw DeviceError(fmt::format("no WebGPU adapter was found: {}", adapter_advice()));
    const bool numbered = !wanted.empty() && wanted.size() <= 2 &&
                          std::ranges::all_of(wanted, [](unsigned char c) { return std::isdigit(c) != 0; });
    std::string listing;
    for (size_t number = 0; number < found.size(); ++number) {
        const std::string text = summary(found[number].info);
        if (numbered ? wanted == std::to_string(number) : mentions(text, wanted))
            return std::move(found[number]);
        listing += fmt::format("\n  {}: {}", number, text);
    }
    throw InputError(fmt::format("no adapter matches '{}'; this machine has:{}", wanted, listing));
}

}  // namespace widegrid::gpu
