// How shaders reach the plane: piece by piece, each a rectangle of it in one binding.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "ops/shader.hpp"
#include "view/subject.hpp"

namespace widegrid::view {

/// The members of a shader's job, each cut to 32 bits.
using Words = std::vector<int64_t>;

Words joined(std::initializer_list<Words> parts);
/// A vec2 of the column and the row.
Words xy(const Extent& at);
/// The bits of the nearest finite f32.
int64_t float_word(double value);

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

/// How a workgroup's lanes share boxes of cells: see view_team.wgsl.
struct Team {
    /// For boxes of about this size.
    Team(int64_t rows, int64_t columns, int64_t lanes);

    [[nodiscard]] int64_t size() const { return across * down; }
    [[nodiscard]] Words words() const;

    int64_t across = 1;
    int64_t down = 1;
    bool tall = false;
};

/// Adds view_team.wgsl.
void add_teams(ops::Shader& shader, int64_t lanes);

}  // namespace widegrid::view
