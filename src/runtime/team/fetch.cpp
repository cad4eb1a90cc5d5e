#include "runtime/team/fetch.hpp"

#include <algorithm>

#include "runtime/array_state.hpp"

namespace widegrid::runtime {

Fetch::~Fetch() {
    if (posted_) team_.messenger().wait();
}

std::span<const std::byte> Fetch::add(const Array& split, const std::vector<Box>& wanted) {
    const Part part = part_of(split);
    const auto bytes_of = [&](const Box& box) {
        return static_cast<size_t>(cell_count(box.shape) * split.type().size());
    };
    const auto download = [&](const Box& box, std::span<std::byte> bytes) {
        downloads_.push_back({part.cells, part.local(box), SpanStore(bytes.data())});
        return bytes;
    };
    const std::span mine(buffers_.emplace_back(bytes_of(wanted[team_.rank()])));
    std::span<std::byte> rest = mine;
    Box sent;
    for (uint32_t peer = 0; peer < team_.size(); ++peer) {
        const Box theirs = box_within(wanted[team_.rank()], rows_of(split.shape(), peer, team_.size()));
        const std::span<std::byte> arriving = rest.first(bytes_of(theirs));
        rest = rest.subspan(arriving.size());
        if (peer == team_.rank()) {
            if (!arriving.empty()) download(theirs, arriving);
            continue;
        }
        if (!arriving.empty()) receives_.push_back({peer, arriving});
        const Box ours = box_within(wanted[peer], own_rows(team_, split.shape()));
        if (bytes_of(ours) == 0) continue;
        // Often all ranks want the same.
        const bool again = std::exchange(sent, ours) == ours;
        sends_.push_back(
            {peer, again ? sends_.back().bytes : download(ours, buffers_.emplace_back(bytes_of(ours)))});
    }
    return mine;
}

void Fetch::start() {
    Context& context = team_.local->context();
    const std::scoped_lock lock(context.mutex);
    transfer_.emplace(context);
    for (Download& download : downloads_) {
        const ArrayState& state = download.cells.state();
        if (state.store) {
            const auto size = static_cast<size_t>(cell_count(download.box.shape) * state.type.size());
            download.cells.read_bytes(download.box, {download.bytes.data(), size});
        } else {
            transfer_->add_box(Transfer::Direction::down, state.pages, state.shape, download.box,
                               download.bytes);
        }
    }
}

void Fetch::advance() {
    if (posted_) {
        team_.messenger().poll();
        return;
    }
    Context& context = team_.local->context();
    const std::scoped_lock lock(context.mutex);
    context.queue.flush();  // The device works while this waits.
    transfer_.value().finish();
    team_.agree();
    team_.messenger().post(sends_, receives_);
    posted_ = true;
}

void Fetch::finish() {
    advance();
    team_.messenger().wait();
    posted_ = false;
}

void fetch_bytes(const Array& split, const Box& box, std::span<std::byte> bytes) {
    Team& team = *team_of(split.device());
    team.together([&] {
        Fetch fetch(team);
        const std::span<const std::byte> cells = fetch.add(split, team.gather(box));
        fetch.start();
        fetch.finish();
        std::ranges::copy(cells, bytes.begin());
    });
}

Part fetch_part(const Array& split, const Box& box) {
    constexpr uint64_t slab_bytes = uint64_t{16} << 20;
    if (box.shape.empty()) return {part_of(split).cells.clone(), box};
    Team& team = *team_of(split.device());
    std::optional<Part> result;
    team.together([&] {
        result = {Array(*team.local, box.shape, split.type()), box};
        std::vector<Box> slabs;
        for_each_slab(box.shape, slab_bytes / split.type().size(),
                      [&](const Box& slab) { slabs.push_back(slab); });
        const size_t own = slabs.size();
        const Shape zeros(box.shape.size());
        slabs.resize(std::ranges::max(team.gather(own)), {zeros, zeros});
        std::vector<std::byte> cells;
        for (const Box& slab : slabs) {
            cells.resize(static_cast<size_t>(cell_count(slab.shape) * split.type().size()));
            fetch_bytes(split, result->global(slab), cells);
            result->cells.write_bytes(slab, cells);
        }
    });
    return *result;
}

}  // namespace widegrid::runtime
