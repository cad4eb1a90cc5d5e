#include "runtime/team/halos.hpp"

#include <chrono>

#include "runtime/context.hpp"

namespace widegrid::runtime {

Halos::Halos(Team& team, const codegen::Job& job, std::span<const Array> grids, int64_t halo, bool periodic)
    : team_(team),
      grids_(grids),
      shape_(grids.front().shape()),
      own_(own_rows(team, shape_)),
      halo_(halo),
      periodic_(periodic),
      sections_(sections_of(shape_, own_, halo, periodic)),
      loaded_(job.loaded(job.all())),
      written_(job.written(job.all())) {
    for (const Rim& rim : sections_.rims) {
        std::vector<Array>& arrays = arrays_.emplace_back();
        for (const Array& grid : grids)
            arrays.emplace_back(*team.local, shape_of(shape_, rim), grid.type(), grid.plan().storage);
    }
}

void Halos::plan_fetch(const std::vector<bool>& sent) {
    constexpr size_t most_rims = 2;
    sent_ = sent;
    fetch_.emplace(team_);
    arrivals_.clear();
    for (size_t rim = 0; rim < most_rims; ++rim) {
        std::vector<std::vector<Import>> imports;  // By rank.
        for (uint32_t rank = 0; rank < team_.size(); ++rank) {
            const Rows rows = rows_of(shape_, rank, team_.size());
            const std::vector<Rim> rims = sections_of(shape_, rows, halo_, periodic_).rims;
            imports.push_back(imports_of(shape_, rows, rim < rims.size() ? rims[rim] : Rim{}));
        }
        for (size_t i = 0; i < imports.front().size(); ++i) {
            std::vector<Box> wanted;
            wanted.reserve(imports.size());
            for (const std::vector<Import>& theirs : imports)
                wanted.push_back(box_of(shape_, theirs[i].rows));
            const auto [rows, place] = imports[team_.rank()][i];
            for (size_t grid = 0; grid < grids_.size(); ++grid) {
                if (!sent[grid]) continue;
                const std::span<const std::byte> cells = fetch_->add(grids_[grid], wanted);
                if (cells.empty()) continue;
                const Array& array = arrays_[rim][grid];
                arrivals_.push_back({array, box_of(array.shape(), {place, place + rows.count()}), cells});
            }
        }
    }
}

void Halos::start() {
    if (halo_ == 0) return;
    // A grid that is only read is sent once.
    std::vector<bool> sent = loaded_;
    for (size_t grid = 0; fetch_ && grid < sent.size(); ++grid) sent[grid] = sent[grid] && written_[grid];
    if (!fetch_ || sent != sent_) plan_fetch(sent);
    fetch_->start();
    for (size_t rim = 0; rim < arrays_.size(); ++rim) {
        const Rows& held = sections_.rims[rim].held;
        const Rows rows = intersect(held, own_);
        for (size_t grid = 0; grid < grids_.size(); ++grid) {
            if (!sent[grid]) continue;
            copy_rows(part_of(grids_[grid]).cells, {rows.low - own_.low, rows.high - own_.low},
                      arrays_[rim][grid], rows.low - held.low);
        }
    }
}

void Halos::advance() {
    if (fetch_) fetch_->advance();
}

void Halos::finish() {
    if (!fetch_) return;
    fetch_->advance();
    team_.local->context().queue.flush();
    const auto start = std::chrono::steady_clock::now();
    fetch_->finish();
    team_.halos.seconds_waited +=
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    ++team_.halos.exchanges;
    for (Arrival& arrival : arrivals_) {
        arrival.rim.write_bytes(arrival.box, arrival.cells);
        team_.halos.bytes_received += arrival.cells.size();
    }
}

void Halos::copy_back() {
    for (size_t rim = 0; rim < arrays_.size(); ++rim) {
        const auto [result, held, whole] = sections_.rims[rim];
        for (size_t grid = 0; grid < grids_.size(); ++grid) {
            if (!written_[grid]) continue;
            copy_rows(arrays_[rim][grid], {result.low - held.low, result.high - held.low},
                      part_of(grids_[grid]).cells, result.low - own_.low);
        }
    }
}

}  // namespace widegrid::runtime
