// Arrays as raw bytes, for algorithms that only move cells.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>

#include "support/grid.hpp"

namespace widegrid::test {

struct Cells {
    Shape shape;
    Type type;
    std::vector<std::byte> bytes;

    /// Any bits, so NaNs too.
    static Cells draw(Random& random, const Shape& shape, const Type& type) {
        Cells cells{shape, type, std::vector<std::byte>(cell_count(shape) * type.size())};
        for (std::byte& byte : cells.bytes) byte = static_cast<std::byte>(random.word());
        return cells;
    }

    [[nodiscard]] Array on(const Device& device, Storage storage = Storage::automatic) const {
        Array array(device, shape, type, storage);
        array.write_bytes(array.box(), bytes);
        return array;
    }

    /// The cells at these flat indices.
    [[nodiscard]] Cells at(const Shape& new_shape, const std::vector<uint64_t>& indices) const {
        Cells picked{new_shape, type, std::vector<std::byte>(indices.size() * type.size())};
        for (size_t i = 0; i < indices.size(); ++i) picked.set(i, *this, indices[i]);
        return picked;
    }

    void set(uint64_t index, const Cells& source, uint64_t source_index) {
        std::copy_n(&source.bytes.at(source_index * type.size()), type.size(),
                    &bytes.at(index * type.size()));
    }
};

inline testing::AssertionResult holds(const Array& array, const Cells& expected) {
    if (array.shape() != expected.shape || array.type() != expected.type)
        return testing::AssertionFailure() << describe(array) << " is not " << format_shape(expected.shape);
    std::vector<std::byte> bytes(expected.bytes.size());
    array.read_bytes(array.box(), bytes);
    const auto wrong = std::ranges::mismatch(bytes, expected.bytes).in1;
    if (wrong == bytes.end()) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "cell " << (wrong - bytes.begin()) / expected.type.size() << " of "
                                       << describe(array) << " is wrong";
}

inline Type any_cell_type(Random& random) {
    return random_type(random, all_scalars(), random.percent(30));
}

}  // namespace widegrid::test
