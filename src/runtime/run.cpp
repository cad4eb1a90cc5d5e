#include "runtime/run.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "codegen/bindings.hpp"
#include "codegen/frame.hpp"
#include "layout/rounding.hpp"
#include "runtime/job_setup.hpp"
#include "runtime/stream_plan.hpp"

namespace widegrid::runtime {

Run::Run(Passes& passes, const Call& call, const Excerpt& excerpt)
    : passes_(passes),
      context_(passes.context()),
      call_(call),
      excerpt_(excerpt),
      words_(words_of(passes.job(), call)),
      lookups_(context_, passes.job(), excerpt, words_),
      pacer_(context_.queue),
      spares_(call.grids),
      fresh_(call.grids) {}

void Run::cut_alike(const PagingNeeds& needs) {
    // Of the pagings in use that will do, take the one that most bytes have.
    std::optional<Paging> chosen;
    uint64_t most = 0;
    PagingNeeds all = needs;
    const std::vector<Array>& grids = excerpt_.grids;
    for (const Array& array : grids) {
        all.add(array.state().needs);
        const Paging& candidate = array.state().pages.paging();
        if (!satisfies(candidate, needs, context_.limits())) continue;
        uint64_t bytes = 0;
        for (const Array& other : grids)
            bytes += other.state().pages.paging() == candidate ? other.type().size() : 0;
        if (bytes > std::exchange(most, std::max(most, bytes))) chosen = candidate;
    }
    if (!chosen) {
        const Extent grid = paging().grid;
        chosen = choose_paging(grid, needs, context_.limits());
        // Earlier calls' needs are kept if that is cheap.
        const auto wider = try_paging(grid, all, context_.limits());
        if (wider && wider->pages() * wider->capacity() <= chosen->pages() * chosen->capacity() / 4 * 5)
            chosen = wider;
    }
    for (size_t grid = 0; grid < call_.grids; ++grid) {
        state(grid).needs.add(needs);
        if (state(grid).pages.paging() == *chosen) continue;
        spares_[grid].reset();
        fresh_[grid] = {};
        state(grid).pages = state(grid).pages.copied(*chosen, state(grid).pages.form());
    }
}

void Run::reserve(const PassState& pass) {
    const std::vector<codegen::Binding>& bindings = pass.outline.bindings;
    for (size_t i = 0; i < bindings.size(); ++i) {
        for (const codegen::Port& port : bindings[i].ports) {
            if (!bindings[i].writes || spares_[port.grid] || !(port.spare || rehearsing_)) continue;
            spares_[port.grid].emplace(context_, paging(), state(port.grid).pages.form(),
                                       Pages::Contents::any);
        }
        if (!bindings[i].scratch) continue;
        const auto bytes =
            static_cast<uint64_t>(paging().capacity()) * codegen::cell_bytes(passes_.job(), bindings[i]);
        scratch_.resize(std::max(scratch_.size(), i + 1));
        if (!scratch_[i] || scratch_[i]->size() < bytes)
            scratch_[i] = context_.memory.allocate(bytes, Pages::Contents::any);
    }
}

void Run::prepare(std::span<const Round> rounds) {
    PagingNeeds needs;
    bool borrowed = false;
    for (size_t grid = 0; grid < call_.grids; ++grid) {
        needs.add(state(grid).pages.form().needs());
        borrowed = borrowed || state(grid).pages.borrowed();
    }
    for (const Round& round : rounds) {
        passes_.compile(round);
        needs.add(round.needs);
        // A caller's memory has no padding for the last group to spill into.
        if (borrowed) needs.add({.alignment = round.schedule.width});
    }
    cut_alike(needs);
    for (const Round& round : rounds) {
        for (const PassState* pass : round.passes) reserve(*pass);
    }
    lookups_.prepare();
}

Pages& Run::pages_of(const codegen::Port& port, bool writes) {
    return writes && (port.spare || rehearsing_) ? spares_[port.grid].value() : state(port.grid).pages;
}

void Run::refresh_margins(const PassState& pass) {
    if (paging().margin == Extent{}) return;
    const Extent& halo = pass.outline.needs.halo;
    std::array<bool, 3> periodic = passes_.job().periodic();
    for (size_t axis = 0; axis < 3; ++axis) periodic[axis] = periodic[axis] && !excerpt_.cut[axis];
    for (const codegen::Binding& binding : pass.outline.bindings) {
        for (const codegen::Port& port : binding.ports) {
            Extent& fresh = fresh_[port.grid];
            if (!port.halo || widest(fresh, halo) == fresh) continue;
            fresh = widest(fresh, halo);
            state(port.grid).pages.fill_margins(fresh, periodic);
        }
    }
}

// In a slab, a pass computes only as much of the halo as later ones need.
Region Run::region_of(const PassState& pass, uint64_t later) const {
    if (excerpt_.own == excerpt_.filled) return excerpt_.own;
    const codegen::Job& job = passes_.job();
    const uint32_t next = pass.pass.phases.first + pass.pass.phases.count;
    Extent around = excerpt_.only ? Extent{} : spread_of(job, {next, job.all().count - next});
    const Extent spread = spread_of(job, job.all());
    for (size_t axis = 0; axis < 3; ++axis)
        around[axis] += spread[axis] * static_cast<int64_t>(std::min<uint64_t>(later, codegen::horizon));
    Region region = intersect(excerpt_.own.grown(around), excerpt_.filled);
    region.low[x_axis] = round_down(region.low[x_axis], pass.pass.schedule.width);
    return region;
}

void Run::sweep(Sweep sweep, int64_t page) {
    sweep.region = intersect(sweep.region, paging().owned(page));
    if (sweep.region.empty()) return;
    const std::vector<codegen::Binding>& bindings = sweep.state.outline.bindings;
    std::vector<gpu::Window> windows;
    std::vector<std::pair<View, View>> copy_back;
    for (size_t i = 0; i < bindings.size(); ++i) {
        const codegen::Binding& binding = bindings[i];
        if (!binding.scratch) {
            windows.push_back(pages_of(binding.ports.front(), binding.writes).window(page));
            continue;
        }
        gpu::Window& shared = windows.emplace_back(gpu::Window{scratch_[i].get(), 0, 0});
        for (const codegen::Port& port : binding.ports) {
            const View own = pages_of(port, binding.writes).view(page);
            View copy = own;
            copy.medium = Medium::buffer;
            copy.start = static_cast<int64_t>(shared.size);
            shared.size += own.bytes();
            copy.window = shared;
            if (port.reads) copy_cells(context_, own, copy, own.region);
            if (binding.writes) copy_back.emplace_back(copy, own);
        }
    }
    lookups_.sweep(sweep, page, windows);
    for (const auto& [copy, own] : copy_back) copy_cells(context_, copy, own, sweep.region);
}

void Run::run_pass(const Sweep& work) {
    refresh_margins(work.state);
    context_.backward = !context_.backward;
    lookups_.begin(work.state);
    // Pages in different buffers run side by side, so take the first of each buffer, then the second, and so
    // on.
    const int64_t pages = paging().pages();
    int64_t stride = 1;
    for (const codegen::Binding& binding : work.state.outline.bindings) {
        if (binding.writes)
            stride = std::max(stride, static_cast<int64_t>(state(binding.ports[0].grid).pages.per_buffer()));
    }
    for (int64_t first = 0; first < std::min(stride, pages); ++first) {
        if (pages > stride) context_.queue.regroup();
        for (int64_t page = first; page < pages; page += stride) sweep(work, page);
    }
    lookups_.end(work.state);
    for (const uint32_t index : work.state.outline.tables) {
        const codegen::Table& table = passes_.job().tables[index];
        if (table.accum && table.array < call_.grids) fresh_[table.array] = {};
    }
    for (const codegen::Binding& binding : work.state.outline.bindings) {
        for (const codegen::Port& port : binding.ports) {
            if (!binding.writes) continue;
            fresh_[port.grid] = {};
            if (rehearsing_) continue;
            lookups_.changed(port.grid);
            if (port.spare) std::swap(spares_[port.grid].value(), state(port.grid).pages);
        }
    }
    if (rehearsing_) return;
    for (const auto& [from, to] : work.state.outline.handovers) {
        std::swap(spares_[from].value(), state(to).pages);
        fresh_[to] = {};
    }
}

void Run::advance(const Round& round, uint32_t steps, uint64_t iteration, uint64_t later,
                  const std::function<void(double)>& advance) {
    for (const PassState* pass : round.passes) {
        if (excerpt_.only && pass->pass.phases != *excerpt_.only) continue;
        const Region region = region_of(*pass, later);
        const auto cells =
            static_cast<double>(volume(region.size()) * (excerpt_.only ? 1 : std::ssize(round.passes)));
        std::function<void(double)> advance_page;
        if (advance) advance_page = [&](double done) { advance(done / cells); };
        run_pass({.state = *pass,
                  .shape = call_.shape,
                  .excerpt = excerpt_,
                  .paging = paging(),
                  .region = region,
                  .words = words_,
                  .iteration = iteration,
                  .steps = steps,
                  .strips = plan_strips(pass->outline, paging(), round.schedule.strip),
                  .pacer = pass->unbounded || lookups_.may_contend(*pass) ? &pacer_ : nullptr,
                  .advance = advance_page});
    }
}

double Run::time(const Round& round) {
    constexpr double long_enough = 0.004;
    constexpr int most_repeats = 256;
    rehearsing_ = true;
    double seconds = 0;
    try {
        prepare({&round, 1});
        advance(round, round.schedule.steps, 0, 0, {});
        context_.queue.finish();
        for (int repeats = 1; repeats <= most_repeats; repeats *= 4) {
            const auto start = std::chrono::steady_clock::now();
            for (int i = 0; i < repeats; ++i) advance(round, round.schedule.steps, 0, 0, {});
            context_.queue.finish();
            const double elapsed =
                std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
            seconds = elapsed / repeats / round.schedule.steps;
            if (elapsed >= long_enough) break;
        }
    } catch (...) {
        rehearsing_ = false;
        throw;
    }
    rehearsing_ = false;
    return seconds;
}

}  // namespace widegrid::runtime
