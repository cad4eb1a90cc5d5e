// From a filter's arguments to windows on the folded grid, with SciPy's rules.
#pragma once

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "layout/region.hpp"
#include "widegrid/error.hpp"
#include "widegrid/filters.hpp"

namespace widegrid::ops::filters {

/// The longest side of a window, and the most cells of one that is not filtered axis by axis.
inline constexpr int64_t max_window = int64_t{1} << 20;

/// A window around a cell.
struct Placed {
    Extent size{1, 1, 1};
    Extent first{};              ///< The offset of its first cell.
    std::vector<double> values;  ///< None: all ones.
    std::array<Mode, 3> modes{};

    /// The cells that are not zero.
    [[nodiscard]] int64_t count() const;
    [[nodiscard]] bool reads_fill() const;
    /// Turned about the cell, as convolution and dilation have it.
    [[nodiscard]] Placed reflected() const;
};

/// The axes that a call filters, in the caller's order.
class Axes {
public:
    Axes(const Array& input, const FilterOptions& options);

    [[nodiscard]] size_t size() const { return folded_.size(); }
    /// The axis of the folded grid.
    [[nodiscard]] size_t operator[](size_t index) const { return folded_[index]; }

    /// An item for each axis. `what` names the list in messages.
    template <class T>
    [[nodiscard]] std::vector<T> each(const std::vector<T>& list, std::string_view what) const {
        if (list.size() == size()) return list;
        if (list.size() == 1) return std::vector<T>(size(), list.front());
        throw InputError(fmt::format("{} has {} items: give one, or one for each filtered axis ({})", what,
                                     list.size(), size()));
    }

    /// A window along one of the axes.
    [[nodiscard]] Placed line(size_t index, uint64_t length) const;
    /// A window along all of them. As in SciPy, its axes are in the array's order.
    [[nodiscard]] Placed place(const Window& window, std::string_view what) const;
    /// For the filters that have no origin.
    void refuse_origin(std::string_view filter) const;

private:
    size_t rank_;
    std::vector<size_t> folded_;
    std::vector<Mode> modes_;
    std::vector<int64_t> origins_;
};

/// Throws InputError unless the window has a value for each cell, or none.
void check_values(const Window& window, std::string_view what);

}  // namespace widegrid::ops::filters
