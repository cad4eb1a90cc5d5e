#include "codegen/access.hpp"

#include <numeric>

namespace widegrid::codegen {

Access::Access(const Job& job, const Outline& outline, uint32_t width, Writer& out)
    : out_(out), sources_(job.grids.size()), targets_(job.grids.size()) {
    size_t number = 0;
    for (const Binding& binding : outline.bindings) {
        Site site{.binding = fmt::format("wg_{}_{}", binding.writes ? "write" : "read",
                                         job.grids[binding.ports[0].grid].name),
                  .width = width,
                  .unit = binding.format != nullptr ? binding.format->bytes : 16,
                  .writes = binding.writes};
        for (const Port& port : binding.ports) {
            for (const Plane& plane : job.grids[port.grid].form.planes)
                site.unit = std::gcd(site.unit, width * plane.size);
        }
        for (const Port& port : binding.ports) {
            const Grid& grid = job.grids[port.grid];
            site.name = grid.name;
            site.form = binding.scratch ? grid.form.buffered() : grid.form;
            if (port.reads) sources_[port.grid] = site;
            if (binding.writes) targets_[port.grid] = site;
            site.offset += grid.form.cell_bytes();
        }
        site.declare(++number, binding.ports[0].reads, out);
    }
}

}  // namespace widegrid::codegen
