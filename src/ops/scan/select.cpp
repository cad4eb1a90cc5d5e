// The mask becomes bits and a count for each tile. A scan of the counts places the tiles in the result.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>

#include "layout/rounding.hpp"
#include "ops/block.hpp"
#include "ops/shader.hpp"
#include "runtime/small_write.hpp"
#include "select_cells.wgsl.hpp"
#include "select_marks.wgsl.hpp"
#include "widegrid/scan.hpp"

namespace widegrid {
namespace ops {
namespace {

// A run of the array, and its tiles among those of all runs.
struct Piece {
    Run cells;
    Run tiles;
};

class Selection {
public:
    Selection(Operation& operation, const Array& array, const Array& mask)
        : operation_(operation),
          context_(operation.context()),
          array_(array),
          lanes_(lanes_within(context_.limits())),
          pieces_(pieces_of(mask)),
          marks_(operation.allocate({tiles() * lanes_}, Scalar::u32, Storage::buffer)),
          ends_(scan(mark(mask))) {}

    Array gather() {
        const std::vector<int64_t> ends = ends_of_pieces();
        const Array result = operation_.allocate({static_cast<uint64_t>(ends.back())}, array_.type());
        size_t piece = 0;
        for (const Run& run : runs_of(operation_, std::array{result}, most_cells())) {
            const Block output = open(result, run);
            for (int64_t done = run.first; done < run.first + run.count; done = ends[piece]) {
                for (; ends[piece] <= done; ++piece) operation_.advance(1);
                copy(pieces_[piece], run, output);
            }
            write(result, run, output);
        }
        operation_.advance(static_cast<double>(pieces_.size() - piece));
        return result;
    }

private:
    [[nodiscard]] int64_t most_cells() const {
        const int64_t size = array_.type().size();
        const bool streams = array_.plan().residence != Residence::device;
        return operation_.block_cells(size, streams ? 4 * size : 0);
    }

    std::vector<Piece> pieces_of(const Array& mask) {
        std::vector<Piece> pieces;
        int64_t first = 0;
        for (const Run& run : runs_of(operation_, std::array{array_, mask}, most_cells())) {
            pieces.push_back({run, {first, ceil_div(run.count, 32 * lanes_)}});
            first += round_up(pieces.back().tiles.count, 64);  // So that a binding can start there.
        }
        operation_.expect(2.0 * static_cast<double>(pieces.size()));
        return pieces;
    }

    [[nodiscard]] uint64_t tiles() const {
        return pieces_.back().tiles.first + round_up(pieces_.back().tiles.count, 64);
    }
    [[nodiscard]] Run words_of(const Piece& piece) const {
        return {piece.tiles.first * lanes_, piece.tiles.count * lanes_};
    }

    // Fills marks_, and returns the counts.
    Array mark(const Array& mask) {
        const Array counts = operation_.allocate({tiles()}, Scalar::u32, Storage::buffer);
        Shader shader("select", wgsl::select_marks);
        shader.scalar("In", mask.type().scalar())
            .constant("LANES", lanes_)
            .constant("PACKS", 2 * mask.type().size())
            .workgroup_bytes(16);
        for (const Piece& piece : pieces_) {
            const Run padded{piece.tiles.first, round_up(piece.tiles.count, 64)};
            const Block cells = read(mask, piece.cells);
            const Block bits = open(marks_, words_of(piece));
            const Block count = open(counts, padded);
            if (padded.count > piece.tiles.count) runtime::clear(context_, count.window);
            shader.run(context_, piece.tiles.count, {piece.cells.count},
                       {cells.window, bits.window, count.window},
                       traffic(piece.cells.count * mask.type().size()));
            write(marks_, words_of(piece), bits);
            write(counts, padded, count);
            operation_.advance(1);
        }
        return counts;
    }

    // The marked cells up to the end of each piece, in one trip to the host.
    std::vector<int64_t> ends_of_pieces() {
        std::vector<int64_t> ends(pieces_.size());
        const int64_t most = operation_.block_cells(8, 32);
        for (int64_t first = 0; first < std::ssize(ends); first += most) {
            const int64_t count = std::min(most, std::ssize(ends) - first);
            const Block block = Block::make(context_, Scalar::u64, count);
            for (int64_t i = 0; i < count; ++i) {
                const Run& tiles = pieces_[first + i].tiles;
                read_into(block, i, ends_, {tiles.first + tiles.count - 1, 1});
            }
            download(context_, block, std::as_writable_bytes(std::span(ends).subspan(first, count)));
        }
        return ends;
    }

    void copy(const Piece& piece, const Run& run, const Block& output) const {
        const Block bits = read(marks_, words_of(piece));
        const Block ends = read(ends_, piece.tiles);
        const Block input = read(array_, piece.cells);
        for (const Plane& plane : input.form->planes) {
            const int64_t unit = std::max(std::gcd(plane.size, 16U), 4U);
            const int64_t units = plane.size % 4 == 0 ? plane.size / unit : 0;
            Shader("select", wgsl::select_cells)
                .declare(unit == 4 ? "alias Unit = u32;" : fmt::format("alias Unit = vec{}<u32>;", unit / 4))
                .constant("LANES", lanes_)
                .constant("BYTES", plane.size)
                .constant("UNITS", units)
                .constant("BATCH", plane.size > 4 ? 4 : 8)
                .workgroup_bytes((12 * lanes_) + (lanes_ / 4))
                .run(context_, piece.tiles.count,
                     {run.first, run.count, input.capacity * plane.offset / unit,
                      output.capacity * plane.offset / unit},
                     {bits.window, ends.window, input.window, output.window},
                     traffic(2 * piece.cells.count * plane.size));
        }
    }

    Operation& operation_;
    runtime::Context& context_;
    const Array& array_;
    int64_t lanes_;
    std::vector<Piece> pieces_;
    Array marks_;
    Array ends_;
};

}  // namespace
}  // namespace ops

Array select(const Array& array, const Array& mask, const Progress& progress) {
    ops::scalar_of(mask, "the mask of select");
    if (mask.shape() != array.shape()) {
        throw InputError(fmt::format("the mask has the shape {}, but the array has {}",
                                     format_shape(mask.shape()), format_shape(array.shape())));
    }
    ops::Operation operation("select", {array, mask}, progress);
    if (array.size() == 0) return operation.allocate({0}, array.type());
    return operation.finish(ops::Selection(operation, array, mask).gather());
}

}  // namespace widegrid
