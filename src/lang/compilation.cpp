#include "lang/compilation.hpp"

#include <fmt/format.h>

#include "lang/bounds.hpp"

namespace widegrid::lang {

void Compilation::spend(uint64_t steps) {
    work += steps;
    if (work <= max_work) return;
    fail(statement, fmt::format("unrolling and evaluating constants takes more than {} steps", max_work),
         "shorten the loops that offsets depend on, or compute large tables beforehand and pass them as "
         "@const");
}

std::optional<uint32_t>& Compilation::rank_of(uint32_t parameter) {
    if (const auto own = own_ranks.find(parameter); own != own_ranks.end()) return own->second;
    uses_rank = true;
    return rank;
}

uint32_t Compilation::guess_rank(uint32_t likeliest) {
    if (guesses_made == guesses.size()) guesses.push_back(0);
    const std::array<uint32_t, max_table_rank> candidates{likeliest, 3 - likeliest, 3, 4};
    return candidates.at(guesses[guesses_made++]);
}

std::string Compilation::tap(const Tap& wanted) {
    const auto [found, fresh] = tap_ids_.emplace(wanted, taps.size());
    if (fresh) taps.push_back(wanted);
    return mark(Mark::tap, found->second);
}

std::string Compilation::hole(Hole wanted) {
    holes.push_back(wanted);
    return mark(Mark::hole, holes.size() - 1);
}

std::string Compilation::lookup(const Lookup& wanted) {
    lookups.push_back(wanted);
    return mark(Mark::lookup, lookups.size() - 1);
}

uint32_t Compilation::declare(Declaration declaration) {
    declarations.push_back(std::move(declaration));
    return static_cast<uint32_t>(declarations.size() - 1);
}

Nested::Nested(Compilation& compilation, Span where) : depth_(compilation.depth) {
    if (depth_ >= max_total_nesting) {
        fail(where,
             fmt::format("calls, blocks and expressions together nest at most {} deep", max_total_nesting));
    }
    compilation.spend(1);
    ++depth_;
}

}  // namespace widegrid::lang
