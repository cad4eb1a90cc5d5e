// What the functions of one specialisation share.
#pragma once

#include <array>
#include <cstdint>
#include <exception>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lang/draft.hpp"
#include "lang/source.hpp"
#include "lang/syntax.hpp"
#include "widegrid/limits.hpp"

namespace widegrid::lang {

/// A helper, lowered for some of its arguments.
struct Instance {
    uint32_t declaration = 0;
    TypedConstant result;  ///< The type is null if it returns nothing.
    bool indexes_at_run_time = false;
    uint64_t reads = 0;                     ///< See Lowering::reads_.
    bool accumulates = false;               ///< It takes an accum, so each call is a statement.
    std::optional<Mistake> needs_constant;  ///< Why it cannot be lowered with so few constants.
};

/// Thrown at the first arithmetic on a 64-bit type that the adapter has, to start again with that type
/// native.
struct NeedsNative : std::exception {
    explicit NeedsNative(Base type) : base(type) {}
    Base base;
};

class Compilation {
public:
    Compilation(const File& syntax, const std::vector<TypedConstant>& values, Types known)
        : file(syntax), globals(values), types(std::move(known)) {}

    const File& file;
    const std::vector<TypedConstant>& globals;  ///< A constant's value, or the type that is declared.
    Types types;
    Features available;
    bool reads_may_miss = false;
    Features native;  ///< The 64-bit types that are not held as vec2<u32>.

    std::optional<uint32_t> rank;
    std::optional<Span> rank_origin;  ///< The offsets that decided it.
    bool uses_rank = false;
    std::map<uint32_t, std::optional<uint32_t>>
        own_ranks;  ///< Of the tables and accums that have their own shape.
    /// For each rank that is needed before anything decides it, how many candidates have failed so far.
    std::vector<uint32_t> guesses;
    size_t guesses_made = 0;

    std::vector<Declaration> declarations;
    std::vector<Tap> taps;
    std::vector<std::array<Tap, 2>> roams;  ///< The corners of each roaming read.
    std::vector<Hole> holes;
    std::vector<Lookup> lookups;
    std::map<std::vector<uint64_t>, Instance> instances;

    Span statement;  ///< The one being lowered.
    uint64_t work = 0;
    uint64_t counting_work = 0;
    uint32_t depth = 0;
    uint32_t widest_indexed_cell = 0;  ///< The longest part of a cell that was indexed at run time.

    /// Counts steps against max_work.
    void spend(uint64_t steps);

    /// Of a table or an accum.
    std::optional<uint32_t>& rank_of(uint32_t parameter);
    /// The next of `guesses`. `likeliest` is 1 or 2.
    uint32_t guess_rank(uint32_t likeliest);

    std::string tap(const Tap& wanted);
    std::string hole(Hole wanted);
    /// The name of the function that does it.
    std::string lookup(const Lookup& wanted);
    uint32_t declare(Declaration declaration);

    // spelling.cpp
    std::string spell(TypeRef type);
    std::string spell(TypeRef type, const Constant& value);
    /// A module-scope constant, for indexing at run time.
    std::string spell_table(TypeRef type, const Constant& value, std::string_view name);
    const std::string& field_name(TypeRef type, uint32_t index);
    /// The name of a function in a file of fixed WGSL, which the output then includes.
    std::string fixed(std::string_view text, std::string_view function);
    /// Whether scalars of this base are held as vec2<u32>, and its vectors as arrays of those.
    [[nodiscard]] bool is_emulated(Base base) const;
    /// `what` is the operation that needs it, such as "'+'".
    void require_native(Base base, Span where, std::string_view what) const;

private:
    struct Record {
        uint32_t declaration = 0;
        std::vector<std::string> fields;
    };

    const Record& record(TypeRef type);
    std::string spell(Base base, Number number);

    std::map<Tap, size_t> tap_ids_;
    std::map<TypeRef, Record> records_;
    std::map<std::string, uint32_t> tables_;
    std::map<const char*, uint32_t> files_;
};

/// One level of max_total_nesting, and one step of work.
class Nested {
public:
    Nested(Compilation& compilation, Span where);
    ~Nested() { --depth_; }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;

private:
    uint32_t& depth_;
};

}  // namespace widegrid::lang
