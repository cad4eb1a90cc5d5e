#include <gmock/gmock.h>

#include <array>

#include "gpu/memory.hpp"
#include "gpu/pipeline.hpp"
#include "gpu/queue.hpp"
#include "gpu/staging.hpp"

namespace widegrid::gpu {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::string_view two_buffers = R"(
@group(0) @binding(1) var<storage, read_write> a: array<u32>;
@group(0) @binding(2) var<storage, read_write> b: array<u32>;
@compute @workgroup_size(1) fn main() { b[0] = a[0] + 1u; })";

class Gpu : public testing::Test {
protected:
    Device device{{.limits = LimitSet::defaults}};
    Queue queue{device};
    Memory memory{device, queue, 1 << 20};
    Pipeline pipeline{device, two_buffers, "main", {.storage = {{Access::read_write}, {Access::read_write}}}};
};

TEST_F(Gpu, ValidationErrorsAreExceptionsAndLeaveTheDeviceUsable) {
    EXPECT_THROW(Resource(device, Resource::Use::storage, {uint64_t{1} << 30}), ValidationError);
    EXPECT_EQ(Resource(device, Resource::Use::storage, {256}).size(), 256);
}

TEST_F(Gpu, ShaderErrorsGiveTheirLineWithoutInternalNumbers) {
    try {
        const Pipeline bad(
            device, "@compute @workgroup_size(1)\nfn main() {\n    let a = 1u;\n    let b = sqrt(a);\n}",
            "main", {});
        FAIL() << "it compiled";
    } catch (const ShaderError& error) {
        const ShaderMessage& message = error.message();
        ASSERT_FALSE(message.lines.empty()) << error.what();
        EXPECT_EQ(message.lines.back(), 4);
        EXPECT_THAT(message.cause, HasSubstr("sqrt"));
        EXPECT_THAT(message.cause, testing::Not(HasSubstr("[")));
    }
}

TEST_F(Gpu, RefusesWhatOnlyBrowsersWouldRefuse) {
    const auto buffer = memory.allocate(1024, Memory::Contents::any);
    const std::array<Window, 2> overlapping{{{buffer.get(), 0, 512}, {buffer.get(), 256, 512}}};
    EXPECT_THROW(queue.dispatch(pipeline, {}, overlapping, {1, 1, 1}, 1), InternalError);
    EXPECT_THROW(Pipeline(device, two_buffers, "main", {.workgroup_bytes = 24000}), InternalError);
}

TEST_F(Gpu, AnInvalidCommandIsNeverSubmitted) {
    const auto buffer = memory.allocate(1024, Memory::Contents::any);
    queue.clear({buffer.get(), 0, 4096});
    EXPECT_THROW(queue.flush(), DeviceLost);
    EXPECT_EQ(queue.submissions(), 0);
}

TEST_F(Gpu, ALostDeviceIsAnErrorAndNeverZeros) {
    Staging staging(device, queue, 4096);
    const auto buffer = memory.allocate(256, Memory::Contents::any);
    wgpuDeviceDestroy(device.raw());
    const auto read = [&] {
        staging.download(
            256, [&](const Window& staged) { queue.copy({buffer.get(), 0, 256}, staged); },
            [](std::span<const std::byte>) { ADD_FAILURE() << "a lost device gave data"; });
        staging.finish_downloads();
    };
    EXPECT_THROW(read(), DeviceLost);
    EXPECT_THROW(read(), DeviceLost);
}

TEST_F(Gpu, SmallWorkIsBatchedAndLargeWorkIsSplit) {
    const auto buffer = memory.allocate(1024, Memory::Contents::any);
    const std::array<Window, 2> windows{{{buffer.get(), 0, 256}, {buffer.get(), 256, 256}}};
    for (int i = 0; i < 10; ++i) queue.dispatch(pipeline, {}, windows, {1, 1, 1}, 1);
    queue.release();
    EXPECT_EQ(queue.submissions(), 0);
    for (int i = 0; i < 10; ++i) queue.dispatch(pipeline, {}, windows, {1, 1, 1}, 0.6 * queue.max_work());
    queue.release();
    EXPECT_EQ(queue.submissions(), 10);
}

TEST_F(Gpu, ALargerBufferGoesOnServingASizeAsMemoryFills) {
    memory.allocate(80000, Memory::Contents::any);
    EXPECT_EQ(memory.allocate(70000, Memory::Contents::any)->size(), 80000);
    const auto large = memory.allocate(600000, Memory::Contents::any);
    EXPECT_EQ(memory.allocate(70000, Memory::Contents::any)->size(), 80000);
    EXPECT_EQ(memory.allocate(72000, Memory::Contents::any)->size(), 72000);
}

TEST_F(Gpu, MemoryIsReusedAndStaysInItsBudget) {
    auto lease = memory.allocate(1 << 19, Memory::Contents::any);
    const Resource* first = lease.get();
    lease.reset();
    const auto again = memory.allocate(1 << 19, Memory::Contents::any);
    EXPECT_EQ(again.get(), first);
    EXPECT_THAT([&] { memory.allocate((1 << 19) + 4, Memory::Contents::any); },
                ThrowsMessage<OutOfMemory>(HasSubstr("a budget of 1 MiB")));
    for (const uint64_t size : {400000, 300000, 500000}) memory.allocate(size, Memory::Contents::any);
    EXPECT_LE(memory.in_use() + memory.kept(), 1 << 20);
    memory.trim();
    EXPECT_EQ(memory.kept(), 0);
}

}  // namespace
}  // namespace widegrid::gpu
