#include "runtime/run.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "codegen/bindings.hpp"

namespace widegrid::runtime {

Run::Run(Passes& passes, const Call& call)
    : passes_(passes),
      context_(passes.context()),
      call_(call),
      words_(words_of(passes.job(), call)),
      pacer_(context_.queue),
      spares_(call.arrays.size()),
      fresh_(call.arrays.size()) {}

void Run::cut_alike(const PagingNeeds& needs) {
    // Of the pagings in use that will do, take the one that most bytes have.
    std::optional<Paging> chosen;
    uint64_t most = 0;
    PagingNeeds all = needs;
    for (const Array& array : call_.arrays) {
        all.add(array.state().needs);
        const Paging& candidate = array.state().pages.paging();
        if (!satisfies(candidate, needs, context_.limits())) continue;
        uint64_t bytes = 0;
        for (const Array& other : call_.arrays)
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
    for (size_t grid = 0; grid < call_.arrays.size(); ++grid) {
        state(grid).needs.add(needs);
        if (state(grid).pages.paging() == *chosen) continue;
        spares_[grid].reset();
        fresh_[grid] = {};
        state(grid).pages = state(grid).pages.repaged(*chosen);
    }
}

bool Run::writes_spare(const PassState& pass, uint32_t grid) const {
    return rehearsing_ || std::ranges::any_of(pass.outline.bindings, [&](const codegen::Binding& binding) {
               return !binding.writes && std::ranges::count(binding.ports, grid, &codegen::Port::grid) > 0;
           });
}

void Run::reserve(const PassState& pass) {
    const std::vector<codegen::Binding>& bindings = pass.outline.bindings;
    for (size_t i = 0; i < bindings.size(); ++i) {
        for (const codegen::Port& port : bindings[i].ports) {
            if (!bindings[i].writes || spares_[port.grid] || !writes_spare(pass, port.grid)) continue;
            spares_[port.grid].emplace(context_, paging(), state(port.grid).type, Pages::Contents::any);
        }
        if (bindings[i].ports.size() == 1) continue;
        const auto bytes =
            static_cast<uint64_t>(paging().capacity()) * codegen::cell_bytes(passes_.job(), bindings[i]);
        scratch_.resize(std::max(scratch_.size(), i + 1));
        if (!scratch_[i] || scratch_[i]->size() < bytes)
            scratch_[i] = context_.memory.allocate(bytes, Pages::Contents::any);
    }
}

void Run::prepare(std::span<const Round> rounds) {
    PagingNeeds needs;
    for (const Array& array : call_.arrays) needs.add({.cell_bytes = array.type().size()});
    for (const Round& round : rounds) {
        passes_.compile(round);
        needs.add(round.needs);
    }
    cut_alike(needs);
    for (const Round& round : rounds) {
        for (const PassState* pass : round.passes) reserve(*pass);
    }
}

gpu::Window Run::window(const PassState& pass, const codegen::Binding& binding, uint32_t grid, int64_t page) {
    std::optional<Pages>& spare = spares_[grid];
    return (binding.writes && spare && writes_spare(pass, grid) ? *spare : state(grid).pages).window(page);
}

void Run::refresh_margins(const PassState& pass) {
    if (paging().margin == Extent{}) return;
    const Extent& halo = pass.outline.needs.halo;
    for (const codegen::Binding& binding : pass.outline.bindings) {
        for (const codegen::Port& port : binding.ports) {
            Extent& fresh = fresh_[port.grid];
            if (!port.halo || widest(fresh, halo) == fresh) continue;
            fresh = widest(fresh, halo);
            state(port.grid).pages.fill_margins(fresh, passes_.job().periodic());
        }
    }
}

void Run::sweep(const Sweep& sweep, int64_t page) {
    const std::vector<codegen::Binding>& bindings = sweep.state.outline.bindings;
    std::vector<gpu::Window> windows;
    std::vector<std::pair<gpu::Window, gpu::Window>> copy_back;
    for (size_t i = 0; i < bindings.size(); ++i) {
        if (bindings[i].ports.size() == 1) {
            windows.push_back(window(sweep.state, bindings[i], bindings[i].ports[0].grid, page));
            continue;
        }
        gpu::Window shared{scratch_[i].get(), 0, 0};
        for (const codegen::Port& port : bindings[i].ports) {
            const gpu::Window own = window(sweep.state, bindings[i], port.grid, page);
            const gpu::Window part{shared.buffer, shared.size, own.size};
            if (port.reads) context_.queue.copy(own, part);
            if (bindings[i].writes) copy_back.emplace_back(part, own);
            shared.size += own.size;
        }
        windows.push_back(shared);
    }
    sweep_page(context_, sweep, page, windows);
    for (const auto& [part, own] : copy_back) context_.queue.copy(part, own);
}

void Run::run_pass(const Sweep& work) {
    refresh_margins(work.state);
    context_.backward = !context_.backward;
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
    for (const codegen::Binding& binding : work.state.outline.bindings) {
        for (const codegen::Port& port : binding.ports) {
            if (!binding.writes) continue;
            fresh_[port.grid] = {};
            std::optional<Pages>& spare = spares_[port.grid];
            if (!rehearsing_ && spare && writes_spare(work.state, port.grid))
                std::swap(*spare, state(port.grid).pages);
        }
    }
}

void Run::advance(const Round& round, uint32_t steps, uint64_t iteration,
                  const std::function<void(double)>& advance) {
    const double share = 1.0 / static_cast<double>(paging().pages() * std::ssize(round.passes));
    std::function<void(double)> advance_page;
    if (advance) advance_page = [&](double part) { advance(part * share); };
    for (const PassState* pass : round.passes) {
        run_pass({.state = *pass,
                  .shape = call_.shape,
                  .paging = paging(),
                  .words = words_,
                  .iteration = iteration,
                  .steps = steps,
                  .strips = plan_strips(pass->outline, paging(), round.schedule.strip),
                  .pacer = pacer_,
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
        advance(round, round.schedule.steps, 0, {});
        context_.queue.finish();
        for (int repeats = 1; repeats <= most_repeats; repeats *= 4) {
            const auto start = std::chrono::steady_clock::now();
            for (int i = 0; i < repeats; ++i) advance(round, round.schedule.steps, 0, {});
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
