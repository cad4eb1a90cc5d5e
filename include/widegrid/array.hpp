// An array of any size on a device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "widegrid/device.hpp"
#include "widegrid/host.hpp"
#include "widegrid/plan.hpp"
#include "widegrid/shape.hpp"
#include "widegrid/type.hpp"

namespace widegrid {

namespace runtime {
struct ArrayState;
}

/// A shared handle: copies name the same cells. Use clone() for new ones.
/// Host data is in row-major order. As bytes, it is packed cells (see type.hpp).
class Array {
public:
    /// An array of zeros. `automatic` is the device's storage.
    Array(const Device& device, const Shape& shape, const Type& type, Storage storage = Storage::automatic);

    /// An array with the cells of a contiguous range, such as a std::vector<float>.
    template <std::ranges::contiguous_range Cells>
    static Array from(const Device& device, const Shape& shape, const Cells& cells) {
        Array array(device, shape, type_of<std::ranges::range_value_t<Cells>>());
        array.write(cells);
        return array;
    }

    [[nodiscard]] const Device& device() const;
    [[nodiscard]] const Shape& shape() const;
    [[nodiscard]] const Type& type() const;
    [[nodiscard]] uint64_t size() const;  ///< Cells.
    [[nodiscard]] Box box() const;        ///< All of the array.
    /// How it is paged now. A kernel call may page it anew.
    [[nodiscard]] Plan plan() const;
    [[nodiscard]] Array clone() const;
    /// Moves the cells to another storage, on the device. A wrapped array cannot move; clone it first.
    void move_to(Storage storage);

    /// Returns once `bytes` may be reused.
    void write_bytes(const Box& box, std::span<const std::byte> bytes);
    /// Waits for queued work.
    void read_bytes(const Box& box, std::span<std::byte> bytes) const;

    /// The typed forms take whole cells, or the scalars of cells that have only one kind of scalar.
    /// Structs (see host.hpp) are matched to the cells by field name.
    template <std::ranges::contiguous_range Cells>
    void write(const Box& box, const Cells& cells) {
        write_objects(box, layout_of<std::ranges::range_value_t<Cells>>(), std::as_bytes(std::span(cells)));
    }
    template <std::ranges::contiguous_range Cells>
    void write(const Cells& cells) {
        write(box(), cells);
    }
    template <class T>
    [[nodiscard]] std::vector<T> read(const Box& box) const {
        std::vector<T> cells(objects_in(box, layout_of<T>()));
        read_objects(box, layout_of<T>(), std::as_writable_bytes(std::span(cells)));
        return cells;
    }
    template <class T>
    [[nodiscard]] std::vector<T> read() const {
        return read<T>(box());
    }

    explicit Array(std::shared_ptr<runtime::ArrayState> state) : state_(std::move(state)) {}
    [[nodiscard]] runtime::ArrayState& state() const { return *state_; }
    /// Whether both name the same cells.
    bool operator==(const Array&) const = default;

private:
    /// Throws InputError unless the cells can be given as such objects.
    [[nodiscard]] uint64_t objects_in(const Box& box, const HostLayout& host) const;
    void write_objects(const Box& box, const HostLayout& host, std::span<const std::byte> objects);
    void read_objects(const Box& box, const HostLayout& host, std::span<std::byte> objects) const;
    [[nodiscard]] uint64_t bytes_of(const Box& box) const;

    std::shared_ptr<runtime::ArrayState> state_;
};

}  // namespace widegrid
