// One call of an algorithm: the device's turn, its memory and its progress.
#pragma once

#include <cstdint>
#include <mutex>
#include <vector>

#include "runtime/context.hpp"
#include "widegrid/array.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid::ops {

class Operation {
public:
    /// Frees scratch_bytes() on the device, by moving arrays off it if need be. Throws InputError unless all
    /// `arrays` are on one device, which is not a team's. `name` is for that message.
    Operation(std::string_view name, std::vector<Array> arrays, Progress progress = {});

    [[nodiscard]] const Device& device() const { return arrays_.front().device(); }
    [[nodiscard]] runtime::Context& context() const { return device().context(); }

    /// What all the operation's blocks together may take. It follows from the device's budget alone.
    [[nodiscard]] int64_t scratch_bytes() const;
    /// The most cells for a block, where the widest binding holds `binding_bytes` for each and all scratch
    /// blocks together `scratch_bytes`. A multiple of 256 where there is room for that many.
    [[nodiscard]] int64_t block_cells(int64_t binding_bytes, int64_t scratch_bytes) const;

    /// A new array with any contents and unpadded rows: on the device if that leaves the scratch room free,
    /// else off it. `automatic` is the device's storage.
    Array allocate(const Shape& shape, const Type& type, Storage storage = Storage::automatic);

    /// Adds to the work that progress is measured against, in any unit.
    void expect(double work) { expected_ += work; }
    void advance(double work);

    /// Lets the queued work start, and passes the result on.
    Array finish(Array result) const;

private:
    std::vector<Array> arrays_;
    std::unique_lock<std::recursive_mutex> turn_;
    Progress progress_;
    double expected_ = 0;
    double done_ = 0;
};

/// Counts a negative axis from the end. Throws InputError if the array has no such axis.
size_t checked_axis(int64_t axis, const Shape& shape);

/// Throws InputError, naming `algorithm`, unless the cells are single numbers.
Scalar scalar_of(const Array& array, std::string_view algorithm);

}  // namespace widegrid::ops
