#include "view/tile.hpp"

#include <algorithm>
#include <cmath>

#include "layout/rounding.hpp"
#include "view/crew.hpp"
#include "view_average.wgsl.hpp"
#include "view_light.wgsl.hpp"
#include "view_tally.wgsl.hpp"

namespace widegrid::view {
namespace {

constexpr int64_t tally_bytes = 16;
// In one dispatch. More, under a single pixel, would keep one workgroup busy for too long.
constexpr int64_t most_crew_cells = int64_t{1} << 24;

// The first bin that overlaps some cells, and how many do.
std::pair<int64_t, int64_t> overlap(const Bins& bins, int64_t low, int64_t high) {
    const int64_t first = std::ranges::upper_bound(bins.edges, low) - bins.edges.begin() - 1;
    return {first, std::ranges::lower_bound(bins.edges, high) - bins.edges.begin() - first};
}

int64_t widest_of(const Bins& bins) {
    int64_t widest = 1;
    for (size_t i = 1; i < bins.edges.size(); ++i)
        widest = std::max(widest, bins.edges[i] - bins.edges[i - 1]);
    return widest;
}

}  // namespace

int64_t Tile::side_within(int64_t bytes) {
    constexpr int64_t most_further_bins = 3;
    return static_cast<int64_t>(std::sqrt(round_down(bytes / tally_bytes, 16))) - most_further_bins;
}

Tile::Tile(runtime::Context& context, const Frame& frame, const Region& area, int64_t halo)
    : pixels(area),
      columns(frame.x.bins(area.low[x_axis], area.high[x_axis], halo)),
      rows(frame.y.bins(area.low[y_axis], area.high[y_axis], halo)) {
    std::vector<uint32_t> words;
    const auto add = [&](int64_t whole, double part) {
        words.insert(words.end(), {static_cast<uint32_t>(whole), static_cast<uint32_t>(float_word(part))});
    };
    for (const Bins* bins : {&columns, &rows}) {
        for (const double position : bins->positions)
            add(static_cast<int64_t>(position), position - std::floor(position));
    }
    for (const Bins* bins : {&columns, &rows}) {
        for (size_t i = 1; i < bins->edges.size(); ++i)
            add(bins->edges[i - 1],
                1 / static_cast<double>(std::max<int64_t>(bins->edges[i] - bins->edges[i - 1], 1)));
        add(bins->edges.back(), 0);
    }
    table = upload(context, words);
}

Region Tile::cells() const {
    return rectangle(rows.edges.front(), columns.edges.front(), rows.edges.back(), columns.edges.back());
}

ops::Block Tile::average(const Subject& subject, const Pieces& pieces, const Scale& scale) const {
    runtime::Context& context = pieces.context();
    const int64_t lanes = ops::lanes_within(context.limits());
    ops::Shader shader("a picture", wgsl::view_average);
    pieces.add_to(shader.include(wgsl::view_tally).include(wgsl::view_light), 3, scale.exact);
    add_crews(shader, lanes);

    ops::Block bins = ops::Block::make(context, Type::vector(Scalar::f32, 4), rows.count() * columns.count(),
                                       ops::Block::Contents::zeros);
    const int64_t edges = pixels.size()[x_axis] + pixels.size()[y_axis];
    const int64_t high = widest_of(rows);
    const int64_t wide = widest_of(columns);
    const auto add = [&](const Piece& piece, const Region& part) {
        const Region within = part.shifted(Extent{} - piece.cells.low);
        const auto [left, across] = overlap(columns, part.low[x_axis], part.high[x_axis]);
        const auto [top, down] = overlap(rows, part.low[y_axis], part.high[y_axis]);
        const Crew crew(std::min(high, part.size()[y_axis]),
                        ceil_div(std::min(wide, part.size()[x_axis]), subject.packing()), lanes);
        const Words job =
            joined({{columns.count(), edges, edges + columns.count() + 1, left, top, across, down},
                    xy(within.low),
                    xy(within.high),
                    xy(piece.cells.low),
                    {0, 0},
                    crew.words(),
                    scale.words,
                    piece.words});
        shader.run(context, ceil_div(across * down * crew.size(), lanes), job,
                   {table.window, bins.window, piece.window}, work_of(subject, part));
    };
    const Extent block =
        high * wide > most_crew_cells ? contiguous_block(cells().size(), most_crew_cells) : cells().size();
    for_each_block(cells(), block, [&](const Region& wanted) {
        pieces.for_each(wanted, [&](const Piece& piece) { add(piece, intersect(piece.cells, wanted)); });
    });
    return bins;
}

}  // namespace widegrid::view
