// Life and the other two-state rules on eight neighbours, at one bit a cell. Results are exact on every
// device.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "widegrid/simulation.hpp"

namespace widegrid {

/// Bit n stands for n live neighbours. The default is Conway's rule.
struct LifeRule {
    uint32_t birth = 1U << 3;
    uint32_t survival = (1U << 2) | (1U << 3);

    /// Reads "B3/S23", "b3s23", "S23/B3" or "23/3". Throws InputError.
    static LifeRule parse(std::string_view text);

    bool operator==(const LifeRule&) const = default;
};

/// "B3/S23".
std::string to_string(const LifeRule& rule);

struct LifePattern {
    /// Live cells side by side.
    struct Run {
        uint64_t row = 0;
        uint64_t column = 0;
        uint64_t length = 1;

        bool operator==(const Run&) const = default;
    };

    uint64_t rows = 0;
    uint64_t columns = 0;
    std::vector<Run> runs;
    std::string rule;  ///< As the file spells it; empty if it names none.

    /// Reads RLE or plaintext, in time and memory proportional to the text. `name` is the file name in
    /// messages. Throws InputError.
    static LifePattern parse(std::string_view text, std::string_view name = "pattern");
};

/// Random cells. The same seed and shape give the same cells on every device.
struct LifeSoup {
    double density = 0.5;  ///< Each cell's chance of being alive, rounded to a multiple of 2^-24.
    uint64_t seed = 0;
};

enum class LifeEdges : uint8_t { wrap, dead };

struct LifeOptions {
    std::optional<LifeRule> rule;  ///< Unset: the pattern's, or else Conway's.
    LifeEdges edges = LifeEdges::wrap;
};

/// A grid has two axes, each of 1 to 2^32 - 1 cells. The constructors throw InputError.
class Life final : public Simulation {
public:
    /// From bools, or numbers that fit a u8. Any but zero is alive. The array stays as it is.
    explicit Life(const Array& cells, const LifeOptions& options = {});
    /// The pattern must fit. It is centred, with any odd row or column left over after it.
    Life(const Device& device, const Shape& shape, const LifePattern& pattern,
         const LifeOptions& options = {});
    Life(const Device& device, const Shape& shape, const LifeSoup& soup, const LifeOptions& options = {});

    [[nodiscard]] const Shape& shape() const { return shape_; }
    [[nodiscard]] const LifeRule& rule() const { return rule_; }
    /// The live cells. Waits for the device.
    [[nodiscard]] uint64_t population() const;

    [[nodiscard]] uint64_t size() const override { return cell_count(shape_); }
    /// A new array of u8, 0 or 1.
    [[nodiscard]] Array result() const override;
    /// The simulation's own words.
    [[nodiscard]] Picture picture() const override;

private:
    /// All dead.
    Life(const Device& device, const Shape& shape, LifeRule rule, LifeEdges edges);

    void advance(const RunOptions& options) override;
    /// The unused bits of a row's last word.
    [[nodiscard]] uint32_t spare() const;

    Shape shape_;
    LifeRule rule_;
    LifeEdges edges_;
    Array words_;
    Kernel kernel_;
};

}  // namespace widegrid
