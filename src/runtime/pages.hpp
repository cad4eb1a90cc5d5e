// The device memory of one array.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "gpu/memory.hpp"
#include "layout/form.hpp"
#include "layout/paging.hpp"
#include "runtime/context.hpp"
#include "runtime/copy.hpp"

namespace widegrid::runtime {

/// Copies share the memory.
class Pages {
public:
    using Contents = gpu::Memory::Contents;

    /// Throws OutOfMemory.
    Pages(Context& context, const Paging& paging, const Form& form, Contents contents);
    /// Pages that follow one another without a gap in a caller's buffer, from `offset` on; or a caller's
    /// texture.
    Pages(Context& context, const Paging& paging, const Form& form, gpu::Memory::Lease borrowed,
          uint64_t offset);

    /// No pages, but the form that an array on the host will get on the device.
    static Pages none(Context& context, const Form& form) { return {context, {}, form, Contents::any}; }

    [[nodiscard]] const Paging& paging() const { return paging_; }
    [[nodiscard]] const Form& form() const { return *form_; }
    [[nodiscard]] const std::shared_ptr<const Form>& shared_form() const { return form_; }
    [[nodiscard]] uint64_t per_buffer() const { return packing_.per_buffer; }
    [[nodiscard]] bool borrowed() const { return !resources_.empty() && resources_.front()->borrowed(); }
    /// Whether every page starts where a binding may. Only those in a caller's buffer may not.
    [[nodiscard]] bool bindable() const;
    [[nodiscard]] gpu::Window window(int64_t page) const;
    /// A page with its margins.
    [[nodiscard]] View view(int64_t page) const;

    /// Takes the cells of another paging of the same grid. The forms must have the same planes.
    void assign(const Pages& source);
    /// The same for a region of another grid, whose cells lie `shift` further on here.
    void assign(const Pages& source, const Region& region, const Extent& shift);
    /// The same cells, in another cut or medium.
    [[nodiscard]] Pages copied(const Paging& paging, const Form& form) const;
    /// The same, with the cut that a new array would get.
    [[nodiscard]] Pages copied(const Form& form) const;

    /// Copies `halo` cells of each page's neighbours into its margins. Past the grid's edge, the neighbours
    /// are those of the opposite edge where `periodic`, and nothing elsewhere.
    void fill_margins(const Extent& halo, const std::array<bool, 3>& periodic);

private:
    [[nodiscard]] uint64_t start_of(int64_t page) const;
    /// Copies the cells of `region` to `target`, where they lie `shift` further on.
    void copy_to(const View& target, const Region& region, const Extent& shift) const;

    Context* context_;
    Paging paging_;
    std::shared_ptr<const Form> form_;
    Packing packing_;
    uint64_t offset_ = 0;
    std::vector<std::shared_ptr<gpu::Resource>> resources_;
};

}  // namespace widegrid::runtime
