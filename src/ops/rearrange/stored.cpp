#include "ops/rearrange/stored.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <type_traits>
#include <vector>

#include "layout/rounding.hpp"
#include "runtime/array_state.hpp"

namespace widegrid::ops {
namespace {

// Pieces of a file that lie closer than this are read together, up to a span of the other size.
constexpr uint64_t least_gap = 4096;
constexpr uint64_t longest_span = uint64_t{1} << 20;
constexpr size_t task_bytes = size_t{1} << 17;

struct Piece {
    uint64_t in_store;
    uint64_t in_cells;
};

// `Byte` is const if the cells are written to the store.
template <class Byte>
void move_bytes(std::byte* stored, Byte* cells, uint64_t length) {
    if constexpr (std::is_const_v<Byte>) {
        std::memcpy(stored, cells, static_cast<size_t>(length));
    } else {
        std::memcpy(cells, stored, static_cast<size_t>(length));
    }
}

template <class Byte>
void move_in_file(runtime::Store& store, std::span<Piece> pieces, Byte* cells, uint64_t length) {
    std::ranges::stable_sort(pieces, {}, &Piece::in_store);
    std::vector<std::byte> bytes;
    for (auto next = pieces.begin(); next != pieces.end();) {
        const auto first = next;
        const uint64_t start = first->in_store;
        uint64_t end = start;
        bool gaps = false;
        for (; next != pieces.end() && next->in_store < std::min(end + least_gap, start + longest_span);
             ++next) {
            gaps = gaps || next->in_store > end;
            end = next->in_store + length;
        }
        bytes.resize(static_cast<size_t>(end - start));
        if (gaps || !std::is_const_v<Byte>) store.read(start, bytes);
        for (const Piece& piece : std::span(first, next))
            move_bytes(bytes.data() + (piece.in_store - start), cells + piece.in_cells, length);
        if (std::is_const_v<Byte>) store.write(start, bytes);
    }
}

// Each worker takes the pieces of one range of the store, in their order.
template <class Byte>
void move_pieces(const Array& array, std::span<const int64_t> starts, std::span<Byte> cells) {
    if (starts.empty()) return;
    const uint64_t length = cells.size() / starts.size();
    const auto [lowest, highest] = std::ranges::minmax(starts);
    const int shift = std::max<int>(std::bit_width(static_cast<uint64_t>(highest - lowest)) - 8, 12);
    const auto range_of = [&](int64_t start) { return static_cast<size_t>((start - lowest) >> shift); };
    std::vector<size_t> bounds(range_of(highest) + 2);
    for (const int64_t start : starts) ++bounds[range_of(start) + 1];
    std::partial_sum(bounds.begin(), bounds.end(), bounds.begin());
    std::vector<Piece> pieces(starts.size());
    std::vector<size_t> next = bounds;
    const uint64_t cell_bytes = array.type().size();
    for (size_t i = 0; i < starts.size(); ++i)
        pieces[next[range_of(starts[i])]++] = {starts[i] * cell_bytes, i * length};

    runtime::Store& store = *array.state().store;
    array.device().context().workers.run(std::ssize(bounds) - 1, [&](int64_t range) {
        const std::span own(pieces.data() + bounds[range], pieces.data() + bounds[range + 1]);
        if (std::byte* const stored = store.data()) {
            for (const Piece& piece : own)
                move_bytes(stored + piece.in_store, cells.data() + piece.in_cells, length);
        } else {
            move_in_file(store, own, cells.data(), length);
        }
    });
}

}  // namespace

void read_pieces(const Array& array, std::span<const int64_t> starts, std::span<std::byte> cells) {
    std::byte* const stored = array.state().store->data();
    if (stored == nullptr || starts.empty()) {
        move_pieces(array, starts, cells);
        return;
    }
    // Reading memory needs no order.
    const size_t length = cells.size() / starts.size();
    const uint64_t cell_bytes = array.type().size();
    const size_t share = ceil_div(task_bytes, length);
    array.device().context().workers.run(
        static_cast<int64_t>(ceil_div(starts.size(), share)), [&](int64_t task) {
            for (size_t i = task * share, end = std::min(i + share, starts.size()); i < end; ++i)
                std::memcpy(&cells[i * length], stored + (starts[i] * cell_bytes), length);
        });
}

void write_pieces(const Array& array, std::span<const int64_t> starts, std::span<const std::byte> cells) {
    array.state().thaw();
    move_pieces(array, starts, cells);
}

}  // namespace widegrid::ops
