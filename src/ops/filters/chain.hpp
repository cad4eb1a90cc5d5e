// A filter as a list of stages, which is planned in full and then run as kernels.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ops/filters/stage.hpp"
#include "ops/operation.hpp"

namespace widegrid::ops::filters {

class Chain {
public:
    Chain(const Array& input, const FilterOptions& options);

    /// The type of the latest result, and its number for Stage::Read.
    [[nodiscard]] Scalar type() const;
    [[nodiscard]] size_t latest() const { return stages_.size(); }
    [[nodiscard]] Scalar output() const { return output_; }
    [[nodiscard]] double cval() const { return cval_; }
    [[nodiscard]] const Device& device() const { return input_.device(); }

    /// A stage that reads the latest result as `from`, and compares its cells.
    [[nodiscard]] Stage comparing(std::string_view wgsl, const Placed& window, Fold fold) const;
    /// One that computes with them, and gives the output type. Adds a cast first if they cannot hold cval.
    /// `gain` is the sum of the weights' magnitudes if all are whole numbers, and else infinite.
    Stage computing(std::string_view wgsl, const Placed& window, double gain);

    void add(Stage stage) { stages_.push_back(std::move(stage)); }
    /// Adds a filter_fold stage; a long line becomes several.
    void add_fold(Stage stage);
    /// Casts the latest result, unless it has that type.
    void cast(Scalar to);
    /// Whether cells of this type hold cval as well as arithmetic needs it.
    [[nodiscard]] bool holds_cval(Scalar scalar) const;

    /// Gives a new array of the output type.
    Array run();

private:
    void add_cast(Scalar to);
    void require_float64(Scalar from, Scalar to) const;
    [[nodiscard]] bool is_read_after(size_t result, size_t stage) const;
    [[nodiscard]] bool shares_kernel(size_t stage) const;

    Array input_;
    Scalar output_;
    double cval_;
    Progress progress_;
    std::vector<Stage> stages_;
};

/// Runs stages as the phases of one kernel. `results` is indexed by Stage::Read::result, and all write `to`.
RunReport run_stages(std::span<const Stage> stages, std::span<const std::optional<Array>> results,
                     const Array& to, RunOptions options);

}  // namespace widegrid::ops::filters
