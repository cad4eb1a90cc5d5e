// Fills a rank's rims before each round of steps, and copies their results back.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "codegen/job.hpp"
#include "runtime/team/fetch.hpp"
#include "runtime/team/rims.hpp"

namespace widegrid::runtime {

/// All ranks make the same calls, whether they have rims or not.
class Halos {
public:
    /// `grids` are the job's, and split. The halo is that many rows deep.
    Halos(Team& team, const codegen::Job& job, std::span<const Array> grids, int64_t halo, bool periodic);

    [[nodiscard]] const Sections& sections() const { return sections_; }
    /// A rim's arrays, by grid.
    [[nodiscard]] const std::vector<Array>& arrays(size_t rim) const { return arrays_[rim]; }

    /// Takes from the parts all that the rims need, after which the interior may run.
    void start();
    void advance();
    /// Waits for the other ranks' rows, after which the rims may run.
    void finish();
    void copy_back();

private:
    struct Arrival {
        Array rim;
        Box box;
        std::span<const std::byte> cells;
    };

    void plan_fetch(const std::vector<bool>& sent);

    Team& team_;
    std::span<const Array> grids_;
    Shape shape_;
    Rows own_;
    int64_t halo_;
    bool periodic_;
    Sections sections_;
    std::vector<bool> loaded_;  // By grid, as are the next two.
    std::vector<bool> written_;
    std::vector<bool> sent_;
    std::vector<std::vector<Array>> arrays_;
    std::optional<Fetch> fetch_;
    std::vector<Arrival> arrivals_;
};

}  // namespace widegrid::runtime
