// How shaders reach the plane: piece by piece, each a rectangle of it in one binding.
#pragma once

#include <cstdint>
#include <functional>

#include "ops/shader.hpp"
#include "view/subject.hpp"
#include "view/words.hpp"

namespace widegrid::view {

struct Piece {
    Region cells;
    gpu::Window window;
    Words words;  ///< The `Page` of view_cells.wgsl.
};

class Pieces {
public:
    /// Takes the device's turn, and makes room for a few times scratch_bytes().
    explicit Pieces(const Subject& subject);

    [[nodiscard]] runtime::Context& context() const { return subject_.array.device().context(); }
    /// The most for any one temporary binding.
    [[nodiscard]] int64_t scratch_bytes() const;

    /// Adds view_cells.wgsl, with the piece at `binding`. `exact` is that of the Scale.
    void add_to(ops::Shader& shader, size_t binding, bool exact) const;

    /// Visits pieces that together make up `cells`. Pages are used where they are. Other cells come by slabs,
    /// each of which lasts for its visit. Pieces of bits start at whole words, so may start further left.
    void for_each(const Region& cells, const std::function<void(const Piece&)>& visit) const;

private:
    const Subject& subject_;
    std::unique_lock<std::recursive_mutex> turn_;
    bool in_place_ = false;
    Form form_;
};

/// That of tallying these cells; see gpu::work_per_byte.
double work_of(const Subject& subject, const Region& cells);

}  // namespace widegrid::view
