// The words that WGSL keeps for itself, and names for the output that avoid them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

namespace widegrid::lang {

bool is_keyword(std::string_view word);

/// Hands out ASCII names that are distinct, legal in WGSL, and hide nothing predeclared or generated.
class Names {
public:
    /// The names also differ from those of `outer`.
    explicit Names(const Names* outer = nullptr) : outer_(outer) {}

    /// The user's own name where that is possible.
    std::string take(std::string_view wanted);
    /// For the front end's own names, which start with "wg_".
    std::string take_own(std::string_view wanted);

private:
    std::string distinct(const std::string& stem);

    const Names* outer_;
    std::unordered_map<std::string, uint32_t> taken_;  ///< With the last suffix tried for each.
};

}  // namespace widegrid::lang
