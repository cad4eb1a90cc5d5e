// Moving cells between the host and pages. The host's bytes are packed cells in row-major order.
#pragma once

#include <cstddef>
#include <deque>
#include <memory>

#include "runtime/context.hpp"
#include "runtime/pages.hpp"
#include "runtime/store.hpp"
#include "widegrid/shape.hpp"

namespace widegrid::runtime {

/// A region's cells in a store, from the byte `start` on. The region is in the pages' coordinates.
struct HostCells {
    Store* store = nullptr;
    Region region;
    int64_t start = 0;
};

/// A queue of copies, which can be fed to the device bit by bit between other work. They run in order. Pages
/// must last until their parcels are sent, and stores until they have arrived.
class Transfer {
public:
    enum class Direction : uint8_t { up, down };

    /// One trip through a staging buffer.
    struct Parcel {
        Direction direction;
        std::shared_ptr<const Form> form;  ///< A download may arrive after its pages are gone.
        View page;
        View staged;
        HostCells host;
    };

    explicit Transfer(Context& context) : context_(context) {}
    Transfer(const Transfer&) = delete;
    Transfer& operator=(const Transfer&) = delete;
    /// Drops what is not finished.
    ~Transfer();

    void add(Direction direction, const Pages& pages, const Region& region, const HostCells& host);
    /// The same for one page, which holds all of the region.
    void add(Direction direction, const std::shared_ptr<const Form>& form, const View& page,
             const Region& region, const HostCells& host);
    /// Adds and sends a box of an array whose pages these are. `cells` holds that box alone.
    void add_box(Direction direction, const Pages& pages, const Shape& shape, const Box& box, Store& cells);
    [[nodiscard]] size_t waiting() const { return parcels_.size(); }
    /// Submits parcels until only `left` wait.
    void send(size_t left = 0);
    /// Returns once all downloads have arrived.
    void finish();

private:
    Context& context_;
    std::deque<Parcel> parcels_;
    bool downloading_ = false;
};

/// Copies a box of an array whose pages these are, to or from `cells`.
void transfer_box(Context& context, Transfer::Direction direction, const Pages& pages, const Shape& shape,
                  const Box& box, std::byte* cells);

/// Copies all of the pages.
void transfer_all(Context& context, Transfer::Direction direction, const Pages& pages, Store& store);

}  // namespace widegrid::runtime
