// The loads and stores of a pass's grids, each through the binding that it was given.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "codegen/shader.hpp"
#include "codegen/site.hpp"
#include "codegen/writer.hpp"

namespace widegrid::codegen {

class Access {
public:
    /// Declares the bindings, from number 1 on.
    Access(const Job& job, const Outline& outline, uint32_t width, Writer& out);

    std::string load_near(uint32_t grid, const Place& group, int32_t column, uint32_t leaf) {
        return sources_[grid].load_near(group, column, leaf, out_);
    }
    std::string load_at(uint32_t grid, const Place& place, uint32_t leaf) {
        return sources_[grid].load_at(place, leaf, out_);
    }
    void store(uint32_t grid, const Place& group, const std::vector<Cell>& cells) {
        targets_[grid].store(group, cells, out_);
    }

private:
    Writer& out_;
    std::vector<Site> sources_;  // By grid, as is the next.
    std::vector<Site> targets_;
};

}  // namespace widegrid::codegen
