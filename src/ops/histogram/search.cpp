#include "ops/histogram/search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "layout/cast.hpp"

namespace widegrid::ops {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// The keys of a scalar type, and the doubles that NumPy compares in their place.
class Keys {
public:
    explicit Keys(Scalar scalar)
        : scalar_(scalar),
          floating_(is_float(scalar)),
          signed_(is_signed_integer(scalar)),
          sign_(uint64_t{1} << ((8 * size_of(scalar)) - 1)),
          ones_(sign_ | (sign_ - 1)),
          least_(floating_ ? float_key(-infinity) : 0),
          greatest_(floating_                   ? float_key(infinity)
                    : scalar == Scalar::boolean ? 1
                                                : ones_),
          lowest_(value(least_ + (floating_ ? 1 : 0))),
          highest_(value(greatest_ - (floating_ ? 1 : 0))) {}

    [[nodiscard]] uint64_t greatest() const { return greatest_; }

    /// The least key whose value is at least `edge`.
    [[nodiscard]] std::optional<uint64_t> first_from(double edge) const {
        if (!floating_ && edge > highest_) return {};
        if (edge == -infinity) return least_;
        const uint64_t near = key_near(std::clamp(edge, lowest_, highest_));
        if (floating_ || std::abs(edge) < 0x1p53) return near + (value(near) < edge ? 1 : 0);
        // Up to 2048 integers round to one double.
        uint64_t low = near - std::min<uint64_t>(near, 2048);
        uint64_t high = near;
        while (low < high) {
            const uint64_t middle = low + ((high - low) / 2);
            if (value(middle) >= edge) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

private:
    [[nodiscard]] double value(uint64_t key) const {
        if (scalar_ == Scalar::unorm8) return static_cast<float>(key) / 255.0F;
        if (signed_) return static_cast<double>(static_cast<int64_t>(key - sign_));
        if (!floating_) return static_cast<double>(key);
        const uint64_t bits = key ^ ((key & sign_) != 0 ? sign_ : ones_);
        if (scalar_ == Scalar::f32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
        double number = std::bit_cast<double>(bits);
        if (scalar_ == Scalar::f16) {
            cast_scalars({scalar_, reinterpret_cast<const std::byte*>(&bits), 0},
                         {Scalar::f64, reinterpret_cast<std::byte*>(&number), 0}, 1);
        }
        return number;
    }

    [[nodiscard]] uint64_t float_key(double number) const {
        uint64_t bits = 0;
        if (scalar_ == Scalar::f64) {
            bits = std::bit_cast<uint64_t>(number);
        } else if (scalar_ == Scalar::f32) {
            bits = std::bit_cast<uint32_t>(static_cast<float>(number));
        } else {
            cast_scalars({Scalar::f64, reinterpret_cast<const std::byte*>(&number), 0},
                         {scalar_, reinterpret_cast<std::byte*>(&bits), 0}, 1);
        }
        return bits > sign_ ? bits ^ ones_ : bits | sign_;
    }

    // Of a finite value next to `number`, on either side.
    [[nodiscard]] uint64_t key_near(double number) const {
        if (floating_) return float_key(number);
        if (number >= highest_) return greatest_;
        if (signed_) return static_cast<uint64_t>(static_cast<int64_t>(number)) + sign_;
        return static_cast<uint64_t>(scalar_ == Scalar::unorm8 ? std::round(number * 255) : number);
    }

    Scalar scalar_;
    bool floating_;
    bool signed_;
    uint64_t sign_;
    uint64_t ones_;
    uint64_t least_;
    uint64_t greatest_;
    double lowest_;  // Finite, as is highest_.
    double highest_;
};

// Narrows the search where the edges are close enough to a straight line.
void add_guess(BinSearch& search, Scalar cell, std::span<const double> edges) {
    const auto bins = static_cast<double>(edges.size() - 1);
    const double reach = std::max(std::abs(edges.front()), std::abs(edges.back()));
    const double slope = bins / (edges.back() - edges.front());
    // Nothing overflows within these bounds, and what a device flushes to zero is far less than a bin.
    if (!(reach < 0x1p100 && slope < 0x1p100)) return;
    BinGuess guess{static_cast<float>(edges.front()), static_cast<float>(slope)};
    double error = 0;
    for (size_t i = 0; i < edges.size(); ++i)
        error = std::max(error, std::abs(((edges[i] - guess.origin) * guess.scale) - static_cast<double>(i)));
    // The device's rounding, in any mode and order. It may flush an f16's subnormals too.
    error +=
        (0x1p-20 * ((reach * slope) + bins + error)) + (cell == Scalar::f16 ? 0x1p-14 * slope : 0) + 0.01;
    if (error >= bins) return;
    const int64_t steps = std::bit_width(static_cast<uint64_t>(std::ceil(2 * error)));
    if (steps >= search.steps) return;
    guess.lead = static_cast<float>(std::ldexp(0.5, static_cast<int>(steps)) - 0.5);
    search.guess = guess;
    search.steps = steps;
}

}  // namespace

BinSearch plan_search(Scalar cell, std::span<const double> edges, bool closed) {
    const Keys keys(cell);
    BinSearch search;
    std::optional<uint64_t> end;
    if (!closed || edges.back() != infinity)
        end = keys.first_from(closed ? std::nextafter(edges.back(), infinity) : edges.back());
    search.last_key = end ? *end - 1 : keys.greatest();
    search.keys.reserve(edges.size() - 1);
    for (const double edge : edges.first(edges.size() - 1)) {
        const std::optional<uint64_t> key = keys.first_from(edge);
        if (!key || (end && *key >= *end)) break;
        search.keys.push_back(*key);
    }
    if (search.keys.empty()) return search;
    search.steps = std::bit_width(search.keys.size() - 1);
    add_guess(search, cell, edges);
    return search;
}

}  // namespace widegrid::ops
