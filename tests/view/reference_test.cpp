// Pixels against the reference, on any storage, paging and residence.
#include <gtest/gtest.h>

#include "ops/sites.hpp"
#include "support/grid.hpp"
#include "view/pixels.hpp"

namespace widegrid::test {
namespace {

// A plane of at least 24 cells a side, seen through a random viewport.
struct Sight {
    Sight(Random& random, uint64_t rows, uint64_t columns) {
        const auto width = random.between<uint32_t>(24, 70);
        const auto height = random.between<uint32_t>(24, 70);
        const auto fraction = [&] { return random.between(1, 99990) / 99991.0; };
        const auto high = static_cast<double>(rows);
        const auto wide = static_cast<double>(columns);
        const double zoom = random.pick({0.8, 1.0, 1.0, 2.0, 9.0}) + (fraction() / 8);
        const PlanePoint center{high * fraction(), wide * fraction()};
        options = {width, height, {center, zoom}};
        // Each axis fills the picture if it nearly does, and is never thinner than 16 pixels.
        const double fit = std::max(wide / width, high / height);
        const auto step = [&](double cells, double pixels) {
            return std::min((cells / fit > pixels - 1 ? cells / pixels : fit) / zoom, cells / 16);
        };
        down = cells_under(rows, height, step(high, height), center.row);
        across = cells_under(columns, width, step(wide, width), center.column);
    }

    [[nodiscard]] bool shows(uint64_t y, uint64_t x) const { return !down[y].empty() && !across[x].empty(); }

    template <class Cell>
    [[nodiscard]] double mean(uint64_t y, uint64_t x, const Cell& cell) const {
        double sum = 0;
        for (const uint64_t row : down[y]) {
            for (const uint64_t column : across[x]) sum += cell(row, column);
        }
        return sum / static_cast<double>(down[y].size() * across[x].size());
    }

    ViewOptions options;
    std::vector<std::vector<uint64_t>> down;
    std::vector<std::vector<uint64_t>> across;
};

// A plane or a slice of a volume, with components in its cells or along a last axis.
struct Field {
    Field(Random& random, Scalar scalar, uint32_t count, double least, double most) : components(count) {
        const bool volume = random.percent(40);
        rows = random.between<uint64_t>(24, volume ? 70 : 260);
        columns = random.between<uint64_t>(24, volume ? 70 : 260);
        Shape shape{rows, columns};
        if (volume) {
            style.slice_axis = random.between<uint32_t>(0, 2);
            shape.insert(shape.begin() + style.slice_axis, slices = random.between<uint64_t>(5, 7));
            style.slice = random.between<uint64_t>(0, slices - 1);
        }
        numbers.resize(cell_count(shape) * count);
        for (size_t i = 0; i < numbers.size(); ++i) {
            // Noise alone would average to one colour.
            const double wave = 0.5 + (0.5 * std::sin(static_cast<double>(i % (shape.back() * count)) / 9 +
                                                      static_cast<double>(i) / 2000));
            const double number = std::lerp(least, most, ((2 * wave) + (random.between(0, 100) / 100.0)) / 3);
            numbers[i] = is_integer(scalar) || scalar == Scalar::boolean ? std::round(number) : number;
        }
        Type type = scalar;
        if (count > 1 && random.percent(50)) {
            shape.push_back(count);
        } else if (count > 1) {
            type = count <= 4 ? Type::vector(scalar, count) : Type::array(scalar, count);
            if (count > 4) style.show = Show::magnitude;
        }
        array = array_of(random_device(random), shape, type, numbers);
    }

    [[nodiscard]] double at(uint64_t row, uint64_t column, uint32_t k) const {
        const uint64_t slice = style.slice.value_or(0);
        const std::array cell{(((slice * rows) + row) * columns) + column,
                              (((row * slices) + slice) * columns) + column,
                              (((row * columns) + column) * slices) + slice};
        return numbers[(cell.at(style.slice_axis) * components) + k];
    }

    uint32_t components;
    uint64_t rows = 0;
    uint64_t columns = 0;
    uint64_t slices = 1;
    Style style = plain_grey();
    std::vector<double> numbers;
    std::optional<Array> array;
};

std::pair<double, double> bounds_for(Random& random, Scalar scalar) {
    using Bounds = std::pair<double, double>;
    switch (scalar) {
        case Scalar::boolean:
        case Scalar::unorm8: return {0, 1};
        case Scalar::u8: return {3, 255};
        case Scalar::i8: return {-128, 127};
        case Scalar::u16: return {0, 65535};
        case Scalar::i16:
        case Scalar::f16: return {-30000, 20000};
        case Scalar::u32: return random.pick<Bounds>({{0, 4e9}, {4e9, 4e9 + 90}});
        case Scalar::i32: return random.pick<Bounds>({{-2e9, 2e9}, {-2e9, -2e9 + 90}});
        case Scalar::u64: return random.pick<Bounds>({{0, 1.8e19}, {1e15, 1e15 + 90}});
        case Scalar::i64: return random.pick<Bounds>({{-9e18, 9e18}, {-50, 50}, {-1e15, -1e15 + 90}});
        case Scalar::f32: return random.pick<Bounds>({{-3e38, 3e38}, {-1, 2}, {1e-30, 1e-29}});
        default:
            return random.pick<Bounds>(
                {{-1e300, 1e300}, {1e-200, 1e-199}, {1 - 1e-12, 1 + 1e-12}, {-7 - 1e-9, -7}});
    }
}

template <class Cell>
void expect_numbers(Random& random, Field& field, const Cell& cell) {
    double low = INFINITY;
    double high = -INFINITY;
    for (uint64_t i = 0; i < field.rows * field.columns; ++i) {
        const double number = cell(i / field.columns, i % field.columns);
        if (number > 0 || !field.style.logarithmic) low = std::min(low, number);
        high = std::max(high, number);
    }
    SCOPED_TRACE(describe(*field.array));
    const auto [first, last] = range_of({*field.array, field.style});
    const double slack =
        field.components > 1 || field.array->type() == Type(Scalar::unorm8) ? high * 1e-6 : 0;
    EXPECT_NEAR(first, low, slack);
    EXPECT_NEAR(last, high, slack);
    if (random.percent(50)) {
        field.style.range = {std::lerp(low, high, 0.25), std::lerp(low, high, 0.75)};
        std::tie(low, high) = *field.style.range;
    }

    const Sight sight(random, field.rows, field.columns);
    EXPECT_TRUE(
        matches(Pixels(render({*field.array, field.style}, sight.options)), [&](uint64_t y, uint64_t x) {
            if (!sight.shows(y, x)) return backdrop;
            if (field.style.logarithmic)
                return grey(std::log(sight.mean(y, x, cell) / low) / std::log(high / low));
            return grey(sight.mean(y, x, [&](uint64_t row, uint64_t column) {
                return (cell(row, column) - low) / (high - low);
            }));
        }));
}

TEST(Render, ShowsEveryScalar) {
    size_t turn = 0;
    for_each_seed(39, [&](Random& random) {
        const Scalar scalar = all_scalars()[turn++ % all_scalars().size()];
        const auto [least, most] = bounds_for(random, scalar);
        Field field(random, scalar, 1, least, most);
        field.style.logarithmic =
            least >= 0 && most > 5 * least && scalar != Scalar::boolean && random.percent(40);
        expect_numbers(random, field,
                       [&](uint64_t row, uint64_t column) { return field.at(row, column, 0); });
        return true;
    });
}

TEST(Render, ShowsMagnitudes) {
    for_each_seed(12, [](Random& random) {
        const Scalar scalar = random.pick({Scalar::f32, Scalar::f32, Scalar::f16, Scalar::i8, Scalar::f64});
        const double most = scalar == Scalar::f32 ? random.pick({1e-25, 1.0, 1e30}) : 100;
        Field field(random, scalar, random.pick({2U, 3U, 4U, 9U}), -most, most);
        field.style.show = Show::magnitude;
        expect_numbers(random, field, [&](uint64_t row, uint64_t column) {
            double length = 0;
            for (uint32_t k = 0; k < field.components; ++k)
                length = std::hypot(length, field.at(row, column, k));
            return length;
        });
        return true;
    });
}

TEST(Render, MixesColoursAsLight) {
    for_each_seed(12, [](Random& random) {
        const auto [scalar, white] = random.pick<std::pair<Scalar, double>>({{Scalar::u8, 255},
                                                                             {Scalar::u16, 65535},
                                                                             {Scalar::unorm8, 1},
                                                                             {Scalar::f32, 1},
                                                                             {Scalar::f64, 1}});
        const auto count = random.between<uint32_t>(2, 4);
        Field field(random, scalar, count, 0, white);
        field.style.show = Show::colour;
        const Sight sight(random, field.rows, field.columns);
        EXPECT_TRUE(matches(Pixels(render({*field.array, field.style}, sight.options)), [&](uint64_t y,
                                                                                            uint64_t x) {
            Rgb colour = backdrop;
            for (uint32_t k = 0; k < 3 && sight.shows(y, x); ++k) {
                colour[k] = srgb_byte(sight.mean(y, x, [&](uint64_t row, uint64_t column) {
                    const double opacity = count == 3 ? 1 : field.at(row, column, count - 1) / white;
                    const double chequer = ((y / 8) + (x / 8)) % 2 == 0 ? 0.53 : 0.32;
                    return std::lerp(chequer, light_of(field.at(row, column, count == 2 ? 0 : k) / white),
                                     opacity);
                }));
            }
            return colour;
        })) << describe(*field.array);
        return true;
    });
}

TEST(Render, CountsBits) {
    for_each_seed(10, [](Random& random) {
        const auto rows = random.between<uint64_t>(24, 300);
        const auto columns = random.between<uint64_t>(24, random.pick({100, 5000}));
        const uint64_t pitch = (columns + 31) / 32;
        std::vector<uint32_t> words(rows * pitch);
        for (uint32_t& word : words) word = random.word() & (random.percent(50) ? random.word() : ~0U);
        Style style = plain_grey();
        style.show = Show::bits;
        style.columns = columns;
        const Picture picture{Array::from(random_device(random), {rows, pitch}, words), style};
        const Sight sight(random, rows, columns);
        const auto bit = [&](uint64_t row, uint64_t column) {
            return (words[(row * pitch) + (column / 32)] >> (column % 32)) & 1U;
        };
        EXPECT_TRUE(matches(Pixels(render(picture, sight.options)), [&](uint64_t y, uint64_t x) {
            return sight.shows(y, x) ? grey(std::sqrt(sight.mean(y, x, bit))) : backdrop;
        })) << describe(picture.array);
        return true;
    });
}

}  // namespace
}  // namespace widegrid::test
