// The dispatches that a sort is made of. Each works on cells that fit one binding.
#pragma once

#include <cstdint>
#include <optional>

#include "ops/block.hpp"
#include "ops/shader.hpp"

namespace widegrid::ops::sorting {

inline constexpr int64_t digits = 256;

/// Lets sorted keys start anywhere in their block, and go on in another.
struct Seam {
    Run before;  ///< Of the first block.
    Block further;
};

/// Keys, and what moves with them: blocks of words, or of pairs of words. Only the keys that a sort starts
/// from may be narrower.
struct Pairs {
    std::optional<Block> keys;
    std::optional<Block> values;
    std::optional<Seam> seam;
};

/// Rows of equal length. If the target has values and the source has none, each is the cell that its key
/// comes from, plus `first_number`.
struct Rows {
    int64_t count = 0;
    int64_t length = 0;
    int64_t first_number = 0;

    [[nodiscard]] int64_t cells() const { return count * length; }
};

/// Makes a key's digit the number of splitters that are at most the key.
struct Split {
    Block splitters;  ///< 2^bits - 1 ascending u64, as Passes::sample gives them.
    int64_t bits = 0;
    Block ends;  ///< Its `row` of `digits` words gets the number of keys up to each digit.
    int64_t row = 0;
};

class Passes {
public:
    Passes(runtime::Context& context, Scalar key);

    /// The longest rows for sort_rows().
    [[nodiscard]] int64_t tile() const;

    void sort_rows(const Rows& rows, const Pairs& from, const Pairs& to) const;
    /// A stable sort of each row by one byte of the keys.
    void scatter(const Rows& rows, const Pairs& from, const Pairs& to, int64_t byte) const;
    void scatter(const Rows& rows, const Pairs& from, const Pairs& to, const Split& split) const;

    /// Fills a run of `samples` with some of the keys, as u64 in the keys' order. `cells` is at least its
    /// count.
    void sample(const Block& keys, int64_t cells, const Block& samples, const Run& run) const;

private:
    [[nodiscard]] Shader reader(std::string_view wgsl, const Block& keys, int64_t items) const;
    void move(Shader shader, int64_t items, int64_t tiles, const Rows& rows, std::vector<int64_t> job,
              std::vector<gpu::Window> windows, const Pairs& from, const Pairs& to) const;
    void scatter(const Rows& rows, const Pairs& from, const Pairs& to, int64_t byte,
                 const Split* split) const;

    runtime::Context& context_;
    Scalar key_;
    int64_t lanes_;
};

}  // namespace widegrid::ops::sorting
