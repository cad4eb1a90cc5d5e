#include "ops/rearrange/indices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "layout/cast.hpp"
#include "layout/rounding.hpp"
#include "ops/rearrange/runs.hpp"
#include "rearrange_check.wgsl.hpp"
#include "rearrange_indices.wgsl.hpp"
#include "widegrid/error.hpp"

namespace widegrid::ops {
namespace {

constexpr int64_t check_turns = 8;
// The runs whose verdicts one wait for the device brings.
constexpr size_t runs_per_wait = 64;

std::optional<int64_t> first_wrong(Operation& operation, const Array& indices, int64_t length,
                                   std::span<const Run> runs) {
    runtime::Context& context = operation.context();
    const int64_t lanes = lanes_within(context.limits());
    Shader shader("checking indices", wgsl::rearrange_check);
    with_indices(shader, indices).constant("LANES", lanes).constant("TURNS", check_turns);
    const Block verdicts = Block::make(context, Scalar::u32, std::ssize(runs), Block::Contents::zeros);
    for (int64_t i = 0; const Run& run : runs) {
        const Block block = read(indices, run);
        shader.run(context, ceil_div(run.count, lanes * check_turns), {run.count, length, length >> 32, i++},
                   {block.window, verdicts.window}, traffic(run.count * 8));
        operation.advance(static_cast<double>(run.count));
    }
    std::vector<uint32_t> wrong(runs.size());
    download(context, verdicts, std::as_writable_bytes(std::span(wrong)));
    for (size_t i = 0; i < runs.size(); ++i) {
        if (wrong[i] > 0) return runs[i].first + runs[i].count - wrong[i];
    }
    return {};
}

}  // namespace

void require_integers(const Array& indices) {
    if (indices.type().kind() != Type::Kind::scalar || !is_integer(indices.type().scalar()))
        throw InputError(fmt::format("indices must be integers, not {}", to_string(indices.type())));
}

void check_indices(Operation& operation, const Array& indices, int64_t length, std::string_view what) {
    const std::vector<Run> runs = runs_of(operation, std::array{indices});
    for (size_t i = 0; i < runs.size(); i += runs_per_wait) {
        const auto wrong = first_wrong(operation, indices, length,
                                       std::span(runs).subspan(i, std::min(runs_per_wait, runs.size() - i)));
        if (!wrong) continue;
        throw InputError(fmt::format(
            "the index {}, at position {} of the indices, is out of range for {}, which has {} cells",
            format_scalar(indices.type().scalar(), read_on_host(indices, {*wrong, 1}).data()), *wrong, what,
            length));
    }
}

Shader& with_indices(Shader& shader, const Array& indices) {
    return shader.include(wgsl::rearrange_indices).scalar("INDEX", indices.type().scalar());
}

std::vector<int64_t> positions_on_host(const Array& indices, const Run& run, int64_t length) {
    const std::vector<std::byte> cells = read_on_host(indices, run);
    std::vector<int64_t> positions(static_cast<size_t>(run.count));
    cast_scalars({indices.type().scalar(), cells.data(), indices.type().size()},
                 {Scalar::i64, reinterpret_cast<std::byte*>(positions.data()), sizeof(int64_t)},
                 positions.size());
    for (int64_t& position : positions) position += position < 0 ? length : 0;
    return positions;
}

}  // namespace widegrid::ops
