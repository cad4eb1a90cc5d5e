// The pages behind a run's tables and accums.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/array_state.hpp"
#include "runtime/call.hpp"
#include "runtime/passes.hpp"
#include "runtime/replicas.hpp"

namespace widegrid::runtime {

class Lookups {
public:
    Lookups(Context& context, const codegen::Job& job, const Call& call);

    /// Once the grids have their paging, brings each table into the form that shaders read. Throws
    /// OutOfMemory.
    void prepare();
    /// An array's cells have changed.
    void changed(uint32_t array);

    /// Starts a pass, and gives how often each dispatch must be repeated to reach all pages of its accums.
    int64_t begin(const PassState& pass);
    /// Appends the windows of one of those repeats, and describes them in the frame's words.
    void bind(const PassState& pass, int64_t repeat, std::vector<gpu::Window>& windows,
              std::vector<uint32_t>& words) const;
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
    };

    [[nodiscard]] Pages& own(uint32_t table) const;
    [[nodiscard]] const Pages& bound(uint32_t table) const;
    [[nodiscard]] bool has_other_uses(const codegen::Table& table) const;
    void prepare_table(uint32_t index);
    void prepare_accum(uint32_t index);

    Context& context_;
    const codegen::Job& job_;
    const Call& call_;
    std::vector<State> states_;               // By table.
    std::vector<gpu::Memory::Lease> unused_;  // Fills the slots for which an accum has no page.
};

}  // namespace widegrid::runtime
