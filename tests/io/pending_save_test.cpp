#include "io/scratch.hpp"
#include "widegrid/checkpoint.hpp"
#include "widegrid/error.hpp"
#include "widegrid/io.hpp"

namespace widegrid::io {
namespace {

using testing::Each;
using testing::ElementsAre;

class OffTheDevice : public Scratch {
protected:
    static constexpr std::string_view source = "@kernel fn count(a: inout<u32>) { a += 1u; }";

    [[nodiscard]] std::vector<uint32_t> saved(const std::string& name) const {
        return load(device, folder / name).read<uint32_t>();
    }

    Device device{{.memory = 1 << 20, .on_note = [](std::string_view) {}}};
    Kernel count{device, source};
    Array array = lazy_zeros(device, {400'000}, Scalar::u32);
};

TEST_F(OffTheDevice, WritingToALoadedArrayLeavesItsFile) {
    save(array, folder / "a.npy");
    Array loaded = load(device, folder / "a.npy");
    EXPECT_EQ(loaded.plan().residence, Residence::disk);
    loaded.write(Box{{1}, {1}}, std::vector<uint32_t>{7});
    EXPECT_THAT(loaded.read<uint32_t>(Box{{0}, {3}}), ElementsAre(0, 7, 0));
    EXPECT_THAT(saved("a.npy"), Each(0));
}

TEST_F(OffTheDevice, ACallAfterTheCommitLeavesTheFile) {
    PendingSave pending(array, folder / "a.npy");
    count({{"a", array}});
    pending.commit();
    EXPECT_EQ(array.plan().residence, Residence::disk);
    count({{"a", array}});
    EXPECT_THAT(array.read<uint32_t>(), Each(2));
    EXPECT_THAT(saved("a.npy"), Each(1));
    EXPECT_THROW(pending.commit(), InputError);
}

TEST_F(OffTheDevice, EveryPendingSaveGetsTheLatestCells) {
    PendingSave first(array, folder / "a.npy");
    count({{"a", array}});
    PendingSave second(array, folder / "b.npy");
    count({{"a", array}});
    first.commit();
    second.commit();
    EXPECT_THAT(saved("a.npy"), Each(2));
    EXPECT_THAT(saved("b.npy"), Each(2));
}

TEST_F(OffTheDevice, ADroppedSaveLeavesNoFileAndKeepsTheCells) {
    {
        const PendingSave pending(array, folder / "a.npy");
        count({{"a", array}});
    }
    EXPECT_THAT(names(), ElementsAre());
    EXPECT_THAT(array.read<uint32_t>(), Each(1));
}

TEST_F(OffTheDevice, ACancelledRunResumesFromItsCheckpoint) {
    const CheckpointOptions checkpoints{.folder = folder, .seconds = 0};
    const Progress cancel = [](double done) {
        if (done > 0.5) throw Cancelled();
    };
    EXPECT_THROW(
        run_with_checkpoints(count, source, {{"a", array}}, {.steps = 60, .progress = cancel}, checkpoints),
        Cancelled);
    const Array fresh(device, array.shape(), array.type());
    const CheckpointedRun run =
        run_with_checkpoints(count, source, {{"a", fresh}}, {.steps = 60}, checkpoints);
    EXPECT_EQ(run.resumed_steps, 16U);
    EXPECT_EQ(run.report.steps, 60U);
    EXPECT_THAT(fresh.read<uint32_t>(), Each(60));
}

}  // namespace
}  // namespace widegrid::io
