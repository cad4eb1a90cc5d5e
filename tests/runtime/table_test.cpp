// Reads anywhere in an array, wherever that array lives.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <cmath>

#include "support/devices.hpp"
#include "support/places.hpp"
#include "support/random_model.hpp"
#include "support/reference.hpp"

namespace widegrid::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Ints = std::vector<int32_t>;

/// Limits, and a size of table that meets them in a certain way.
struct Home {
    std::string name;
    std::vector<DeviceOptions> devices;
    uint64_t bytes = 0;
    uint64_t least_pages = 1;
    Storages storages = Storages::buffers;
};

void PrintTo(const Home& home, std::ostream* out) {  // NOLINT(readability-identifier-naming)
    *out << home.name;
}

class TableIn : public testing::TestWithParam<Home> {
protected:
    /// Draws a device and a table on it.
    struct Draw {
        Draw(Random& random, uint32_t rank, const Type& type)
            : site{random.pick(GetParam().devices), GetParam().storages},
              device(shared_device(site.options)),
              cells(random_grid(random, shape_of_about(random, rank, GetParam().bytes / type.size()), type)),
              edge(random_edge(random, rank, type)),
              options{.boundaries = {{"t", boundary_of(edge, type)}}, .tuning = Tuning::never} {}

        /// Uploads the table, and calls a kernel that reads it at `at` into `b`.
        Array look_up(Random& random, const std::string& source, const Grid& at, const Type& result) const {
            const Array t = upload(device, cells, site.storage(random));
            EXPECT_GE(t.plan().pages, GetParam().least_pages);
            EXPECT_EQ(t.plan().residence == Residence::device, site.options.memory == 0);
            Array b(device, at.shape, result, site.storage(random));
            kernel_of(source)({{"t", t}, {"at", upload(device, at, site.storage(random))}, {"b", b}},
                              options);
            EXPECT_TRUE(holds(t, cells));
            return b;
        }

        [[nodiscard]] Kernel kernel_of(const std::string& source) const { return {device, source}; }

        [[nodiscard]] std::string describe(const std::string& source) const {
            std::vector<std::string_view> modes;
            modes.reserve(edge.modes.size());
            for (const Mode mode : edge.modes) modes.push_back(to_string(mode));
            return fmt::format("--shape t={} --boundary t={} {}\n{}", format_shape(cells.shape),
                               fmt::join(modes, ","), test::describe(site.options), source);
        }

        Site site;
        Device device;
        Grid cells;
        Edge edge;
        RunOptions options;
    };

    static void check_gather(Random& random, uint32_t rank, const Type& type) {
        const Draw draw(random, rank, type);
        const Shape shape = shape_of_about(random, random.between(1U, 2U), 3000);
        const Places places = random_places(random, shape, draw.cells.shape, draw.edge.modes);
        const std::vector<std::string> parts{"at.x", "at.y", "at.z", "at.w"};
        std::set<std::string> structs;
        const std::string element = spell(type, structs);
        const std::string source = fmt::format(
            "{}@kernel fn gather(t: table<{}>, at: in<{}>, b: out<{}>) {{ b = t[{}]; }}",
            fmt::join(structs, ""), element, to_string(places.grid.type), element,
            rank == 1 ? "at" : fmt::to_string(fmt::join(parts.begin(), parts.begin() + rank, ", ")));
        SCOPED_TRACE(draw.describe(source));
        Grid right = zero_grid(shape, type);
        for (size_t leaf = 0; leaf < right.leaves.size(); ++leaf) {
            for (size_t i = 0; i < places.cells.size(); ++i) {
                const int64_t cell = places.cells[i];
                right.leaves[leaf][i] =
                    cell == outside ? draw.edge.fill[leaf] : draw.cells.leaves[leaf][cell];
            }
        }
        EXPECT_TRUE(holds(draw.look_up(random, source, places.grid, type), right));
    }

    /// The mean of the cells around a point, each weighted by its nearness along every axis.
    static double interpolate(const Draw& draw, const std::vector<double>& point) {
        double sum = 0;
        for (uint32_t corner = 0; corner < 1U << point.size(); ++corner) {
            double weight = 1;
            int64_t flat = 0;
            for (size_t axis = 0; axis < point.size(); ++axis) {
                const auto size = static_cast<int64_t>(draw.cells.shape[axis]);
                const double at = std::floor(point[axis]) + (corner >> axis & 1);
                const int64_t inside =
                    fold(std::llrint(at), size, draw.edge.modes[axis % draw.edge.modes.size()]);
                weight *= 1 - std::abs(point[axis] - at);
                flat = flat == outside || inside == outside ? outside : flat * size + inside;
            }
            sum += weight *
                   static_cast<double>(flat == outside ? draw.edge.fill[0] : draw.cells.leaves[0][flat]);
        }
        return sum;
    }
};

TEST_P(TableIn, IsReadAtEveryRank) {
    for_each_seed(2, [](Random& random) {
        for (uint32_t rank = 1; rank <= 4; ++rank)
            check_gather(random, rank, random.pick({Scalar::u32, Scalar::f32}));
        return true;
    });
}

TEST_P(TableIn, HoldsAnyElement) {
    for_each_seed(8, [](Random& random) {
        const Type type = random_type(random, all_scalars(), random.percent(50));
        check_gather(random, random.between(1U, 3U), type);
        return true;
    });
}

TEST_P(TableIn, IsSampledLinearly) {
    for_each_seed(1, [](Random& random) {
        for (uint32_t rank = 1; rank <= 3; ++rank) {
            const Draw draw(random, rank, random.pick({Scalar::f32, Scalar::f16}));
            // Points in eighths of a cell, from a little outside on each side.
            Grid at = zero_grid({1000}, rank == 1 ? Type(Scalar::f32) : Type::vector(Scalar::f32, rank));
            std::vector<float> right;
            for (size_t i = 0; i < 1000; ++i) {
                std::vector<double> point;
                for (uint32_t axis = 0; axis < rank; ++axis) {
                    const auto end = static_cast<int64_t>(8 * draw.cells.shape[axis]);
                    at.leaves[axis][i] = random.percent(80)
                                             ? random.between<int64_t>(0, end)
                                             : random.pick<int64_t>({0, end}) + random.between(-30, 30);
                    point.push_back(static_cast<double>(at.leaves[axis][i]) / 8);
                }
                right.push_back(static_cast<float>(interpolate(draw, point)));
            }
            const std::string source = fmt::format(
                "@kernel fn f(t: table<{}>, at: in<{}>, b: out<f32>) {{ b = t.sample(at / 8.0); }}",
                to_string(draw.cells.type), to_string(at.type));
            SCOPED_TRACE(draw.describe(source));
            // A few roundings at the size of the largest cells.
            const float tolerance = draw.cells.type == Scalar::f32 ? 4 : 1.0F / 32;
            EXPECT_THAT(draw.look_up(random, source, at, Scalar::f32).read<float>(),
                        testing::Pointwise(testing::FloatNear(tolerance), right));
        }
        return true;
    });
}

TEST_P(TableIn, IsReadAsItWasBeforeTheFunction) {
    const std::vector<std::string> sources{
        "@kernel fn f(t: table<u32>, b: out<u32>) { b = 3u * t[@] + t[index().x, index().y]; }",
        "@kernel fn f(t: table<u32>, b: inout<u32>) { b += 3u * t[@]; }",
        "@kernel fn f(t: table<u32>, b: inout<u32>) { b = b[0, 0] + 3u * t[@] + b[1, -1] * (iteration() / "
        "9u); }",
    };
    for_each_seed(1, [&](Random& random) {
        for (std::string source : sources) {
            source.replace(source.rfind('@'), 1, "shape().x - 1u - index().x, (index().y + 5u) % shape().y");
            Draw draw(random, 2, Scalar::u32);
            SCOPED_TRACE(draw.describe(source));
            const Array u = upload(draw.device, draw.cells, draw.site.storage(random));
            draw.kernel_of(source)({{"t", u}, {"b", u}}, {.steps = 3, .tuning = Tuning::never});
            const uint64_t rows = u.shape()[0];
            const uint64_t columns = u.shape()[1];
            for (int step = 0; step < 3; ++step) {
                const Codes old = draw.cells.leaves[0];
                for (uint64_t i = 0; i < old.size(); ++i) {
                    const uint64_t far = (rows - 1 - i / columns) * columns + (i % columns + 5) % columns;
                    draw.cells.leaves[0][i] = (old[i] + 3 * old[far]) & UINT32_MAX;
                }
            }
            EXPECT_TRUE(holds(u, draw.cells));
        }
        return true;
    });
}

TEST_P(TableIn, SeesWhatTheEarlierPhaseStored) {
    const std::string source = R"(
@kernel fn make(u: in<u32>, t: out<u32>) { t = 5u * u + iteration(); }
@kernel fn mirror(t: table<u32>, u: out<u32>) { u = t[t.shape() - 1u - index()]; })";
    for_each_seed(1, [&](Random& random) {
        Draw draw(random, 1, Scalar::u32);
        SCOPED_TRACE(draw.describe(source));
        const Array u = upload(draw.device, draw.cells, draw.site.storage(random));
        const Array t(draw.device, u.shape(), Scalar::u32, draw.site.storage(random));
        draw.kernel_of(source)({{"u", u}, {"t", t}}, {.steps = 3, .tuning = Tuning::never});
        Codes& cells = draw.cells.leaves[0];
        for (int step = 0; step < 3; ++step) {
            for (int64_t& cell : cells) cell = (5 * cell + step) & UINT32_MAX;
            std::ranges::reverse(cells);
        }
        EXPECT_TRUE(holds(u, draw.cells));
        std::ranges::reverse(cells);
        EXPECT_TRUE(holds(t, draw.cells));
        return true;
    });
}

TEST_P(TableIn, IsReadBesideFusedSteps) {
    if (GetParam().devices.front().memory != 0)
        GTEST_SKIP() << "steps do not fuse beside a table off the device";
    const std::string source =
        "@kernel fn f(t: table<u32>, u: inout<u32>) { u = t[u[1, 0] % t.shape()] + u[0, -1]; }";
    for_each_seed(1, [&](Random& random) {
        const Draw draw(random, 1, Scalar::u32);
        SCOPED_TRACE(draw.describe(source));
        Grid grid = random_grid(random, {45, 67}, Scalar::u32);
        const Array u = upload(draw.device, grid, draw.site.storage(random));
        const Schedule fused{.exchange = Exchange::workgroup, .steps = 3, .lanes = 8};
        const RunReport report = draw.kernel_of(source)(
            {{"t", upload(draw.device, draw.cells, draw.site.storage(random))}, {"u", u}},
            {.steps = 7, .schedule = fused});
        EXPECT_LT(report.passes, 7U);
        const Codes& table = draw.cells.leaves[0];
        for (int step = 0; step < 7; ++step) {
            const Codes below = neighbours(grid.leaves[0], grid.shape, {1, 0}, {Mode::reflect});
            const Codes left = neighbours(grid.leaves[0], grid.shape, {0, -1}, {Mode::reflect});
            for (size_t i = 0; i < left.size(); ++i) {
                grid.leaves[0][i] = (table[below[i] % std::ssize(table)] + left[i]) & UINT32_MAX;
            }
        }
        EXPECT_TRUE(holds(u, grid));
        return true;
    });
}

INSTANTIATE_TEST_SUITE_P(
    Home, TableIn,
    testing::Values(
        Home{"one_page", {{}, {.limits = LimitSet::defaults}, {.limits = LimitSet::compat}}, 3000},
        Home{"a_few_pages", {paged(4096), paged(4096, LimitSet::defaults)}, 9000, 2},
        Home{"more_pages_than_bindings",
             {paged(4096, LimitSet::defaults), paged(4096, LimitSet::compat)},
             70000,
             9},
        Home{"one_texture", {{.storage = Storage::texture}}, 3000, 1, Storages::textures},
        Home{"tiles",
             {tiled(64, 1), tiled(64, 1, LimitSet::defaults), tiled(64, 1, LimitSet::compat)},
             70000,
             2,
             Storages::textures},
        Home{"either",
             {{.limit = {{"maxTextureDimension2D", 64},
                         {"maxTextureArrayLayers", 2},
                         {"maxStorageBufferBindingSize", 16384}}}},
             50000,
             1,
             Storages::mixed},
        Home{"host_memory", {budgeted(64)}, 100000},
        Home{"disk", {budgeted(64, Residence::disk, paged(8192, LimitSet::defaults))}, 100000}),
    [](const auto& each) { return each.param.name; });

TEST(Table, KnowsItsShape) {
    const Device device = shared_device(paged());
    const Kernel kernel(device, R"(
@kernel fn f(line: table<u8>, block: table<f32>, b: out<array<u32, 5>>) {
    let s = block.shape();
    b = array(line.shape() + line[0], s.x, s.y, s.z, s.w + u32(block[0, 0, 0, 0]));
})");
    const Array b(device, {1}, Type::array(Scalar::u32, 5));
    for (const uint32_t n : {3U, 11U}) {
        kernel({{"line", Array(device, {1000 * n}, Scalar::u8)},
                {"block", Array(device, {2, n, 5, 17}, Scalar::f32)},
                {"b", b}});
        EXPECT_EQ(b.read<uint32_t>(), (std::vector<uint32_t>{1000 * n, 2, n, 5, 17}));
    }
}

TEST(Table, WithNoAxesIsALineOfOneCell) {
    const Device device = shared_device();
    const Array b(device, {3}, Scalar::i32);
    Kernel(device,
           "@kernel fn f(@boundary(constant, 9) t: table<i32>, b: out<i32>) { b = t[i32(index()) - 1]; }")(
        {{"t", Array::from(device, {}, Ints{7})}, {"b", b}});
    EXPECT_EQ(b.read<int32_t>(), (Ints{9, 7, 9}));
}

TEST(Table, HelpersTakeItAndRepeatedCallsSeeWrites) {
    const Device device = shared_device(paged(4096, LimitSet::defaults));
    const Kernel kernel(device, R"(
fn last(t: table<i32>, back: u32) -> i32 { return t[t.shape() - 1u - back]; }
@kernel fn f(first: table<i32>, second: table<i32>, b: out<i32>) { b = last(first, index()) - last(second, index()); })");
    Array first(device, {20000}, Scalar::i32);
    const Array second = Array::from(device, {2}, Ints{100, 200});
    const Array b(device, {2}, Scalar::i32);
    for (const int32_t n : {1, 2}) {
        first.write({{19998}, {2}}, Ints{n, 10 * n});
        kernel({{"first", first}, {"second", second}, {"b", b}});
        EXPECT_EQ(b.read<int32_t>(), (Ints{10 * n - 200, n - 100}));
    }
}

TEST(Table, TooLargeForEveryBindingIsReadInSeveralPasses) {
    DeviceOptions options = tiled(64, 1, LimitSet::defaults);
    options.limit.insert({{"maxStorageBufferBindingSize", 4096}, {"maxSampledTexturesPerShaderStage", 2}});
    options.storage = Storage::buffer;
    const Device device = shared_device(options);
    Random random(1);
    const Grid cells = random_grid(random, {100000}, Scalar::i32);
    const Array t = upload(device, cells);
    const Array b(device, {100}, Scalar::i32);
    Kernel(device,
           "@kernel fn f(t: table<i32>, b: out<i32>) { b = t[1009u * index()]; }")({{"t", t}, {"b", b}});
    Grid right = zero_grid(b.shape(), Scalar::i32);
    for (size_t i = 0; i < b.size(); ++i) right.leaves[0][i] = cells.leaves[0][1009 * i];
    EXPECT_TRUE(holds(b, right));
    EXPECT_TRUE(holds(t, cells));
}

TEST(Table, OfAnotherRankOrWithNoCellsIsRefused) {
    const Device device = shared_device();
    const Array b(device, {2}, Scalar::i32);
    const Kernel kernel(device, "@kernel fn f(grid: table<i32>, b: out<i32>) { b = grid[index(), 0u]; }");
    for (const Shape& shape : {Shape{4}, Shape{2, 2, 2}, Shape{3, 0}}) {
        EXPECT_THAT(([&] { kernel({{"grid", Array(device, shape, Scalar::i32)}, {"b", b}}); }),
                    ThrowsMessage<InputError>(HasSubstr("'grid'")))
            << format_shape(shape);
    }
}

}  // namespace
}  // namespace widegrid::test
