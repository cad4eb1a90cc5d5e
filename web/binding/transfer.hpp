// Moves a box of an array to or from a typed array, a slab at a time, so that neither need fit the wasm heap.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "js.hpp"

namespace widegrid::web {

class Transfer {
public:
    /// The typed array has numbers of the type `scalar`. Records are packed bytes.
    Transfer(Array array, Box box, Scalar scalar, Progress progress);

    /// The items that the typed array must have.
    [[nodiscard]] uint64_t length() const;

    /// If a number does not fit, no cell changes.
    void upload(const val& typed_array);
    void download(const val& typed_array);

private:
    /// Takes a slab of the box, its place in the array, and its part of the typed array as bytes.
    using Visit = std::function<void(const Box&, const Box&, const val&)>;

    void for_each(const val& typed_array, const Progress& progress, const Visit& visit);
    std::span<std::byte> room_for_cells(const Box& slab);

    Array array_;
    Box box_;
    Progress progress_;
    bool packed_;
    Type theirs_;
    Shape their_shape_;
    uint64_t their_cell_bytes_;
    uint64_t slab_cells_;
    std::vector<std::byte> numbers_;
    std::vector<std::byte> cells_;
};

/// The items of a typed array that one cell takes.
uint64_t cell_length(const Type& type);

}  // namespace widegrid::web
