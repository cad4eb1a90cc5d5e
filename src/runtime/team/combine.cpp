#include "runtime/team/combine.hpp"

#include <cmath>
#include <type_traits>
#include <vector>

#include "runtime/team/split.hpp"

namespace widegrid::runtime {
namespace {

template <class T>
T merged(T start, T so_far, T theirs, Merge merge) {
    if constexpr (std::is_floating_point_v<T>) {
        if (merge == Merge::add || std::isnan(so_far) || std::isnan(theirs)) return so_far + theirs;
    } else if (merge == Merge::add) {
        return static_cast<T>(static_cast<std::make_unsigned_t<T>>(so_far) + theirs);
    }
    return theirs > start ? std::max(so_far, theirs) : theirs < start ? std::min(so_far, theirs) : so_far;
}

template <class T>
void combine_as(Team& team, const Array& copy, const Array& split, Merge merge) {
    Part part = part_of(split);
    std::vector<T> given = copy.read<T>();
    const std::vector<T> start = part.cells.read<T>();
    std::vector<std::vector<T>> shares(team.size(), std::vector<T>(start.size()));
    std::vector<Message> sends;
    std::vector<Message> receives;
    const Shape& shape = split.shape();
    for (uint32_t peer = 0; peer < team.size() && !given.empty(); ++peer) {
        const size_t row = shape.empty() ? given.size() : given.size() / static_cast<size_t>(shape.front());
        const Rows rows = shape.empty() ? Rows{0, 1} : rows_of(shape, peer, team.size());
        const auto theirs = std::span(given).subspan(static_cast<size_t>(rows.low) * row,
                                                     static_cast<size_t>(rows.count()) * row);
        sends.push_back({peer, std::as_writable_bytes(theirs)});
        receives.push_back({peer, std::as_writable_bytes(std::span(shares[peer]))});
    }
    team.agree();
    team.messenger().post(sends, receives);
    team.messenger().wait();
    std::vector<T> result = start;
    for (const std::vector<T>& share : shares) {
        for (size_t i = 0; i < result.size(); ++i) result[i] = merged(start[i], result[i], share[i], merge);
    }
    part.cells.write(result);
}

}  // namespace

void combine(const Array& copy, const Array& split, Merge merge) {
    Team& team = *team_of(split.device());
    team.together([&] {
        switch (split.type().scalar()) {
            case Scalar::f32: return combine_as<float>(team, copy, split, merge);
            case Scalar::i32: return combine_as<int32_t>(team, copy, split, merge);
            case Scalar::u32: return combine_as<uint32_t>(team, copy, split, merge);
            default: return combine_as<int64_t>(team, copy, split, merge);
        }
    });
}

}  // namespace widegrid::runtime
