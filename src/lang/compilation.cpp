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

std::string Compilation::tap(const Tap& wanted) {
    const auto [found, fresh] = tap_ids_.emplace(wanted, taps.size());
    if (fresh) taps.push_back(wanted);
    return mark(Mark::tap, found->second);
}

std::string Compilation::hole(Hole wanted) {
    holes.push_back(wanted);
    return mark(Mark::hole, holes.size() - 1);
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
