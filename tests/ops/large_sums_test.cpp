// Reductions, scans and selections at the sizes where 32-bit counts end. A CPU device gets small ones.
#include <gmock/gmock.h>

#include "support/devices.hpp"
#include "widegrid/rearrange.hpp"
#include "widegrid/reduce.hpp"
#include "widegrid/scan.hpp"

namespace widegrid::test {
namespace {

using testing::ElementsAre;

class LargeSums : public testing::TestWithParam<LimitSet> {
protected:
    const bool small = shared_device().adapter().kind == AdapterKind::cpu;
    const Device device =
        fresh_device(small ? paged(1 << 16, GetParam()) : DeviceOptions{.limits = GetParam()});
    const uint64_t cells = (uint64_t{1} << (small ? 18 : 32)) + 5;
};

TEST_P(LargeSums, OnesAddUp) {
    const uint64_t count = (cells / 8) + 1;
    EXPECT_THAT(reduce(full(device, {count}, Scalar::u32, 4000000000U), Reduction::sum).read<uint64_t>(),
                ElementsAre(count * 4000000000U));
    const Array ones = full(device, {count}, Scalar::f32, 1);
    EXPECT_FLOAT_EQ(reduce(ones, Reduction::sum).read<float>()[0], static_cast<float>(count));
    EXPECT_FLOAT_EQ(scan(ones).read<float>({{count - 1}, {1}})[0], static_cast<float>(count));
}

TEST_P(LargeSums, TheLastCellsCount) {
    Array a = full(device, {cells}, Scalar::u8, 1);
    a.write({{cells - 3}, {3}}, std::vector<uint8_t>{9, 0, 7});
    EXPECT_THAT(reduce(a, Reduction::count).read<int64_t>(), ElementsAre(cells - 1));
    EXPECT_THAT(reduce(a, Reduction::argmax).read<int64_t>(), ElementsAre(cells - 3));
    EXPECT_THAT(scan(a).read<uint64_t>({{cells - 4}, {4}}),
                ElementsAre(cells - 3, cells + 6, cells + 6, cells + 13));
    const Array kept = select(a, a);
    ASSERT_THAT(kept.shape(), ElementsAre(cells - 1));
    EXPECT_THAT(kept.read<uint8_t>({{cells - 4}, {3}}), ElementsAre(1, 9, 7));
}

INSTANTIATE_TEST_SUITE_P(Limits, LargeSums, testing::Values(LimitSet::native, LimitSet::defaults));

}  // namespace
}  // namespace widegrid::test
