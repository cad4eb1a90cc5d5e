// The front end: kernel text to a Program.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lang/program.hpp"
#include "widegrid/diagnostic.hpp"
#include "widegrid/limits.hpp"
#include "widegrid/parameter.hpp"

namespace widegrid::lang {

/// What a Program depends on, besides the text.
struct Specialisation {
    std::map<std::string, Value> constants;  ///< For @const parameters; missing ones take their defaults.
    std::optional<uint32_t> rank;            ///< Of the arrays. Unset: whichever the kernel's text suits.
    Features features;
    /// Of tables and accums, from 1 to 4. Missing: whichever the kernel's text suits.
    std::map<std::string, uint32_t> ranks;
    /// Whether table reads may miss and give zeros, on which a loop might never end. Loops then give up once
    /// the generator's `wg_missed` is set.
    bool reads_may_miss = false;
};

/// A parsed kernel file. Immutable, and cheap to copy.
class Module {
public:
    /// Throws KernelError.
    Module(std::string_view source, std::string file);

    /// In order of first appearance.
    [[nodiscard]] const std::vector<Parameter>& parameters() const;

    [[nodiscard]] const std::vector<Diagnostic>& warnings() const;

    /// Checks types, unrolls loops and specialises helpers. Throws KernelError, or InputError for a constant
    /// that is missing or does not fit.
    [[nodiscard]] Program specialise(const Specialisation& request) const;

    /// An error at a place in the file, or about the whole file.
    [[nodiscard]] Diagnostic diagnose(std::optional<Span> where, std::string message,
                                      std::string help = {}) const;

private:
    struct Parsed;
    std::shared_ptr<const Parsed> parsed_;
};

}  // namespace widegrid::lang
