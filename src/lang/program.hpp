// A kernel file, checked and specialised: what the front end hands to the code generator.
//
// Each @kernel function is a phase, and becomes a pure WGSL function of one cell:
//
//     fn wg_kernel_heat(wg_cell: <cell_type>) -> <result_type> {
//         var u = <tap 0>;
//         u += <value alpha> * (<tap 1> + <tap 2> + ...);
//         return <result_type>(u);
//     }
//
// The parts in angle brackets are holes, which the code generator fills with primary expressions or type
// names. They may refer to `wg_cell`, so helpers that contain holes take it as their first parameter too.
//
// Everything that crosses a hole or the result is one leaf, in its carrier type: f32 for f32, f16 and unorm8;
// i32 for i8, i16 and i32; u32 for u8, u16, u32 and bool (0 or 1); vec2<u32>(low, high) for the 64-bit types.
// The code generator rounds and saturates results to their stored type.
//
// The generator's own module-scope names start with "wg_". The front end renames whatever the user has
// declared under such a name or under one that WGSL predeclares, and names its own additions "wg_kernel_..."
// and "wg_lang_...".
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace widegrid::lang {

/// Bytes of the kernel file.
struct Span {
    uint32_t begin = 0;
    uint32_t end = 0;

    bool operator==(const Span&) const = default;
};

struct Hole {
    enum class Kind : uint8_t {
        tap,          ///< Phase::taps[index].
        value,        ///< Leaf `leaf` of the value parameter `index`.
        index,        ///< u32 at rank 1, else vecN<u32>.
        shape,        ///< The same.
        index64,      ///< vec2<u32>.
        iteration,    ///< u32.
        cell_type,    ///< The type of `wg_cell`.
        result_type,  ///< A struct with a member for each leaf of each of Phase::writes, in order.
        /// The name of a function that reads the table `index`: fn(low: C, high: C) -> a struct with the
        /// members leaf0, leaf1 and so on. C is u32 at rank 1, else vecN<u32>; `low` and `high` are the
        /// halves of signed 64-bit coordinates. The function applies the boundary.
        table_read,
        table_shape,  ///< Of the table or accum `index`: a C.
        /// The name of a function fn(low: C, high: C, value: T) that combines a value into the accum `index`.
        /// `leaf` is the Combine.
        accumulate,
        /// The name of a function fn(wg_cell.place, offset: vec3<i32>) that reads the leaf `leaf` of a
        /// neighbour in the array `index`. It applies the boundary.
        roaming_read,
        /// The name of a function fn(shift: u32) that gives the leaf `leaf + shift` of the value parameter
        /// `index`. The leaves from `leaf` to that one are all of one scalar of at most 32 bits.
        shifted_value,
    };

    Kind kind = Kind::tap;
    uint32_t index = 0;
    uint32_t leaf = 0;
};

/// A call of Phase::row_helpers[helper] for its rows[row].
struct RowCall {
    uint32_t helper = 0;
    uint32_t row = 0;
};

/// WGSL text, or a hole.
struct Piece {
    std::string text;
    std::optional<Hole> hole;
    std::optional<Span> origin;   ///< What the user wrote for it.
    std::optional<RowCall> call;  ///< Set if the text is that call, whose result may take its place.
};

using Code = std::vector<Piece>;

/// A neighbour's offset. The last axis is always [2], so a 2-D offset (dy, dx) is {0, dy, dx}.
using Offset = std::array<int32_t, 3>;

/// One leaf of one cell that a phase reads, as it was before the phase.
struct Tap {
    uint32_t parameter = 0;  ///< Into Module::parameters().
    uint32_t leaf = 0;
    Offset offset{};

    auto operator<=>(const Tap&) const = default;
};

enum class Combine : uint8_t { add, min, max };

/// A phase's use of a table or an accum.
struct Lookup {
    uint32_t parameter = 0;
    std::optional<Combine> combine;  ///< Unset for reading a table.
    bool wide = false;               ///< Whether some coordinate may be neither an i32 nor a u32.

    auto operator<=>(const Lookup&) const = default;
};

/// A helper that a phase calls for several rows: offsets along the array's first axis. It reads one row, and
/// nothing else tells it which, so cells above one another can share its results.
struct RowHelper {
    std::string function;        ///< Its copy for one of the rows: fn(wg_cell) -> `type`.
    std::vector<uint32_t> taps;  ///< Those of the phase that this copy reads.
    std::string type;
    uint32_t leaves = 0;  ///< Of the type.
    std::vector<int32_t> rows;
    uint64_t operations = 0;  ///< Of one call.
};

struct Phase {
    std::string name;       ///< The user's.
    std::string function;   ///< In `code`.
    Code code;              ///< The function, and the helpers specialised for it that contain holes.
    std::vector<Tap> taps;  ///< Distinct. Only the leaves that are used: `f[0, 1][3]` is one tap.
    /// The parameters that it stores: every out, and every inout that it may change. With none, the function
    /// returns nothing.
    std::vector<uint32_t> writes;
    /// Those of them that only receive another's cell, as that was before the phase; each with that other.
    std::map<uint32_t, uint32_t> copies;
    std::vector<Lookup> lookups;  ///< Distinct.
    std::vector<RowHelper> row_helpers;
    std::set<uint32_t> row_taps;  ///< The taps that only the calls of those read.
    /// Whether it has roaming reads: those whose offsets are known only at run time. For each leaf that is
    /// read so, two of its taps are opposite corners of a box around all those offsets.
    bool roams = false;
    bool uses_index = false;
    bool uses_shape = false;
    bool uses_index64 = false;
    bool uses_iteration = false;
    /// Whether a loop's trip count is known only at run time. Such code may never end on arbitrary input.
    bool unbounded = false;
    /// About how many scalar operations one cell takes, with one turn of each unbounded loop.
    uint64_t operations = 0;
};

struct Program {
    /// The rank that the offsets, index() or shape() commit it to; unset when any rank will do.
    std::optional<uint32_t> rank;
    /// The rank of each table and accum, by parameter: as requested, or else as the text suits. 0 for others.
    std::vector<uint32_t> ranks;
    Code declarations;  ///< Structs, constants and helpers without holes.
    std::vector<Phase> phases;
};

}  // namespace widegrid::lang
