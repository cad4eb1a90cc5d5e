// Sharing a device, buffers and textures with another program, which checks them by its own means.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>

#include "support/devices.hpp"
#include "support/host_program.hpp"
#include "support/reference.hpp"

namespace widegrid::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Owner = HostProgram::Owner;

constexpr std::byte guard{0xa5};

/// Where WGSL puts the leaves of a cell.
struct Layout {
    Type type;
    uint64_t stride = 0;
    std::vector<uint64_t> offsets;
};

/// A buffer's bytes: the cells from `offset` on, and guard bytes in every other place.
Bytes laid_out(const Grid& grid, const Layout& layout, uint64_t offset) {
    const Bytes packed = pack(grid);
    const uint64_t cells = cell_count(grid.shape);
    Bytes bytes((offset + cells * layout.stride + 64) / 4 * 4, guard);
    for (uint64_t cell = 0; cell < cells; ++cell) {
        for (size_t i = 0; i < layout.offsets.size(); ++i) {
            const Leaf leaf = grid.type.leaves()[i];
            std::memcpy(&bytes[offset + cell * layout.stride + layout.offsets[i]],
                        &packed[cell * grid.type.size() + leaf.offset], size_of(leaf.scalar));
        }
    }
    return bytes;
}

/// Overwrites the padding inside cells, which a store need not keep.
Bytes without_padding(Bytes bytes, const Layout& layout, uint64_t offset, uint64_t cells) {
    std::vector<bool> used(layout.stride);
    for (size_t i = 0; i < layout.offsets.size(); ++i) {
        for (uint32_t byte = 0; byte < size_of(layout.type.leaves()[i].scalar); ++byte)
            used[layout.offsets[i] + byte] = true;
    }
    for (uint64_t at = 0; at < cells * layout.stride; ++at) {
        if (!used[at % layout.stride]) bytes[offset + at] = guard;
    }
    return bytes;
}

testing::AssertionResult same(const Bytes& found, const Bytes& right) {
    if (found == right) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "byte " << std::ranges::mismatch(found, right).in1 - found.begin()
                                       << " of " << right.size() << " is wrong";
}

/// Moves every cell by `steps` along each axis, in `u` and in `grid`.
void roll(const Array& u, Grid& grid, int32_t steps) {
    std::set<std::string> structs;
    const std::string element = spell(u.type(), structs);
    const std::string source = fmt::format("{}@kernel fn roll(u: inout<{}>) {{ u = u[{}]; }}",
                                           structs.empty() ? "" : *structs.begin(), element,
                                           std::string_view("1, 1, 1", 3 * u.shape().size() - 2));
    Kernel(u.device(), source)(
        {{"u", u}}, {.steps = static_cast<uint64_t>(steps), .boundary = Mode::wrap, .tuning = Tuning::never});
    for (Codes& leaf : grid.leaves)
        leaf = neighbours(leaf, grid.shape, std::vector(grid.shape.size(), steps), {Mode::wrap});
}

class Shared : public testing::TestWithParam<Owner> {
protected:
    void expect_results_in_a_buffer(const Layout& layout, const Shape& shape, uint64_t offset = 0) {
        SCOPED_TRACE(fmt::format("{} of {} at {}", format_shape(shape), to_string(layout.type), offset));
        Grid grid = random_grid(random_, shape, layout.type);
        const auto buffer = host_.buffer(laid_out(grid, layout, offset));
        const auto is_current = [&] {
            return same(without_padding(host_.read(buffer.get()), layout, offset, cell_count(shape)),
                        laid_out(grid, layout, offset));
        };
        Array u = wrap(host_.device(), buffer.get(), shape, layout.type, offset);
        EXPECT_TRUE(holds(u, grid));
        for (const int32_t steps : {1, 2, 3}) {
            roll(u, grid, steps);
            EXPECT_TRUE(is_current()) << "after " << steps << " steps";
        }
        grid = random_grid(random_, shape, layout.type);
        write(u, Shape(shape.size()), grid);
        EXPECT_TRUE(is_current()) << "after a write";
    }

    void expect_results_in_a_texture(WGPUTextureFormat format, const char* type, const Shape& shape) {
        SCOPED_TRACE(fmt::format("{} of {}", format_shape(shape), type));
        Grid grid = random_grid(random_, shape, Type::parse(type));
        const auto texture = host_.texture(
            format, {static_cast<uint32_t>(shape.back()), static_cast<uint32_t>(shape[shape.size() - 2]),
                     static_cast<uint32_t>(shape.size() == 3 ? shape[0] : 1)});
        host_.write(texture.get(), pack(grid));
        const Array u = wrap(host_.device(), texture.get());
        ASSERT_EQ(u.shape(), shape);
        ASSERT_EQ(u.type(), grid.type);
        EXPECT_TRUE(holds(u, grid));
        for (const int32_t steps : {1, 2}) {
            roll(u, grid, steps);
            EXPECT_TRUE(same(host_.read(texture.get(), grid.type.size()), pack(grid)))
                << "after " << steps << " steps";
        }
    }

    /// Checks that `u` is read as a table and added to as an accum. Returns what it must then hold.
    Grid mirror_and_add(const Array& u, Grid grid) {
        const Array b(u.device(), u.shape(), Scalar::u32);
        Kernel(
            u.device(),
            "@kernel fn f(t: table<u32>, b: out<u32>) { let p = shape() - 1u - index(); b = t[p.x, p.y]; }")(
            {{"t", u}, {"b", b}});
        Grid mirrored = grid;
        std::ranges::reverse(mirrored.leaves[0]);
        EXPECT_TRUE(holds(b, mirrored));
        Kernel(u.device(),
               "@kernel fn f(b: in<u32>, h: accum<u32>) { h.add(index(), b); }")({{"b", b}, {"h", u}});
        for (size_t i = 0; i < u.size(); ++i)
            grid.leaves[0][i] = (grid.leaves[0][i] + mirrored.leaves[0][i]) & UINT32_MAX;
        return grid;
    }

    template <class Call>
    void expect_refusal(const Call& call, const char* words = "") const {
        EXPECT_THAT(call, ThrowsMessage<InputError>(HasSubstr(words)));
        const Array u = Array::from(host_.device(), {2}, std::vector{1, 2});
        EXPECT_EQ(u.read<int32_t>(), (std::vector{1, 2})) << "after a refusal";
    }

    HostProgram host_{GetParam(), paged(8192)};
    Random random_{1};
};

TEST_P(Shared, BuffersOfFloats) {
    const Layout layout{Scalar::f32, 4, {0}};
    expect_results_in_a_buffer(layout, {1001});
    expect_results_in_a_buffer(layout, {13, 27}, 512);
    expect_results_in_a_buffer(layout, {5, 6, 7});
}

TEST_P(Shared, BuffersOfAnOddNumberOfBytes) {
    const Layout layout{Scalar::u8, 1, {0}};
    expect_results_in_a_buffer(layout, {1001}, 256);
    expect_results_in_a_buffer(layout, {13, 27});
}

TEST_P(Shared, BuffersOfPaddedCells) {
    expect_results_in_a_buffer({Type::parse("vec3<f32>"), 16, {0, 4, 8}}, {11, 9});
    const Type item = Type::record(
        "Item", {{"mass", Scalar::f32}, {"key", Type::parse("vec3<u32>")}, {"at", Type::parse("vec2<i32>")}});
    expect_results_in_a_buffer({item, 48, {0, 16, 20, 24, 32, 36}}, {501}, 256);
}

TEST_P(Shared, BuffersLargerThanABinding) {
    expect_results_in_a_buffer({Scalar::f32, 4, {0}}, {9001}, 256);
    expect_results_in_a_buffer({Scalar::f32, 4, {0}}, {301, 27});
    expect_results_in_a_buffer({Scalar::u8, 1, {0}}, {30001});
}

TEST_P(Shared, BuffersWhoseRowsFitNoAlignedBinding) {
    expect_results_in_a_buffer({Scalar::f32, 4, {0}}, {70, 101});
    expect_results_in_a_buffer({Scalar::f32, 4, {0}}, {3, 3001});
}

TEST_P(Shared, APointwiseKernelKeepsTheBytesAroundABuffersCells) {
    const Layout layout{Scalar::u8, 1, {0}};
    const Kernel invert(host_.device(), "@kernel fn invert(a: in<u8>, b: out<u8>) { b = 255u - a; }");
    for (const Shape& shape : {Shape{1}, Shape{1001}, Shape{13, 27}, Shape{20003}}) {
        Grid grid = random_grid(random_, shape, Scalar::u8);
        const auto buffer = host_.buffer(laid_out(zero_grid(shape, Scalar::u8), layout, 256));
        invert({{"a", upload(host_.device(), grid)},
                {"b", wrap(host_.device(), buffer.get(), shape, Scalar::u8, 256)}});
        for (int64_t& cell : grid.leaves[0]) cell = 255 - cell;
        EXPECT_TRUE(same(host_.read(buffer.get()), laid_out(grid, layout, 256))) << format_shape(shape);
    }
}

TEST_P(Shared, RepeatedCallsSeeWhatTheProgramWrote) {
    const auto buffer = host_.buffer(Bytes(40000));
    const Array a = wrap(host_.device(), buffer.get(), {10000}, Scalar::u32);
    const Array b(host_.device(), {10000}, Scalar::u32);
    const Kernel kernel(host_.device(),
                        "@kernel fn f(@boundary(wrap) a: in<u32>, b: out<u32>) { b = a[1]; }");
    for (int turn = 0; turn < 2; ++turn) {
        Grid grid = random_grid(random_, {10000}, Scalar::u32);
        host_.write(buffer.get(), 0, pack(grid));
        kernel({{"a", a}, {"b", b}});
        std::ranges::rotate(grid.leaves[0], grid.leaves[0].begin() + 1);
        EXPECT_TRUE(holds(b, grid));
    }
}

TEST_P(Shared, BuffersAsTablesAndAccums) {
    const Layout layout{Scalar::u32, 4, {0}};
    for (const Shape& shape : {Shape{9, 11}, Shape{200, 23}, Shape{1100, 23}}) {
        SCOPED_TRACE(format_shape(shape));
        const Grid grid = random_grid(random_, shape, Scalar::u32);
        const auto buffer = host_.buffer(laid_out(grid, layout, 256));
        const Grid sums = mirror_and_add(wrap(host_.device(), buffer.get(), shape, Scalar::u32, 256), grid);
        EXPECT_TRUE(same(host_.read(buffer.get()), laid_out(sums, layout, 256)));
    }
}

TEST_P(Shared, Textures) {
    expect_results_in_a_texture(WGPUTextureFormat_R32Float, "f32", {37, 65});
    expect_results_in_a_texture(WGPUTextureFormat_RGBA8Unorm, "vec4<unorm8>", {10, 63});
    expect_results_in_a_texture(WGPUTextureFormat_RGBA32Float, "vec4<f32>", {50, 33});
    expect_results_in_a_texture(WGPUTextureFormat_R32Float, "f32", {3, 9, 10});
}

TEST_P(Shared, TexturesAsTablesAndAccums) {
    const Grid grid = random_grid(random_, {61, 75}, Scalar::u32);
    const auto texture = host_.texture(WGPUTextureFormat_R32Uint, {75, 61, 1});
    host_.write(texture.get(), pack(grid));
    const Grid sums = mirror_and_add(wrap(host_.device(), texture.get()), grid);
    EXPECT_TRUE(same(host_.read(texture.get(), 4), pack(sums)));
}

TEST_P(Shared, AWrappedArrayStaysWhereItIsAndOutlivesTheProgramsHandle) {
    const Grid grid = random_grid(random_, {100}, Scalar::u32);
    Array u = wrap(host_.device(), host_.buffer(pack(grid)).get(), {100}, Scalar::u32);
    expect_refusal([&] { u.move_to(Storage::texture); }, "clone");
    Array clone = u.clone();
    clone.move_to(Storage::texture);
    EXPECT_TRUE(holds(clone, grid));
    EXPECT_TRUE(holds(u, grid));
}

TEST_P(Shared, UnfitBuffersAreRefused) {
    const auto expect_unfit = [&](WGPUBuffer buffer, const char* words, uint64_t cells = 4,
                                  uint64_t offset = 0) {
        expect_refusal([&] { wrap(host_.device(), buffer, {cells}, Scalar::f32, offset); }, words);
    };
    expect_unfit(nullptr, "null");
    expect_unfit(host_.buffer({.usage = WGPUBufferUsage_Storage, .size = 16}).get(), "CopySrc");
    expect_unfit(host_.buffer({.usage = WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst, .size = 16}).get(),
                 "Storage");
    const auto buffer = host_.buffer({.usage = HostProgram::buffer_usage, .size = 1024});
    expect_unfit(buffer.get(), "1024 bytes", 257);
    expect_unfit(buffer.get(), "1024 bytes", 193, 256);
    expect_unfit(buffer.get(), "1024 bytes", 1, UINT64_MAX - 255);
    expect_unfit(buffer.get(), "1024 bytes", uint64_t{1} << 62);
    expect_unfit(buffer.get(), "minStorageBufferOffsetAlignment", 1, 2);
    wgpuBufferDestroy(buffer.get());
    expect_unfit(buffer.get(), "destroyed");
}

TEST_P(Shared, ABufferMappedAtCreationIsUnmappedWithItsContents) {
    const Grid grid = random_grid(random_, {4}, Scalar::u32);
    const auto buffer = host_.buffer({.usage = HostProgram::buffer_usage, .size = 16, .mappedAtCreation = 1});
    std::memcpy(wgpuBufferGetMappedRange(buffer.get(), 0, 16), pack(grid).data(), 16);
    EXPECT_TRUE(holds(wrap(host_.device(), buffer.get(), {4}, Scalar::u32), grid));
    EXPECT_TRUE(same(host_.read(buffer.get()), pack(grid)));
}

TEST_P(Shared, UnfitTexturesAreRefused) {
    const auto expect_unfit = [&](WGPUTexture texture, const char* words) {
        expect_refusal([&] { wrap(host_.device(), texture); }, words);
    };
    expect_unfit(nullptr, "null");
    expect_unfit(host_.texture(WGPUTextureFormat_R32Float, {4, 4, 1}, WGPUTextureUsage_TextureBinding).get(),
                 "StorageBinding");
    expect_unfit(host_
                     .texture(WGPUTextureFormat_R32Float, {4, 4, 4}, HostProgram::texture_usage,
                              WGPUTextureDimension_3D)
                     .get(),
                 "2-D");
    expect_unfit(host_.texture(WGPUTextureFormat_RGBA8Snorm, {4, 4, 1}).get(), "channels");
    const auto texture = host_.texture(WGPUTextureFormat_R32Float, {4, 4, 1});
    wgpuTextureDestroy(texture.get());
    expect_unfit(texture.get(), "destroyed");
}

INSTANTIATE_TEST_SUITE_P(DeviceOf, Shared, testing::Values(Owner::widegrid, Owner::program),
                         [](const auto& each) {
                             return each.param == Owner::widegrid ? "widegrid" : "program";
                         });

TEST(Adopt, PlansByTheDevicesLimits) {
    const HostProgram host(Owner::program);
    EXPECT_EQ(host.device().limits().max_storage_buffer_binding_size,
              Limits{}.max_storage_buffer_binding_size);
    EXPECT_EQ(host.device().adapter().kind, shared_device().adapter().kind);
    EXPECT_FALSE(host.device().features().subgroups);
    EXPECT_THAT([] { adopt(nullptr); }, ThrowsMessage<InputError>(HasSubstr("null")));
}

TEST(Adopt, NeedsNoAdapterAndLeavesTheDeviceToItsOwner) {
    const Device owner = fresh_device();
    Random random(2);
    Grid grid = random_grid(random, {30, 41}, Scalar::u32);
    {
        const Device guest = adopt(handle_of(owner), nullptr, for_tests({}));
        EXPECT_EQ(handle_of(guest), handle_of(owner));
        const Array u = upload(guest, grid);
        roll(u, grid, 3);
        EXPECT_TRUE(holds(u, grid));
    }
    EXPECT_TRUE(holds(upload(owner, grid), grid));
}

/// Copies a page's cells to their places among the array's packed ones, and counts them in `visits`.
void collect(const HostProgram& host, const Page& page, const Grid& grid, Bytes& packed,
             std::vector<int>& visits) {
    // The tests' types all have texels of 16 bytes.
    const Bytes bytes = page.buffer != nullptr ? host.read(page.buffer) : host.read(page.texture, 16);
    const bool image = page.texture != nullptr && !page.folded;
    const uint64_t stride = grid.type.size();
    const uint64_t part = stride / page.planes;
    for (uint64_t i = 0; i < cell_count(page.box.shape); ++i) {
        const Shape position = coordinates(page.box.shape, i);
        uint64_t cell = 0;
        uint64_t stored = 0;
        for (size_t axis = 0; axis < position.size(); ++axis) {
            cell = cell * grid.shape[axis] + page.box.start[axis] + position[axis];
            stored = stored * page.room[axis] + page.corner[axis] + position[axis];
        }
        ++visits.at(cell);
        for (uint64_t plane = 0; plane < page.planes; ++plane) {
            // In an image, the planes of a row lie side by side.
            const uint64_t run = image ? page.room.back() : page.capacity;
            const uint64_t value = (stored / run * page.planes + plane) * run + stored % run;
            std::memcpy(&packed.at(cell * stride + plane * part), &bytes.at(page.offset + value * part),
                        part);
        }
    }
}

TEST(Pages, CoverTheArrayOnceAndHoldItsCells) {
    for (const DeviceOptions& limits : {paged(), tiled(64, 3)}) {
        const HostProgram host(Owner::widegrid, limits);
        Random random(3);
        for (const auto& [shape, type] :
             {std::pair{Shape{60001}, "u32"}, {{70, 301}, "f32"}, {{5, 9, 70}, "array<u32, 5>"}}) {
            Grid grid = random_grid(random, shape, Type::parse(type));
            const Array u = upload(host.device(), grid);
            // A stencil leaves the pages with margins.
            for (const int32_t steps : {0, 1}) {
                if (steps > 0) roll(u, grid, steps);
                SCOPED_TRACE(describe(u));
                Bytes packed(u.size() * u.type().size());
                std::vector<int> visits(u.size());
                const std::vector<Page> pages = pages_of(u);
                for (const Page& page : pages) collect(host, page, grid, packed, visits);
                EXPECT_EQ(pages.size(), u.plan().pages);
                EXPECT_GT(pages.size(), 1U);
                EXPECT_EQ(std::ranges::count(visits, 1), std::ssize(visits));
                EXPECT_TRUE(same(packed, pack(grid)));
            }
        }
    }
}

}  // namespace
}  // namespace widegrid::test
