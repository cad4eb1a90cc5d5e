#include "widegrid/reaction.hpp"

#include <gmock/gmock.h>

#include "support/devices.hpp"
#include "widegrid/reduce.hpp"

namespace widegrid::test {
namespace {

TEST(Reaction, EveryPresetGrowsAPattern) {
    for (const ReactionPreset& preset : reaction_presets()) {
        Reaction reaction(shared_device(), {96, 96}, {.feed = preset.feed, .kill = preset.kill});
        reaction.step(2000);
        const Array v = reaction.picture().array;
        EXPECT_GT(reduce(v, Reduction::max).read<float>()[0], 0.25) << preset.name;
        EXPECT_LT(reduce(v, Reduction::min).read<float>()[0], 0.1) << preset.name;
    }
}

TEST(Reaction, GivesNoResultAfterItDiverged) {
    Reaction reaction(Array::from(shared_device(), {3, 3, 2}, std::vector(18, 5.0F)));
    reaction.step(100);
    EXPECT_THAT([&] { (void)reaction.result(); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("diverged by step 100")));
}

}  // namespace
}  // namespace widegrid::test
