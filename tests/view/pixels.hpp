// Pictures on the host, and a reference that sends each cell to its pixel.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <vector>

#include "layout/cast.hpp"
#include "widegrid/view.hpp"

namespace widegrid::test {

using Rgb = std::array<int, 3>;

inline constexpr Rgb backdrop{0x12, 0x15, 0x1a};

struct Pixels {
    explicit Pixels(const Array& picture)
        : height(picture.shape()[0]), width(picture.shape()[1]), bytes(4 * picture.size()) {
        picture.read_bytes(picture.box(), std::as_writable_bytes(std::span(bytes)));
    }

    [[nodiscard]] Rgb at(uint64_t y, uint64_t x) const {
        const size_t first = 4 * ((y * width) + x);
        return {bytes.at(first), bytes.at(first + 1), bytes.at(first + 2)};
    }

    uint64_t height;
    uint64_t width;
    std::vector<uint8_t> bytes;
};

/// Whether every pixel is within `slack` of what `expected(y, x)` gives.
inline testing::AssertionResult matches(const Pixels& pixels,
                                        const std::function<Rgb(uint64_t, uint64_t)>& expected,
                                        int slack = 1) {
    for (uint64_t y = 0; y < pixels.height; ++y) {
        for (uint64_t x = 0; x < pixels.width; ++x) {
            const Rgb got = pixels.at(y, x);
            const Rgb wanted = expected(y, x);
            if (std::ranges::equal(got, wanted, [&](int a, int b) { return std::abs(a - b) <= slack; }))
                continue;
            return testing::AssertionFailure()
                   << "pixel " << y << ", " << x << " is " << testing::PrintToString(got) << ", not "
                   << testing::PrintToString(wanted);
        }
    }
    return testing::AssertionSuccess();
}

inline testing::AssertionResult matches(const Pixels& pixels, const Pixels& expected, int slack = 1) {
    if (pixels.width != expected.width || pixels.height != expected.height)
        return testing::AssertionFailure() << "the sizes differ";
    return matches(pixels, [&](uint64_t y, uint64_t x) { return expected.at(y, x); }, slack);
}

inline int srgb_byte(double light) {
    return static_cast<int>(
        std::lround(255 * (light <= 0.0031308 ? 12.92 * light : (1.055 * std::pow(light, 1 / 2.4)) - 0.055)));
}

inline double light_of(double srgb) {
    return srgb <= 0.04045 ? srgb / 12.92 : std::pow((srgb + 0.055) / 1.055, 2.4);
}

/// A grey's lightness in OKLab is the cube root of its light.
inline Rgb grey(double level) {
    const int byte = srgb_byte(std::pow(std::clamp(level, 0.0, 1.0), 3));
    return {byte, byte, byte};
}

inline Style plain_grey() {
    return {.colormap = "grey", .colorbar = false};
}

/// For each pixel along an axis, the cells that it shows.
inline std::vector<std::vector<uint64_t>> cells_under(uint64_t cells, uint64_t pixels, double step,
                                                      double center) {
    std::vector<std::vector<uint64_t>> under(pixels);
    const double middle = static_cast<double>(pixels) / 2;
    for (uint64_t cell = 0; step > 1 && cell < cells; ++cell) {
        const double pixel = middle + ((static_cast<double>(cell) + 0.5 - center) / step);
        if (pixel >= 0 && pixel < 2 * middle) under[static_cast<size_t>(pixel)].push_back(cell);
    }
    for (uint64_t pixel = 0; step <= 1 && pixel < pixels; ++pixel) {
        const double cell = center + ((static_cast<double>(pixel) + 0.5 - middle) * step);
        if (cell >= 0 && cell < static_cast<double>(cells))
            under[pixel].push_back(static_cast<uint64_t>(cell));
    }
    return under;
}

/// `numbers` must fit the type, and are changed to what it holds.
inline Array array_of(const Device& device, const Shape& shape, const Type& type,
                      std::vector<double>& numbers) {
    const size_t size = size_of(type.scalar());
    std::vector<std::byte> bytes(numbers.size() * size);
    auto* doubles = reinterpret_cast<std::byte*>(numbers.data());
    EXPECT_EQ(
        cast_scalars({Scalar::f64, doubles, 8}, {type.scalar(), bytes.data(), size}, numbers.size()).done,
        numbers.size());
    cast_scalars({type.scalar(), bytes.data(), size}, {Scalar::f64, doubles, 8}, numbers.size());
    Array array(device, shape, type);
    array.write_bytes(array.box(), bytes);
    return array;
}

}  // namespace widegrid::test
