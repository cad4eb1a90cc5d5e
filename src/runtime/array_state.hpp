// Where an array's cells are, and their moves between the device and the host.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "runtime/pages.hpp"
#include "runtime/store.hpp"
#include "widegrid/array.hpp"

namespace widegrid::runtime {

/// What the copies of a widegrid::Array share. What can change is guarded by the context's mutex.
struct ArrayState {
    const Device device;
    const Shape shape;
    const Type type;
    /// None while the cells are in `store`; their form is then the one that they will get on the device.
    Pages pages;
    std::shared_ptr<Store> store;
    /// What calls have asked of its paging. Meeting all of it keeps kernels from undoing one another's
    /// paging.
    PagingNeeds needs{};
    /// A caller's buffer or texture. A call may work on other pages, but ends on these.
    std::optional<Pages> home;
    /// Where the end of a streamed call should put its cells, once: the file that they will be saved to.
    std::shared_ptr<Store> destination;
    /// This rank's rows, on a team's device. The array itself then has neither pages nor a store.
    std::optional<Array> part;
    uint64_t last_use = 0;
    bool handed_out = false;  ///< The caller has its pages' handles, so other arrays must not displace it.

    [[nodiscard]] uint64_t host_bytes() const { return cell_count(shape) * type.size(); }
    /// How it is cut on the device, or would be.
    [[nodiscard]] Paging paging() const;
    [[nodiscard]] Plan plan() const;
    [[nodiscard]] uint64_t device_bytes() const { return plan().device_bytes; }

    /// Gives up the pages for cells that are already in `cells`.
    void replace_with(std::shared_ptr<Store> cells);
    /// A new store with the same cells.
    [[nodiscard]] std::shared_ptr<Store> snapshot() const;
    /// Each of these does nothing if it need not, and changes nothing if it throws.
    void move_to_host();
    void move_to_device();
    void thaw();
    void return_home(bool changed);
};

/// Zeros on the device if it has room, else in the store that `elsewhere` gives.
Array make_zeros(const Device& device, const Shape& shape, const Type& type, Storage storage,
                 const std::function<std::shared_ptr<Store>(HostMemory&, uint64_t bytes)>& elsewhere);

/// `store` is set if the pages are none.
Array make_array(const Device& device, const Shape& shape, Pages pages,
                 std::shared_ptr<Store> store = nullptr);

}  // namespace widegrid::runtime
