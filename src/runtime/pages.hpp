// The device memory of one array.
#pragma once

#include <array>
#include <vector>

#include "gpu/memory.hpp"
#include "layout/paging.hpp"
#include "layout/planes.hpp"
#include "runtime/context.hpp"
#include "runtime/copy.hpp"

namespace widegrid::runtime {

class Pages {
public:
    using Contents = gpu::Memory::Contents;

    /// Throws OutOfMemory.
    Pages(Context& context, const Paging& paging, const Type& type, Contents contents);

    [[nodiscard]] const Paging& paging() const { return paging_; }
    [[nodiscard]] const Type& type() const { return type_; }
    [[nodiscard]] std::span<const Plane> planes() const { return planes_; }
    [[nodiscard]] uint64_t per_buffer() const { return packing_.per_buffer; }
    [[nodiscard]] gpu::Window window(int64_t page) const;
    /// A page with its margins.
    [[nodiscard]] View view(int64_t page) const;

    /// The same cells, cut another way.
    [[nodiscard]] Pages repaged(const Paging& paging) const;

    /// Copies `halo` cells of each page's neighbours into its margins. Past the grid's edge, the neighbours
    /// are those of the opposite edge where `periodic`, and nothing elsewhere.
    void fill_margins(const Extent& halo, const std::array<bool, 3>& periodic);

private:
    /// Copies the cells of `region` to `target`, where they lie `shift` further on.
    void copy_to(const View& target, const Region& region, const Extent& shift) const;

    Context* context_;
    Paging paging_;
    Type type_;
    std::vector<Plane> planes_;
    Packing packing_;
    std::vector<gpu::Memory::Lease> buffers_;
};

}  // namespace widegrid::runtime
