#include "widegrid/life.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "layout/rounding.hpp"
#include "life.wgsl.hpp"
#include "life_count.wgsl.hpp"
#include "life_pack.wgsl.hpp"
#include "life_soup.wgsl.hpp"
#include "life_unpack.wgsl.hpp"
#include "runtime/team/split.hpp"
#include "widegrid/error.hpp"
#include "widegrid/generate.hpp"
#include "widegrid/reduce.hpp"

namespace widegrid {
namespace {

constexpr uint64_t word_bits = 32;
constexpr int density_digits = 24;

Shape words_of(const Shape& shape) {
    constexpr uint64_t longest = std::numeric_limits<uint32_t>::max();
    if (shape.size() != 2 || std::ranges::min(shape) == 0 || std::ranges::max(shape) > longest) {
        throw InputError(fmt::format("Life needs 2 axes of 1 to {} cells, not the shape {}", longest,
                                     format_shape(shape)));
    }
    return {shape[0], ceil_div(shape[1], word_bits)};
}

LifeRule checked(LifeRule rule) {
    if ((rule.birth | rule.survival) >> 9 != 0)
        throw InputError("a rule cannot count more than 8 neighbours");
    return rule;
}

Shape holding(const Shape& shape, const LifePattern& pattern) {
    words_of(shape);
    if (pattern.rows > shape[0] || pattern.columns > shape[1]) {
        throw InputError(
            fmt::format("the pattern is {}x{} cells (rows x columns), larger than the grid's shape {}",
                        pattern.rows, pattern.columns, format_shape(shape)));
    }
    for (const LifePattern::Run& run : pattern.runs) {
        if (run.row >= pattern.rows || run.column > pattern.columns ||
            run.length > pattern.columns - run.column)
            throw InputError(fmt::format("a run in row {} lies outside its pattern", run.row));
    }
    return shape;
}

LifeRule rule_for(const LifePattern& pattern, const LifeOptions& options) {
    if (options.rule) return *options.rule;
    return pattern.rule.empty() ? LifeRule{} : LifeRule::parse(pattern.rule);
}

// One of the two is a table, but is read only in the cell's own row. So no rank needs another's rows.
void repack(std::string_view source, const std::string& name, const Array& bytes, const Array& words) {
    runtime::on_every_rank(words.device(), [&] {
        Kernel(runtime::working_device(words.device()), source,
               name)({{"bytes", runtime::part_of(bytes).cells}, {"cells", runtime::part_of(words).cells}});
    });
}

void set_bits(std::span<uint32_t> words, uint64_t first, uint64_t count) {
    while (count > 0) {
        const uint64_t taken = std::min(count, word_bits - (first % word_bits));
        words[first / word_bits] |=
            static_cast<uint32_t>(((uint64_t{1} << taken) - 1) << (first % word_bits));
        first += taken;
        count -= taken;
    }
}

// Writes bands of rows, so that the host holds little and empty stretches cost nothing.
void draw(Array& words, const LifePattern& pattern, uint64_t top, uint64_t left) {
    constexpr uint64_t band_words = 1 << 20;
    std::vector<LifePattern::Run> runs = pattern.runs;
    std::ranges::sort(runs, {}, &LifePattern::Run::row);
    const uint64_t indent = left % word_bits;
    const uint64_t width = ceil_div(indent + pattern.columns, word_bits);
    for (auto run = runs.begin(); run != runs.end() && width > 0;) {
        const uint64_t first = run->row;
        const uint64_t rows = std::clamp<uint64_t>(band_words / width, 1, pattern.rows - first);
        std::vector<uint32_t> band(rows * width);
        for (; run != runs.end() && run->row < first + rows; ++run)
            set_bits(std::span(band).subspan((run->row - first) * width), indent + run->column, run->length);
        words.write({{top + first, left / word_bits}, {rows, width}}, band);
    }
}

}  // namespace

Life::Life(const Device& device, const Shape& shape, LifeRule rule, LifeEdges edges)
    : shape_(shape),
      rule_(checked(rule)),
      edges_(edges),
      words_(device, words_of(shape), Scalar::u32),
      kernel_(device, wgsl::life, "life.wgsl") {}

Life::Life(const Array& cells, const LifeOptions& options)
    : Life(cells.device(), cells.shape(), options.rule.value_or(LifeRule{}), options.edges) {
    repack(wgsl::life_pack, "life_pack.wgsl", cells, words_);
}

Life::Life(const Device& device, const Shape& shape, const LifePattern& pattern, const LifeOptions& options)
    : Life(device, holding(shape, pattern), rule_for(pattern, options), options.edges) {
    draw(words_, pattern, (shape[0] - pattern.rows) / 2, (shape[1] - pattern.columns) / 2);
}

Life::Life(const Device& device, const Shape& shape, const LifeSoup& soup, const LifeOptions& options)
    : Life(device, shape, options.rule.value_or(LifeRule{}), options.edges) {
    if (std::isnan(soup.density) || soup.density < 0 || soup.density > 1)
        throw InputError(fmt::format("the density must be from 0 to 1, not {}", soup.density));
    const Kernel stir(device, wgsl::life_soup, "life_soup.wgsl");
    const auto digits = static_cast<uint32_t>(std::lround(std::ldexp(soup.density, density_digits)));
    const auto add_digit = [&](const Integers& bits, int digit) {
        // An odd multiplier keeps the digits of nearby seeds apart, and no two seeds alike.
        const uint64_t seed = (soup.seed * 0x9e3779b97f4a7c15) + static_cast<uint64_t>(digit);
        stir({{"cells", words_},
              {"noise", random(device, words_.shape(), Scalar::u32, bits, seed)},
              {"raise", (digits >> digit) & 1},
              {"spare", spare()}});
    };
    if (digits >> density_digits != 0)
        add_digit({.low = std::numeric_limits<uint32_t>::max()}, density_digits);
    for (int digit = std::countr_zero(digits); digit < density_digits; ++digit) add_digit({}, digit);
}

uint32_t Life::spare() const {
    return static_cast<uint32_t>(round_up(shape_[1], word_bits) - shape_[1]);
}

void Life::advance(const RunOptions& options) {
    RunOptions run = options;
    run.boundary = edges_ == LifeEdges::wrap ? Mode::wrap : Mode::constant;
    kernel_({{"cells", words_}, {"birth", rule_.birth}, {"survival", rule_.survival}, {"spare", spare()}},
            run);
}

uint64_t Life::population() const {
    const Array counts(words_.device(), words_.shape(), Scalar::u8);
    Kernel(words_.device(), wgsl::life_count, "life_count.wgsl")({{"cells", words_}, {"counts", counts}});
    return reduce(counts, Reduction::sum).read<uint64_t>().front();
}

Array Life::result() const {
    Array bytes(words_.device(), shape_, Scalar::u8);
    repack(wgsl::life_unpack, "life_unpack.wgsl", bytes, words_);
    return bytes;
}

Picture Life::picture() const {
    return {words_, {.show = Show::bits, .colorbar = false, .columns = shape_[1]}};
}

}  // namespace widegrid
