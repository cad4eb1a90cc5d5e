#include "widegrid/life.hpp"

#include "cases.hpp"

namespace bench {
namespace {

using namespace widegrid;

Case life(std::string name, const Shape& shape, std::string_view rule, LifeEdges edges = LifeEdges::wrap) {
    const LifeOptions options{LifeRule::parse(rule), edges};
    return {.group = "life",
            .name = std::move(name),
            .action = Action::simulation,
            .work = "life",
            .cell_bytes = 0.25,
            .full = {shape, 240},
            .small = {{shape[0] / 32, shape[1] / 32}, 24},
            .simulation = [options](const Device& device, const Shape& cells) {
                return std::make_unique<Life>(device, cells, LifeSoup{}, options);
            }};
}

}  // namespace

std::vector<Case> life_cases() {
    const Shape large{131072, 131072};
    Case limited = life("life-default", large, "B3/S23");
    limited.default_limits = true;
    return {life("life-native", large, "B3/S23"),
            limited,
            life("life-dead", large, "B3/S23", LifeEdges::dead),
            life("life-odd", {100003, 99991}, "B3/S23"),
            life("life-day-night", large, "B3678/S34678"),
            life("life-small", {16384, 16384}, "B3/S23")};
}

}  // namespace bench
