#include "runtime/visit.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "codegen/frame.hpp"
#include "layout/rounding.hpp"
#include "runtime/array_state.hpp"
#include "runtime/stream_plan.hpp"
#include "runtime/transfer.hpp"

namespace widegrid::runtime {
namespace {

using Direction = Transfer::Direction;

class Visit {
public:
    Visit(Scheduler& scheduler, const Call& call, const Paging& slabs, codegen::Phases phases,
          const RunOptions& options, uint64_t later)
        : scheduler_(scheduler),
          context_(scheduler.context()),
          job_(scheduler.job()),
          call_(call),
          slabs_(slabs),
          options_(options),
          phases_(phases),
          loaded_(job_.loaded(phases)),
          written_(job_.written(phases)),
          excerpt_(Excerpt::whole(job_, call)),
          transfer_(context_),
          bounds_(call.bounds()),
          periodic_(job_.periodic()) {
        if (phases != job_.all()) excerpt_.only = phases;
        Extent around = spread_of(job_, job_.all());
        for (size_t axis = 0; axis < 3; ++axis) {
            excerpt_.cut[axis] = slabs.is_cut(axis) || bounds_.cut[axis];
            periodic_[axis] = periodic_[axis] && !bounds_.cut[axis];
            around[axis] *= static_cast<int64_t>(std::min<uint64_t>(later, codegen::horizon));
        }
        bounds_.own = intersect(bounds_.own.grown(around), bounds_.filled);
    }

    RunReport run(bool last) {
        try {
            allocate_slabs();
        } catch (const OutOfMemory& error) {
            throw NoRoom(error.what());
        }
        choose_targets(last);
        RunReport report;
        queue_upload(0);
        for (int64_t slab = 0; slab < slabs_.pages(); ++slab) {
            transfer_.send();
            swap_slabs();
            if (slab > 0) queue_download(slab - 1);
            if (slab + 1 < slabs_.pages()) queue_upload(slab + 1);
            if (!owned(slab).empty()) report = compute(slab);
        }
        transfer_.send();
        swap_slabs();
        queue_download(slabs_.pages() - 1);
        transfer_.finish();
        commit();
        return report;
    }

private:
    [[nodiscard]] ArrayState& array(size_t index) const { return call_.arrays[index].state(); }

    // Where a slab and its halo are in the arrays. Along periodic axes they may reach past the edges.
    [[nodiscard]] Region filled(int64_t slab) const {
        Region bounds = bounds_.filled;
        for (size_t axis = 0; axis < 3; ++axis) {
            if (!periodic_[axis]) continue;
            bounds.low[axis] -= slabs_.margin[axis];
            bounds.high[axis] += slabs_.margin[axis];
        }
        return intersect(slabs_.stored(slab), bounds);
    }

    [[nodiscard]] Region owned(int64_t slab) const { return intersect(slabs_.owned(slab), bounds_.own); }

    void allocate_slabs() {
        Extent size = slabs_.core + slabs_.margin + slabs_.margin;
        // Shaders are specialised on how the last group of a row meets the edge.
        size[x_axis] += floor_mod(slabs_.grid[x_axis] - size[x_axis], 16);
        PagingNeeds needs;
        for (const codegen::Grid& grid : job_.grids) needs.add(grid.form.needs());
        for (const Round& round : scheduler_.rounds(size, options_.step_count(), options_))
            needs.add(round.needs);
        const Paging paging = choose_paging(size, needs, context_.limits());
        for (size_t grid = 0; grid < job_.grids.size(); ++grid) {
            const auto allocate = [&] {
                return Pages(context_, paging, job_.grids[grid].form, Pages::Contents::any);
            };
            excerpt_.grids[grid] = make_array(array(grid).device, {size.begin(), size.end()}, allocate());
            in_transit_.push_back(allocate());
        }
    }

    // Results overwrite their inputs only where no later slab reads those.
    void choose_targets(bool last) {
        targets_.resize(job_.grids.size());
        for (uint32_t grid = 0; grid < targets_.size(); ++grid) {
            if (!written_[grid]) continue;
            ArrayState& state = array(grid);
            const bool needed =
                (loaded_[grid] && slabs_.margin != Extent{}) || find_table(job_.tables, grid, false);
            targets_[grid] = last && state.destination ? state.destination
                             : needed || state.store->frozen
                                 ? context_.host.allocate(state.host_bytes(), Pages::Contents::any)
                                 : state.store;
        }
        for (const uint32_t index : job_.tables_of(phases_)) {
            const codegen::Table& table = job_.tables[index];
            if (!table.accum) continue;
            array(table.array).thaw();
            if (table.array < call_.grids || find_table(job_.tables, table.array, false))
                excerpt_.tables[index] = call_.arrays[table.array].clone();
        }
    }

    void commit() {
        for (uint32_t grid = 0; grid < targets_.size(); ++grid) {
            if (!targets_[grid]) continue;
            if (targets_[grid] == array(grid).destination) array(grid).destination.reset();
            array(grid).store = targets_[grid];
        }
        for (size_t index = 0; index < job_.tables.size(); ++index) {
            ArrayState& own = array(job_.tables[index].array);
            ArrayState& used = excerpt_.tables[index].state();
            if (&used == &own) continue;
            std::swap(own.pages, used.pages);
            std::swap(own.store, used.store);
        }
    }

    void swap_slabs() {
        for (size_t grid = 0; grid < in_transit_.size(); ++grid)
            std::swap(in_transit_[grid], excerpt_.grids[grid].state().pages);
    }

    void queue_upload(int64_t slab) {
        const Region wanted = filled(slab);
        const Extent to_slab = Extent{} - wanted.low;
        for_each_image(wanted, slabs_.grid, periodic_, [&](const Region& source, const Extent& shift) {
            for (size_t grid = 0; grid < loaded_.size(); ++grid) {
                if (!loaded_[grid]) continue;
                transfer_.add(
                    Direction::up, in_transit_[grid], source.shifted(shift + to_slab),
                    {array(grid).store.get(), Region{.high = slabs_.grid}.shifted(shift + to_slab)});
            }
        });
    }

    void queue_download(int64_t slab) {
        const Extent to_slab = Extent{} - filled(slab).low;
        for (size_t grid = 0; grid < targets_.size(); ++grid) {
            if (!targets_[grid]) continue;
            transfer_.add(Direction::down, in_transit_[grid], owned(slab).shifted(to_slab),
                          {targets_[grid].get(), Region{.high = slabs_.grid}.shifted(to_slab)});
        }
    }

    RunReport compute(int64_t slab) {
        const Extent to_slab = Extent{} - filled(slab).low;
        excerpt_.offset = bounds_.offset - to_slab;
        excerpt_.filled = filled(slab).shifted(to_slab);
        excerpt_.own = owned(slab).shifted(to_slab);
        excerpt_.counted = intersect(owned(slab), bounds_.counted).shifted(to_slab);
        const auto parcels = static_cast<double>(transfer_.waiting());
        RunOptions options = options_;
        options.progress = [&](double share) {
            transfer_.send(static_cast<size_t>(std::ceil((1 - share) * parcels)));
            if (options_.progress)
                options_.progress((static_cast<double>(slab) + share) / static_cast<double>(slabs_.pages()));
        };
        try {
            const RunReport report = scheduler_.run(call_, excerpt_, options);
            started_ = true;
            return report;
        } catch (const NoRoom& error) {
            if (!started_) throw;
            throw OutOfMemory(error.what());  // Earlier slabs may have changed the arrays.
        }
    }

    Scheduler& scheduler_;
    Context& context_;
    const codegen::Job& job_;
    const Call& call_;
    const Paging& slabs_;
    const RunOptions& options_;
    codegen::Phases phases_;
    std::vector<bool> loaded_;  // By grid, as are the next three.
    std::vector<bool> written_;
    std::vector<Pages> in_transit_;
    std::vector<std::shared_ptr<Store>> targets_;
    Excerpt excerpt_;
    Transfer transfer_;
    Bounds bounds_;  // `own` includes what later visits need.
    std::array<bool, 3> periodic_;
    bool started_ = false;
};

}  // namespace

RunReport visit_slabs(Scheduler& scheduler, const Call& call, const Paging& slabs, codegen::Phases phases,
                      const RunOptions& options, uint64_t later) {
    return Visit(scheduler, call, slabs, phases, options, later).run(later == 0);
}

}  // namespace widegrid::runtime
