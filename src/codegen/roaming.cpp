#include "codegen/roaming.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "codegen/leaf.hpp"

namespace widegrid::codegen {
namespace {

bool reaches_along(const Job& job, Phases range, uint32_t parameter, size_t axis) {
    return std::ranges::any_of(job.phases(range), [&](const lang::Phase& phase) {
        return std::ranges::any_of(phase.taps, [&](const lang::Tap& tap) {
            return tap.parameter == parameter && tap.offset[axis] != 0;
        });
    });
}

void declare_read(const Job& job, Phases range, uint32_t parameter, uint32_t leaf, Access& access,
                  Writer& out) {
    const Use& use = job.uses[parameter];
    out.line("");
    out.open(fmt::format("fn {}(place: wg_Place, offset: vec3<i32>) -> {}", roaming_function(use, leaf),
                         carrier(use.type.leaves()[leaf].scalar)));
    out.line("let plain = place.at + offset;");
    Place plain;
    for (size_t axis = 3 - job.rank; axis < 3; ++axis) plain[axis] = fmt::format("plain[{}]", axis);
    out.open("if (place.clear)");
    out.line("return {};", access.load_at(use.grid, plain, leaf));
    out.close();
    Place place;
    std::string inside;
    for (size_t axis = 3 - job.rank; axis < 3; ++axis) {
        const Mode mode = use.modes[axis];
        std::string sent = plain[axis];
        if (const bool reaches = reaches_along(job, range, parameter, axis); reaches && mode == Mode::wrap) {
            sent = fmt::format("wg_wrap({}, {})", sent, axis);
        } else if (reaches) {
            const std::string original =
                job.periodic()[axis]
                    ? out.let("original", fmt::format("wg_image(place.at[{0}], {0}) + offset[{0}]", axis))
                    : sent;
            sent = past_edge(mode, axis, sent, original, Outside::often);
            if (mode == Mode::constant)
                inside += fmt::format("{}wg_inside({}, {})", inside.empty() ? "" : " & ", original, axis);
        }
        place[axis] = out.let("held", fmt::format("wg_in_page({}, {})", sent, axis));
    }
    const std::string value = access.load_at(use.grid, place, leaf);
    out.line("return {};", inside.empty()
                               ? value
                               : fmt::format("select({}, {}, {})", frame_value(use, leaf), value, inside));
    out.close();
}

void declare_value(const Use& use, uint32_t leaf, Writer& out) {
    const Scalar scalar = use.type.leaves()[leaf].scalar;
    out.line("");
    out.open(fmt::format("fn {}(shift: u32) -> {}", roaming_function(use, leaf), carrier(scalar)));
    out.line("let word = {}u + shift;", use.word_of(leaf));
    out.line("return {};", decode(scalar, [](uint32_t) { return "wg_frame.values[word / 4u][word % 4u]"; }));
    out.close();
}

}  // namespace

std::string past_edge(Mode mode, size_t axis, const std::string& plain, const std::string& original,
                      Outside outside) {
    constexpr std::array<std::string_view, 3> bounces{"bounce", "rebound", "bounce_once"};
    const std::string sent =
        mode == Mode::nearest || mode == Mode::constant
            ? fmt::format("wg_nearest({}, {})", original, axis)
            : fmt::format("wg_{}({}, {}, {:d})", bounces.at(static_cast<size_t>(outside)), original, axis,
                          mode == Mode::reflect);
    return original == plain ? sent : fmt::format("{} + {} - ({})", sent, plain, original);
}

std::string roaming_function(const Use& use, uint32_t leaf) {
    return fmt::format("wg_roam{}_{}", leaf, use.name);
}

void declare_roaming(const Job& job, Phases range, Access& access, Writer& out) {
    using Kind = lang::Hole::Kind;
    std::set<std::pair<uint32_t, uint32_t>> declared;
    for (const lang::Phase& phase : job.phases(range)) {
        for (const lang::Piece& piece : phase.code) {
            const std::optional<lang::Hole>& hole = piece.hole;
            if (!hole || (hole->kind != Kind::roaming_read && hole->kind != Kind::shifted_value) ||
                !declared.emplace(hole->index, hole->leaf).second) {
                continue;
            }
            if (hole->kind == Kind::roaming_read) {
                declare_read(job, range, hole->index, hole->leaf, access, out);
            } else {
                declare_value(job.uses[hole->index], hole->leaf, out);
            }
        }
    }
}

}  // namespace widegrid::codegen
