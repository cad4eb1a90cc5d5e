#include "runtime/converted.hpp"

#include <gtest/gtest.h>

#include "layout/convert.hpp"
#include "support/devices.hpp"
#include "support/grid.hpp"
#include "widegrid/error.hpp"

namespace widegrid::test {
namespace {

// Some pairs of types are converted by a kernel, and must give what the host does.
TEST(Converted, EveryPairOfScalarsFollowsTheOneRule) {
    Random random(1);
    const Device device = shared_device(paged());
    for (const Scalar from : all_scalars()) {
        for (const Scalar to : all_scalars()) {
            const auto cell = [&](Scalar scalar) {
                return from == Scalar::i8 ? Type::vector(scalar, 3) : scalar;
            };
            const Grid grid = random_grid(random, {7, 301}, cell(from));
            const Array array = upload(device, grid);
            std::vector<std::byte> expected(array.size() * cell(to).size());
            try {
                Conversion(grid.type, grid.shape, cell(to), "a")(array.box(), pack(grid), expected);
            } catch (const InputError&) {
                EXPECT_THROW(runtime::converted(array, cell(to), "a"), InputError);
                continue;
            }
            std::vector<std::byte> found(expected.size());
            runtime::converted(array, cell(to), "a").read_bytes(array.box(), found);
            EXPECT_TRUE(found == expected) << to_string(from) << " to " << to_string(to);
        }
    }
}

}  // namespace
}  // namespace widegrid::test
