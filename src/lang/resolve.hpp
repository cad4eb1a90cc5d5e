// The checks that need no types. They cover the whole file, including what a specialisation drops.
#pragma once

#include "lang/syntax.hpp"

namespace widegrid::lang {

/// Binds each name to its declaration and orders the globals. Throws Mistake for an unknown or repeated name,
/// a cycle, a misplaced jump or a missing return.
void resolve(File& file);

}  // namespace widegrid::lang
