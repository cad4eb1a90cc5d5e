// The body of a fused shader's loop: whole turns of a wavefront, as straight-line code.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "codegen/access.hpp"
#include "codegen/phase.hpp"
#include "codegen/wavefront.hpp"
#include "codegen/writer.hpp"

namespace widegrid::codegen {

/// The edges of the array that some code must allow for. Code that allows for none is the fastest.
struct Edges {
    bool across = false;  ///< Those that the tile may touch.
    bool along = false;   ///< Those at both ends of the walk.
};

/// Needs these names in scope: `at`, the block's position; `tile_low` and `tile_high`, the cells that the
/// workgroup stores; `lane`; and `turn`, if there is a walk.
class Turns {
public:
    Turns(const Job& job, const Wavefront& wave, Access& access, Writer& out);

    /// Emits the variables that carry values from turn to turn, and what is the same in every turn.
    void prepare();
    /// Emits `count` turns, from `turn` on.
    void emit(uint32_t count, Edges edges);

private:
    // What a stage keeps of one row helper for one cell.
    struct Kept {
        const Stage* stage = nullptr;
        const SharedRows* rows = nullptr;
        lang::Offset cell{};

        auto operator<=>(const Kept&) const = default;
    };

    [[nodiscard]] bool allows_for(size_t axis) const;
    [[nodiscard]] bool loads_single_cells() const;
    [[nodiscard]] Scalar scalar_of(const Channel& channel) const;
    std::string position(size_t axis, const lang::Offset& cell, int32_t lag);
    std::string image(size_t axis, const lang::Offset& cell, int32_t lag);
    std::string source(size_t axis, const lang::Offset& cell, int32_t lag, bool single);
    std::string owner(int32_t distance);
    std::string stored_row(const lang::Offset& cell);
    std::string& value(const Sample& sample);
    std::string takes(const Detour& detour, size_t axis, const lang::Offset& cell, int32_t lag);
    std::string read(const Stage& stage, const lang::Tap& tap, const lang::Offset& cell, lang::Offset offset,
                     size_t axis);
    std::vector<std::string> share(const Kept& kept, Call call);
    void load();
    void exchange(const Stage& stage);
    void compute(const Stage& stage);
    void store(uint32_t stream);

    const Job& job_;
    const Wavefront& wave_;
    Access& access_;
    Writer& out_;
    std::map<Channel, std::vector<std::string>> variables_;  // By age, as is the next.
    std::map<Channel, std::vector<std::string>> values_;
    std::map<Kept, std::vector<std::string>> row_variables_;  // By age too.
    std::map<Kept, std::vector<std::string>> row_values_;
    std::map<uint32_t, std::vector<Cell>> results_;  // By stream, then by cell of the block.
    Edges edges_;
    int32_t turn_ = 0;
    uint32_t rounds_ = 0;
};

}  // namespace widegrid::codegen
