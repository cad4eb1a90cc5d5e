// The later axes of a distance transform. Each cell takes the best site among those of the cells of its line.
//
// A line is cut into bands. Three dispatches find each band's hull, probe which bands are best where, and
// fill the cells from those. Bands grow with the root of the length, so that probing takes near-linear work
// too.
#pragma once

#include <array>
#include <vector>

#include "ops/block.hpp"

namespace widegrid::ops::distance {

/// What holds for a whole transform.
struct Problem {
    Extent grid{};
    /// The order in which the axes are done.
    size_t mask_axis = 0;
    size_t middle_axis = 1;
    size_t last_axis = 2;
    std::array<double, 3> spacing{1, 1, 1};
    Scalar type = Scalar::f64;
    int64_t indices = 0;  ///< How many of the last axes get an index.
    bool negative =
        false;  ///< The distances are subtracted from a result that is zero wherever they are not.

    /// Whether positions need more than 16 bits, and squared distances more than 32.
    [[nodiscard]] bool wide() const;
    /// What the middle pass hands to the last for each cell.
    [[nodiscard]] Type way_type() const;
    [[nodiscard]] int64_t entry_bytes() const { return wide() ? 16 : 8; }
};

/// A block, and the distances in it between neighbours along each axis.
struct Strided {
    Block block;
    Extent strides{};
};

/// For a box whose axes are in this order, outermost first.
Extent strides_of(const Extent& size, const std::array<size_t, 3>& order = {0, 1, 2});

class LinePass {
public:
    /// Lines longer than `most_cells` are done in segments.
    LinePass(Operation& operation, const Problem& problem, size_t axis, int64_t most_cells);

    [[nodiscard]] size_t axis() const { return axis_; }
    /// Whether the source holds marks, not ways.
    [[nodiscard]] bool reads_marks() const;
    [[nodiscard]] int64_t segment() const { return segment_; }

    /// Offers the sites in `from` to the cells of `to`. Both are segments of the same lines, and for each
    /// `to`, every `from` must come in order. The target is ways, or after the last axis distances; `indices`
    /// are laid out like it, last axis first.
    void run(const Region& from, const Strided& source, const Region& to, const Strided& target,
             const std::vector<Block>& indices = {});

private:
    [[nodiscard]] std::vector<int64_t> job(const Region& from, const Extent& source_strides, const Region& to,
                                           const Extent& target_strides) const;

    runtime::Context* context_;
    Problem problem_;
    size_t axis_;
    int64_t band_ = 0;
    int64_t segment_ = 0;
    Block kept_;  ///< The best entries of the segments so far.
};

}  // namespace widegrid::ops::distance
