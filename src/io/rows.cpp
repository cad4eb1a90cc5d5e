#include "io/rows.hpp"

#include <algorithm>
#include <utility>

namespace widegrid::io {

void DecodedRows::read(uint64_t offset, std::span<std::byte> to) {
    while (!to.empty()) {
        if (offset < start_ || offset - start_ >= band_.size()) {
            // A band that fails half way must not be kept.
            std::vector<std::byte> band = std::exchange(band_, {});
            start_ = decode(offset, band);
            band_ = std::move(band);
        }
        const auto rest = std::span(band_).subspan(static_cast<size_t>(offset - start_));
        const size_t count = std::min(rest.size(), to.size());
        std::copy_n(rest.data(), count, to.data());
        to = to.subspan(count);
        offset += count;
    }
}

void RowSink::append(std::span<const std::byte> cells) {
    while (!cells.empty()) {
        const auto count = static_cast<size_t>(std::min<uint64_t>(cells.size(), row_bytes_ - row_.size()));
        row_.insert(row_.end(), cells.data(), cells.data() + count);
        cells = cells.subspan(count);
        if (row_.size() < row_bytes_) break;
        write_row(row_);
        row_.clear();
    }
}

}  // namespace widegrid::io
