// Fused steps call a helper once for each row, and give what single steps give.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "support/devices.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid::test {
namespace {

struct Helper {
    std::string_view body;  // {0} stands for the offsets between the first and the last.
    bool shared;
};

constexpr std::array helpers{
    Helper{"return vec2(a[dy,{0} -1] * 3 + a[dy,{0} 1], a[dy,{0} 0] ^ 5);", true},
    Helper{"return vec2(a[dy,{0} -1] * b[dy,{0} 0], inner(a, dy) + index().y + iteration());", true},
    Helper{"return vec2(a[dy,{0} -1] + index().x, a[dy,{0} 1]);", false},
    Helper{"return vec2(a[dy,{0} -1] + u32(dy), a[dy,{0} 1]);", false},
    Helper{"return vec2(a[dy,{0} -1] * a, a[dy,{0} 1]);", false},
};

std::string source_of(const Helper& helper, size_t rank, const std::array<int, 3>& rows) {
    const std::string_view middle = rank == 3 ? " 1," : "";
    return fmt::format(R"(
fn inner(a: in<u32>, dy: i32) -> u32 {{ return a[dy,{0} 1] * 7; }}
fn row(a: in<u32>, b: in<u32>, dy: i32) -> vec2u {{ {1} }}
@kernel fn mix(a: inout<u32>, b: in<u32>) {{
    var sum = row(a, b, {2}) * 3 + row(a, b, {3});
    if (a % 3 != 0) {{ sum += row(a, b, {4}) * 5; }}
    a = sum.x + (sum.y >> 3) + inner(a, -1);
}})",
                       middle, fmt::format(fmt::runtime(helper.body), middle), rows[0], rows[1], rows[2]);
}

Boundary random_boundary(Random& random, size_t rank) {
    std::vector<Mode> modes(rank);
    for (Mode& mode : modes)
        mode = random.pick({Mode::reflect, Mode::nearest, Mode::mirror, Mode::wrap, Mode::constant});
    return Boundary(modes, random.word());
}

TEST(SharedRows, ChangeNoResult) {
    for_each_seed(40, [](Random& random) {
        const Device device = shared_device(random.percent(50) ? paged(8192) : DeviceOptions{});
        Shape shape{random.between<uint64_t>(3, 60), random.between<uint64_t>(2, 90)};
        if (random.percent(20)) shape.insert(shape.begin() + 1, 5);
        const Helper& helper =
            helpers.at(random.percent(60) ? random.word() % 2 : random.word() % helpers.size());
        const auto rows = random.pick<std::array<int, 3>>({{-1, 0, 1}, {-2, -1, -1}, {1, 2, 1}, {2, -1, 0}});
        const std::string source = source_of(helper, shape.size(), rows);
        SCOPED_TRACE(source);
        const Kernel kernel(device, source);
        std::vector<uint32_t> cells(cell_count(shape));
        std::ranges::generate(cells, [&] { return random.word(); });
        const bool one_boundary = random.percent(70);
        RunOptions options{.steps = 6, .boundary = random_boundary(random, shape.size())};
        if (!one_boundary) options.boundaries.emplace("b", random_boundary(random, shape.size()));
        const auto arguments = [&] {
            return Arguments{{"a", Array::from(device, shape, cells)},
                             {"b", Array::from(device, shape, cells)}};
        };
        const auto result = [&](const Schedule& schedule) {
            const Arguments given = arguments();
            options.schedule = schedule;
            kernel(given, options);
            return std::get<Array>(given.front().value).read<uint32_t>();
        };
        const std::vector<uint32_t> expected = result({.width = 1});
        const bool shuffles = device.features().subgroups && shape.size() == 2 && random.percent(50);
        const Schedule fused{.exchange = shuffles ? Exchange::subgroup : Exchange::workgroup,
                             .steps = random.pick({1U, 2U}),
                             .width = 2,
                             .lanes = shuffles ? 4U : 8U,
                             .rows = shape.size() == 3 ? 8U : 1U,
                             .strip = random.pick({0U, 7U}),
                             .unroll = random.between(1U, 3U)};
        EXPECT_TRUE(result(fused) == expected) << to_string(fused) << " " << format_shape(shape);
        if (one_boundary) {
            const std::string shader = kernel.check(arguments(), options).front();
            EXPECT_EQ(shader.contains("wg_cell.rows"), helper.shared);
        }
        return true;
    });
}

}  // namespace
}  // namespace widegrid::test
