// The pages behind a run's tables and accums.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/array_state.hpp"
#include "runtime/excerpt.hpp"
#include "runtime/page_cache.hpp"
#include "runtime/read_log.hpp"
#include "runtime/replicas.hpp"
#include "runtime/sweep.hpp"

namespace widegrid::runtime {

class Lookups {
public:
    /// `words` are the frame's, where the tables are described.
    Lookups(Context& context, const codegen::Job& job, const Excerpt& excerpt, std::vector<uint32_t>& words);

    /// Once the grids have their paging, brings each table into the form that shaders read. Throws
    /// OutOfMemory.
    void prepare();
    /// An array's cells have changed.
    void changed(uint32_t array);

    void begin(const PassState& pass);
    /// Sweeps a region of a page as often as it takes to reach every page of the tables and accums. `windows`
    /// are the grids'.
    void sweep(Sweep work, int64_t page, const std::vector<gpu::Window>& windows);
    void end(const PassState& pass);

    /// Whether invocations may have to retry their atomics without bound.
    [[nodiscard]] bool may_contend(const PassState& pass) const;

private:
    struct State {
        /// For a table whose array must keep another form: a copy. For an accum that is also read: where a
        /// pass accumulates, so that it reads the cells from before.
        std::optional<Pages> other;
        bool stale = false;
        std::optional<Replicas> replicas;
        std::optional<PageCache> cache;  ///< For an array that is on the host.
        int64_t first_flag = 0;          ///< Of its pages in the log.
    };

    [[nodiscard]] Pages& own(uint32_t table) const;
    [[nodiscard]] const Pages& bound(uint32_t table) const;
    [[nodiscard]] const Paging& paging(uint32_t table) const;
    [[nodiscard]] bool has_other_uses(uint32_t table) const;
    void prepare_table(uint32_t index);
    void prepare_accum(uint32_t index);
    void prepare_streamed();
    /// Accums get the pages of the `repeat`th group; unset, they get nothing.
    void dispatch(const Sweep& work, int64_t page, std::vector<gpu::Window> windows,
                  std::optional<int64_t> repeat);
    void accumulate(Sweep work, int64_t page, const std::vector<gpu::Window>& windows);
    /// Returns false if the log overflowed.
    bool fill_log(Sweep work, int64_t page, const std::vector<gpu::Window>& windows);

    Context& context_;
    const codegen::Job& job_;
    const Excerpt& excerpt_;
    std::vector<uint32_t>& words_;
    std::vector<State> states_;               // By table.
    std::vector<gpu::Memory::Lease> unused_;  // Fills the slots for which an accum has no page.
    std::optional<ReadLog> log_;
};

}  // namespace widegrid::runtime
