// The same picture, however the array lies and whatever it is drawn into.
#include <gmock/gmock.h>

#include "support/devices.hpp"
#include "support/host_program.hpp"
#include "view/pixels.hpp"
#include "widegrid/widegrid.hpp"

namespace widegrid::test {
namespace {

Array waves(const Device& device, const Shape& shape) {
    std::vector<float> cells(cell_count(shape));
    const size_t columns = shape.back();
    for (size_t x = 0; x < columns; ++x) cells[x] = std::sin(static_cast<float>(x) / 23);
    for (size_t y = 1; y < cells.size() / columns; ++y) {
        const float height = std::cos(static_cast<float>(y) / 31);
        for (size_t x = 0; x < columns; ++x) cells[(y * columns) + x] = cells[x] * height;
    }
    cells[cells.size() / 3] = NAN;
    return Array::from(device, shape, cells);
}

TEST(Seams, DoNotShowInContoursGraphsOrTheColourBar) {
    const Style lines{.contours = 0.25};
    const std::vector<std::tuple<Shape, Style, double>> cases{
        {{300, 257}, lines, 1}, {{300, 257}, lines, 7}, {{70001}, {}, 1}, {{50}, {}, 1}};
    for (const auto& [shape, style, zoom] : cases) {
        const ViewOptions options{200, 130, {.zoom = zoom}};
        const Pixels whole(render({waves(shared_device(), shape), style}, options));
        for (const DeviceOptions& site : {paged(4096), tiled(64, 3), budgeted(256)}) {
            EXPECT_TRUE(matches(Pixels(render({waves(shared_device(site), shape), style}, options)), whole))
                << format_shape(shape) << " " << describe(site);
        }
    }
}

// A blur leaves its pages with margins. On a CPU device, the grid and the limits are both a twentieth the
// size.
TEST(Seams, DoNotShowInABlurredGridOfManyPages) {
    const bool small = shared_device().adapter().kind == AdapterKind::cpu;
    const Shape shape = small ? Shape{450, 1000} : Shape{9000, 20000};
    const char* blur =
        "@kernel fn blur(u: inout<f32>) { u = (u[-1, 0] + u[1, 0] + u[0, -1] + u[0, 1]) / 4.0; }";
    const auto picture_on = [&](const DeviceOptions& site) {
        const Device device = shared_device(site);
        const Array blurred = waves(device, shape);
        Kernel(device, blur)({{"u", blurred}});
        return Pixels(render({blurred, {}}, {.width = 500}));
    };
    const Pixels whole = picture_on({});
    EXPECT_TRUE(matches(picture_on(paged(small ? 335360 : 128 << 20, LimitSet::defaults)), whole));
    EXPECT_TRUE(matches(picture_on(tiled(small ? 128 : 4096, 1, LimitSet::defaults)), whole));
}

TEST(Seams, DoNotShowInAGliderOnTheCornerOfFourTextures) {
    const auto picture_on = [](const DeviceOptions& site, double zoom) {
        Array array(shared_device(site), {300, 257}, Type::vector(Scalar::u8, 4));
        const Shape page =
            plan(array.shape(), array.type(), shared_device(tiled(128)).limits(), Storage::texture)
                .page_shape;
        std::vector<uint8_t> glider;
        for (const int alive : {0, 1, 0, 0, 0, 1, 1, 1, 1}) glider.insert(glider.end(), 4, alive * 255);
        array.write({{page[0] - 1, page[1] - 2}, {3, 3}}, glider);
        const PlanePoint corner{static_cast<double>(page[0]), static_cast<double>(page[1])};
        return Pixels(render({array, {}}, {70, 70, {corner, zoom}}));
    };
    for (const double zoom : {1.0, 40.0})
        EXPECT_TRUE(matches(picture_on(tiled(128), zoom), picture_on({}, zoom), 0));
    EXPECT_EQ(picture_on(tiled(128), 40).at(39, 39), (Rgb{255, 255, 255}));
}

struct Surface {
    Surface(const HostProgram& program, WGPUTextureFormat format,
            WGPUTextureUsage usage = WGPUTextureUsage_RenderAttachment)
        : texture(program.texture(format, {200, 130, 1}, usage | WGPUTextureUsage_CopySrc)),
          view(wgpuTextureCreateView(texture.get(), nullptr), wgpuTextureViewRelease),
          target{view.get(), format, 200, 130} {}

    Owned<WGPUTexture> texture;
    Owned<WGPUTextureView> view;
    RenderTarget target;
};

TEST(Draw, FillsEveryFormatAsRenderDoes) {
    const HostProgram program(HostProgram::Owner::program);
    const Picture picture{waves(program.device(), {90, 70}), {}};
    const Pixels rendered(render(picture, {200, 130}));
    for (const WGPUTextureFormat format :
         {WGPUTextureFormat_RGBA8Unorm, WGPUTextureFormat_RGBA8UnormSrgb, WGPUTextureFormat_BGRA8Unorm,
          WGPUTextureFormat_BGRA8UnormSrgb, WGPUTextureFormat_RGBA16Float}) {
        const Surface surface(program, format);
        draw(picture, surface.target);
        const bool halves = format == WGPUTextureFormat_RGBA16Float;
        const Bytes bytes = program.read(surface.texture.get(), halves ? 8 : 4);
        const auto channel = [&](size_t index) {
            if (!halves) return static_cast<int>(bytes[index]);
            double light = 0;
            cast_scalars({Scalar::f16, &bytes[2 * index], 0},
                         {Scalar::f64, reinterpret_cast<std::byte*>(&light), 0}, 1);
            return srgb_byte(light);
        };
        const size_t red =
            format == WGPUTextureFormat_BGRA8Unorm || format == WGPUTextureFormat_BGRA8UnormSrgb ? 2 : 0;
        EXPECT_TRUE(matches(rendered, [&](uint64_t y, uint64_t x) {
            const size_t first = 4 * ((y * 200) + x);
            return Rgb{channel(first + red), channel(first + 1), channel(first + 2 - red)};
        })) << format;
    }
}

TEST(Draw, ReadsACallersPaddedBufferAndOneChannelTexture) {
    const HostProgram program(HostProgram::Owner::widegrid, for_tests(paged(4096)));
    const Device& device = program.device();
    std::vector<double> numbers(size_t{31} * 37 * 3);
    std::vector<float> padded;
    for (size_t i = 0; i < numbers.size(); ++i) {
        padded.push_back(static_cast<float>(numbers[i] = static_cast<double>(i % 17) / 16));
        if (i % 3 == 2) padded.push_back(9);
    }
    const auto bytes = std::as_bytes(std::span(padded));
    const auto buffer = program.buffer(Bytes(bytes.begin(), bytes.end()));
    const auto texture = program.texture(WGPUTextureFormat_R32Float, {37 * 4, 31, 1});
    program.write(texture.get(), Bytes(bytes.begin(), bytes.end()));
    const Type colour = Type::vector(Scalar::f32, 3);
    for (const uint32_t side : {20, 160}) {
        const auto pixels = [&](const Array& array) {
            return Pixels(render({array, {.colorbar = false}}, {side, 40}));
        };
        EXPECT_TRUE(matches(pixels(wrap(device, buffer.get(), {31, 37}, colour)),
                            pixels(array_of(device, {31, 37}, colour, numbers))));
        EXPECT_TRUE(
            matches(pixels(wrap(device, texture.get())), pixels(Array::from(device, {31, 148}, padded))));
    }
}

TEST(Draw, RefusesATargetThatIsNotAsDescribed) {
    const HostProgram program(HostProgram::Owner::program);
    const Picture picture{waves(program.device(), {40, 40}), {}};
    const Pixels before(render(picture, {30, 30}));
    const Surface good(program, WGPUTextureFormat_RGBA8Unorm);
    const Surface unusable(program, WGPUTextureFormat_RGBA8Unorm, WGPUTextureUsage_TextureBinding);
    for (const RenderTarget& target :
         {RenderTarget{nullptr, good.target.format, 200, 130},
          RenderTarget{good.view.get(), WGPUTextureFormat_BGRA8Unorm, 200, 130},
          RenderTarget{good.view.get(), WGPUTextureFormat_R32Float, 200, 130},
          RenderTarget{good.view.get(), good.target.format, 201, 130},
          RenderTarget{good.view.get(), good.target.format, 0, 130}, unusable.target}) {
        EXPECT_THROW(draw(picture, target), InputError);
    }
    EXPECT_TRUE(matches(Pixels(render(picture, {30, 30})), before, 0));
}

}  // namespace
}  // namespace widegrid::test
