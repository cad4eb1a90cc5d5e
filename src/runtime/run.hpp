// Takes the arrays of one call through rounds of passes, with halos between their pages.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "runtime/array_state.hpp"
#include "runtime/call.hpp"
#include "runtime/lookups.hpp"
#include "runtime/pacer.hpp"
#include "runtime/passes.hpp"
#include "runtime/sweep.hpp"

namespace widegrid::runtime {

class Run {
public:
    Run(Passes& passes, const Call& call, const Excerpt& excerpt);

    /// Compiles the rounds, cuts all arrays alike and allocates what the rounds need. No cell changes, so
    /// nothing is lost if it throws.
    void prepare(std::span<const Round> rounds);

    /// Queues a prepared round of `steps` steps, of which `later` more will follow. `advance`, if set, is
    /// told each share of it that is queued.
    void advance(const Round& round, uint32_t steps, uint64_t iteration, uint64_t later,
                 const std::function<void(double)>& advance);

    /// The seconds that a round takes for one step. The arrays keep their cells.
    double time(const Round& round);

    [[nodiscard]] const Paging& paging() const { return state(0).pages.paging(); }

private:
    [[nodiscard]] ArrayState& state(size_t grid) const { return excerpt_.grids[grid].state(); }
    void cut_alike(const PagingNeeds& needs);
    void reserve(const PassState& pass);
    Pages& pages_of(const codegen::Port& port, bool writes);
    void refresh_margins(const PassState& pass);
    [[nodiscard]] Region region_of(const PassState& pass, uint64_t later) const;
    void sweep(Sweep sweep, int64_t page);
    void run_pass(const Sweep& work);

    Passes& passes_;
    Context& context_;
    const Call& call_;
    const Excerpt& excerpt_;
    std::vector<uint32_t> words_;
    Lookups lookups_;
    Pacer pacer_;
    std::vector<std::optional<Pages>> spares_;  // By grid, as is the next.
    std::vector<Extent> fresh_;                 // How deep its margins match its neighbours.
    std::vector<gpu::Memory::Lease> scratch_;   // By binding.
    bool rehearsing_ = false;
};

}  // namespace widegrid::runtime
