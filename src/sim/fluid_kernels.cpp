#include "sim/fluid_kernels.hpp"

#include <string>

#include "fluid.wgsl.hpp"

namespace widegrid::sim {
namespace {

// Edits the two lines that a user would.
std::string specialised(const Lattice& lattice) {
    std::string source(wgsl::fluid);
    const auto set = [&](std::string_view head, std::string_view value) {
        const size_t start = source.find(head) + head.size();
        source.replace(start, source.find(';', start) - start, value);
    };
    set("const RANK = ", std::to_string(lattice.rank));
    set("alias Stored = ", to_string(lattice.precision));
    return source;
}

}  // namespace

Kernel Lattice::step(const Device& device) const {
    return {device, specialised(*this), "fluid.wgsl"};
}

Kernel Lattice::with(const Device& device, std::string_view source) const {
    const std::string whole = specialised(*this);
    return {device, whole.substr(0, whole.find("@kernel")).append(source), "fluid.wgsl"};
}

}  // namespace widegrid::sim
