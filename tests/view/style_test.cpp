// Ranges, marks, contours, graphs, the colour bar, and finding one's way in a picture.
#include <gmock/gmock.h>

#include "support/devices.hpp"
#include "view/colormap.hpp"
#include "view/pixels.hpp"
#include "view/ticks.hpp"
#include "widegrid/error.hpp"

namespace widegrid::test {
namespace {

using Range = std::pair<double, double>;
using testing::ElementsAre;
using testing::HasSubstr;

Array numbers(const Shape& shape, std::vector<double> cells, const Type& type = Scalar::f32) {
    return array_of(shared_device(), shape, type, cells);
}

// Each cell holds its column.
Array ramp(uint64_t rows, uint64_t columns) {
    std::vector<double> cells(rows * columns);
    for (size_t i = 0; i < cells.size(); ++i) cells[i] = static_cast<double>(i % columns);
    return numbers({rows, columns}, cells);
}

TEST(Range, IsThatOfTheFiniteCellsAndNeverEmpty) {
    for (const Scalar scalar : {Scalar::f16, Scalar::f32, Scalar::f64})
        EXPECT_EQ(range_of({numbers({5}, {NAN, -2, INFINITY, 3, -INFINITY}, scalar), {}}), Range(-2, 3));
    EXPECT_EQ(range_of({numbers({2}, {NAN, NAN}), {}}), Range(0, 1));
    EXPECT_EQ(range_of({numbers({2}, {0, 0}), {}}), Range(0, 1));
    EXPECT_EQ(range_of({numbers({}, {-5}), {}}), Range(-5, 0));
    EXPECT_EQ(range_of({numbers({4}, {-1, 0, 2, 8}), {.logarithmic = true}}), Range(2, 8));
}

TEST(Marks, ShowEvenOneCellAmongMany) {
    for (const uint32_t side : {16, 64}) {
        std::vector<double> cells(size_t{64} * 64, 0.0);
        cells[0] = NAN;
        cells[32] = INFINITY;
        cells[63] = -INFINITY;
        const Pixels pixels(render({numbers({64, 64}, cells), plain_grey()}, {side, side}));
        EXPECT_GT(pixels.at(0, 0)[1], 40);
        EXPECT_GT(pixels.at(0, side / 2)[0], pixels.at(0, side / 2)[2] + 40);
        EXPECT_GT(pixels.at(0, side - 1)[2], pixels.at(0, side - 1)[0] + 40);
        EXPECT_EQ(pixels.at(0, 1), grey(0));
    }
}

TEST(Render, AveragesMillionsOfCellsIntoOnePixel) {
    Array array(shared_device(), {4200, 4200}, Scalar::u8);
    array.write({{3150, 0}, {1050, 4200}}, std::vector<uint8_t>(size_t{1050} * 4200, 200));
    Style style = plain_grey();
    style.range = {0, 100};
    EXPECT_EQ(Pixels(render({array, style}, {1, 1})).at(0, 0), grey(0.5));
}

TEST(Contours, LieOnMultiplesOfTheSpacing) {
    Style style = plain_grey();
    style.range = {-1000, 50};
    const Pixels bare(render({ramp(40, 40), style}, {120, 120}));
    style.contours = 10;
    const Pixels lined(render({ramp(40, 40), style}, {120, 120}));
    // The centre of column c is that of pixel 3c + 1.
    for (uint64_t x = 4; x < 120; ++x)
        EXPECT_EQ(bare.at(60, x)[0] - lined.at(60, x)[0] > 2, x % 30 == 1) << x;
}

TEST(Graph, SpansEveryNumberUnderAPixel) {
    std::vector<double> cells(100000, 0.0);
    cells[50500] = 1;
    const Pixels pixels(render({numbers({cells.size()}, cells), plain_grey()}, {100, 120}));
    for (uint64_t x = 0; x < 100; ++x) {
        EXPECT_EQ(pixels.at(21, x) != backdrop, x == 50) << x;
        EXPECT_EQ(pixels.at(15, x), backdrop);
        EXPECT_GT(pixels.at(99, x)[0], 60);
    }
}

TEST(ColourBar, HasThePlanesColours) {
    const Pixels pixels(render({ramp(400, 320), {.range = {{-0.5, 319.5}}}}, {432, 400}));
    for (uint64_t x = 0; x < 320; ++x) {
        for (size_t k = 0; k < 3; ++k) EXPECT_NEAR(pixels.at(359 - x, 344)[k], pixels.at(0, x)[k], 1) << x;
    }
}

TEST(ColourBar, HasRoundLabels) {
    const auto labels = [](double low, double high, bool logarithmic = false) {
        const view::Ticks ticks = view::ticks_for(low, high, logarithmic, 4);
        std::string text = ticks.base + "|";
        for (const view::Tick& tick : ticks.ticks) text += " " + tick.label;
        return text;
    };
    EXPECT_EQ(labels(-1, 1), "| -1.0 -0.5 0.0 0.5 1.0");
    EXPECT_EQ(labels(3, 255), "| 50 100 150 200 250");
    EXPECT_EQ(labels(0, 2e-9), "| 0 5e-10 1.0e-9 1.5e-9 2.0e-9");
    EXPECT_EQ(labels(-1.7e308, 1.7e308), "| -1e308 0 1e308");
    EXPECT_EQ(labels(4e9 + 15, 4e9 + 90), "4.00000002e9| +0 +20 +40 +60");
    EXPECT_EQ(labels(0.01, 100, true), "| 0.01 0.1 1 10 100");
    EXPECT_EQ(labels(1e-20, 1, true), "| 1e-20 1e-15 1e-10 1e-5 1e0");
}

TEST(Colormaps, GrowSteadilyLighterOrCentreOnZero) {
    const auto luminance = [](const view::Colour& colour) {
        return (0.2126 * light_of(colour[0])) + (0.7152 * light_of(colour[1])) +
               (0.0722 * light_of(colour[2]));
    };
    for (const char* name : {"aurora", "ember", "ice", "grey"})
        EXPECT_TRUE(std::ranges::is_sorted(view::palette_for(name, 0, 1), {}, luminance)) << name;
    const view::Palette lopsided = view::palette_for("", -1, 3);
    EXPECT_EQ(std::ranges::max_element(lopsided, {}, luminance) - lopsided.begin(), 16);
    const view::Palette cyclic = view::palette_for("cyclic", 0, 1);
    EXPECT_THAT(cyclic.front(), testing::Pointwise(testing::DoubleNear(1e-9), cyclic.back()));
}

TEST(Size, FollowsThePlane) {
    const auto size = [](const Shape& shape, bool bar, const ViewOptions& given = {}) {
        const ViewOptions options =
            fitted({Array(shared_device(), shape, Scalar::u8), {.colorbar = bar}}, given);
        return std::vector{options.width.value(), options.height.value()};
    };
    EXPECT_THAT(size({10, 30}, false), ElementsAre(1020, 340));
    EXPECT_THAT(size({10, 30}, true), ElementsAre(1132, 340));
    EXPECT_THAT(size({1500, 700}, false), ElementsAre(700, 1500));
    EXPECT_THAT(size({1024, 4096}, false), ElementsAre(2048, 512));
    EXPECT_THAT(size({100000, 2}, false), ElementsAre(16, 2048));
    EXPECT_THAT(size({10, 30}, true, {.width = 1012}), ElementsAre(1012, 300));
    EXPECT_THAT(size({10, 30}, false, {.height = 50}), ElementsAre(150, 50));
}

TEST(Navigation, KeepsTheCellUnderThePointer) {
    const Picture picture{ramp(100, 200), {}};
    ViewOptions options{512, 300};
    const auto under = [&](double x, double y) { return probe(picture, options, x, y).value(); };
    EXPECT_THAT(under(101, 61).index, ElementsAre(5, 50));
    EXPECT_EQ(under(101, 61).value, "50");
    EXPECT_FALSE(probe(picture, options, 101, 49));
    EXPECT_FALSE(probe(picture, options, 450, 150));
    options.viewport = zoomed(picture, options, 8, 101, 61);
    EXPECT_THAT(under(101, 61).index, ElementsAre(5, 50));
    EXPECT_THAT(under(117, 77).index, ElementsAre(6, 51));
    options.viewport = panned(picture, options, 30, -20);
    EXPECT_THAT(under(131, 41).index, ElementsAre(5, 50));
    EXPECT_EQ(panned(picture, options, 1e6, -1e6).center, (PlanePoint{100, 0}));
}

TEST(Navigation, ProbesComponentsAndBits) {
    const Picture colours{numbers({1, 2, 3}, {1, 2, 3, 4, 5, 6}, Scalar::u8), {}};
    EXPECT_EQ(probe(colours, {64, 32}, 40, 3).value().value, "(4, 5, 6)");
    const Picture bits{numbers({1, 2}, {0, 2}, Scalar::u32), {.show = Show::bits}};
    EXPECT_EQ(probe(bits, {64, 1}, 33, 0).value().value, "1");
    EXPECT_EQ(probe(bits, {64, 1}, 32, 0).value().value, "0");
}

TEST(Render, NamesWhatItCannotShow) {
    const auto refusal = [](const Shape& shape, const Style& style, const ViewOptions& options = {},
                            const Type& type = Scalar::f32) {
        try {
            render({Array(shared_device(), shape, type), style}, options);
        } catch (const InputError& error) {
            return std::string(error.what());
        }
        return std::string();
    };
    EXPECT_THAT(refusal({3, 0}, {}), HasSubstr("no cells"));
    EXPECT_THAT(refusal({5, 5, 5, 5}, {}), HasSubstr("too many axes"));
    EXPECT_THAT(refusal({5, 5, 5}, {.slice = 5}), HasSubstr("no slice 5"));
    EXPECT_THAT(refusal({5, 5, 5}, {.slice_axis = 3}), HasSubstr("no axis 3"));
    EXPECT_THAT(refusal({5, 5}, {.slice = 0}), HasSubstr("no slices"));
    EXPECT_THAT(refusal({5, 5}, {.colormap = "jet"}), HasSubstr("there are aurora"));
    EXPECT_THAT(refusal({5, 5}, {.range = {{1, 1}}}), HasSubstr("finite and rise"));
    EXPECT_THAT(refusal({5, 5}, {.range = {{0, 1}}, .logarithmic = true}), HasSubstr("above zero"));
    EXPECT_THAT(refusal({5, 5}, {.contours = 0}), HasSubstr("spacing"));
    EXPECT_THAT(refusal({5, 5}, {.show = Show::bits}), HasSubstr("u32 words"));
    EXPECT_THAT(refusal({5, 1}, {.show = Show::bits, .columns = 33}, {}, Scalar::u32),
                HasSubstr("33 columns"));
    EXPECT_THAT(refusal({5, 5}, {.show = Show::values}, {}, Type::vector(Scalar::f32, 2)),
                HasSubstr("2 numbers"));
    EXPECT_THAT(refusal({5, 5}, {}, {.width = 20000}), HasSubstr("16384"));
    EXPECT_THAT(refusal({5, 5}, {}, {.viewport = {.zoom = NAN}}), HasSubstr("zoom"));
}

}  // namespace
}  // namespace widegrid::test
