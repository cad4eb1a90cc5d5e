// A loop over neighbours that stays a loop must give what its unrolled twin does.
#include <fmt/format.h>

#include "support/devices.hpp"
#include "support/grid.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid::test {
namespace {

// Nothing is known of the range of `i ^ 0`.
std::string source(bool roams) {
    return fmt::format(R"(
        fn pair(u: in<vec2<u32>>, v: in<u8>, dy: i32, dx: i32) -> u32 {{ return u[dy, dx].y * 3 + v[dx, -dy]; }}
        @kernel fn mix(u: inout<vec2<u32>>, v: in<u8>) {{
            for (var i = 0; i < 140; i++) {{
                let turn = {};
                u.y = u.y * 31 + pair(u, v, turn % 3 - 1, turn / 35 - 2);
            }}
            u.x += u[1, 0].y;
        }})",
                       roams ? "i" : "i ^ 0");
}

TEST(Roaming, AgreesWithUnrollingAcrossPagesBoundariesAndSteps) {
    for_each_seed(4, [](Random& random) {
        const Device device = shared_device(random.pick<DeviceOptions>({paged(), tiled(), budgeted(256)}));
        const Shape shape = shape_of_about(random, 2, random.pick({6, 30000}));
        const Grid u = random_grid(random, shape, Type::vector(Scalar::u32, 2));
        const Array v = upload(device, random_grid(random, shape, Scalar::u8));
        const auto mode = [&] {
            return random.percent(30) ? Mode::wrap : static_cast<Mode>(random.between(0, 4));
        };
        const RunOptions options{
            .steps = 2,
            .boundaries = {{"u", Boundary({mode(), mode()}, 5)}, {"v", Boundary({mode(), mode()}, 7)}},
            .schedule = Schedule{}};
        const auto result = [&](bool roams) {
            const Array array = upload(device, u);
            const Kernel kernel(device, source(roams));
            EXPECT_EQ(kernel.check({{"u", array}, {"v", v}}, options).at(0).contains("wg_roam"), roams);
            kernel({{"u", array}, {"v", v}}, options);
            return array.read<uint32_t>();
        };
        EXPECT_TRUE(result(true) == result(false));
        return true;
    });
}

TEST(Roaming, ALargeWindowMayTakeItsWeightsAsAValue) {
    const Device device = shared_device();
    const Kernel kernel(device, R"(
        @kernel fn weigh(@boundary(constant) a: in<i32>, b: out<i32>, w: array<array<i16, 41>, 41>) {
            for (var y = 0; y < 41; y++) {
                for (var x = 0; x < 41; x++) { b += w[y][x] * a[20 - y, 20 - x]; }
            }
        })");
    std::vector<std::vector<int32_t>> weights(41);
    std::vector<int32_t> flat;
    for (std::vector<int32_t>& row : weights) {
        while (row.size() < 41) row.push_back(flat.emplace_back(static_cast<int32_t>(flat.size()) - 800));
    }
    Array impulse(device, {41, 41}, Scalar::i32);
    impulse.write({{20, 20}, {1, 1}}, std::vector{1});
    const Array response(device, {41, 41}, Scalar::i32);
    const Arguments arguments{{"a", impulse}, {"b", response}, {"w", weights}};
    ASSERT_LT(kernel.check(arguments).at(0).size(), 50000);
    kernel(arguments);
    EXPECT_EQ(response.read<int32_t>(), flat);
}

}  // namespace
}  // namespace widegrid::test
