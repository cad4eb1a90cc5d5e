// The later axes of a distance transform. Each cell takes the best site among those of the cells of its line.
// distance_search.wgsl has the method.
#pragma once

#include <array>
#include <vector>

#include "ops/block.hpp"
#include "ops/shader.hpp"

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
    /// The distances are subtracted from a result that is zero wherever they are not.
    bool negative = false;

    /// Whether positions need more than 16 bits, and squared distances more than 32.
    [[nodiscard]] bool wide() const;
    /// What the middle pass hands to the last for each cell.
    [[nodiscard]] Type way_type() const;
    /// The most that a pass binds for each cell, other than marks.
    [[nodiscard]] int64_t cell_bytes() const { return wide() ? 16 : 8; }
    /// More than any squared distance in cells, where that is not wide.
    [[nodiscard]] int64_t far() const;
    [[nodiscard]] bool sampled() const { return spacing != std::array{1.0, 1.0, 1.0}; }
    /// Whether the axes' spacings differ.
    [[nodiscard]] bool weighted() const { return spacing[0] != spacing[1] || spacing[1] != spacing[2]; }
};

/// A block, and the distances in it between neighbours along each axis.
struct Strided {
    Block block;
    Extent strides{};
};

/// For a box whose axes are in this order, outermost first.
Extent strides_of(const Extent& size, const std::array<size_t, 3>& order = {0, 1, 2});

/// Makes a scratch block large enough. Reusing one spares an allocation for each size that parts have.
void reserve(runtime::Context& context, Block& block, const Type& type, int64_t cells);

class LinePass {
public:
    /// Lines longer than `most_cells` are done in segments.
    LinePass(Operation& operation, const Problem& problem, size_t axis, int64_t most_cells);

    [[nodiscard]] size_t axis() const { return axis_; }
    [[nodiscard]] int64_t segment() const { return segment_; }

    /// Offers the sites in `from` to the cells of `to`. Both are segments of the same lines, and for each
    /// `to`, every `from` must come in order. The target is ways, or after the last axis distances; `indices`
    /// are laid out like it, last axis first.
    void run(const Region& from, const Strided& source, const Region& to, const Strided& target,
             const std::vector<Block>& indices = {});

private:
    /// How the heights and probes of lines are stored, and dealt to workgroups.
    struct Layout {
        int64_t pitch = 0;   ///< Quads of a line.
        int64_t probes = 0;  ///< Of a line.
        int64_t team = 1;    ///< Lines of a workgroup: a power of two.
        /// The room in workgroup memory, or none if the lines are too long for it.
        int64_t local_quads = 0;
        int64_t local_probes = 0;
    };

    [[nodiscard]] int64_t quad_bytes() const { return problem_.wide() && !problem_.weighted() ? 32 : 16; }
    [[nodiscard]] Layout layout_for(int64_t lines) const;
    [[nodiscard]] Shader shader_for(const Layout& layout) const;
    [[nodiscard]] std::vector<int64_t> job(const Layout& layout, const Region& from,
                                           const Extent& source_strides, const Region& to,
                                           const Extent& target_strides) const;

    runtime::Context* context_;
    Problem problem_;
    size_t axis_;
    int64_t segment_;
    int64_t radix_;
    Block heights_;
    Block probes_;
    Block kept_;  ///< The best of the segments so far.
};

}  // namespace widegrid::ops::distance
