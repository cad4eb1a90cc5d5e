#include "gpu/native/surface.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "gpu/native/instance.hpp"

namespace widegrid::gpu {
namespace {

constexpr std::array drawable_formats{WGPUTextureFormat_BGRA8Unorm, WGPUTextureFormat_RGBA8Unorm,
                                      WGPUTextureFormat_BGRA8UnormSrgb, WGPUTextureFormat_RGBA8UnormSrgb};

WGPUSurface create(const WGPUChainedStruct& source) {
    const WGPUSurfaceDescriptor descriptor{.nextInChain = &source};
    return wgpuInstanceCreateSurface(instance(), &descriptor);
}

WGPUSurface create(const X11Window& window) {
    const WGPUSurfaceSourceXlibWindow source{
        {.sType = WGPUSType_SurfaceSourceXlibWindow}, window.display, window.window};
    return create(source.chain);
}

WGPUSurface create(const WaylandWindow& window) {
    const WGPUSurfaceSourceWaylandSurface source{
        {.sType = WGPUSType_SurfaceSourceWaylandSurface}, window.display, window.surface};
    return create(source.chain);
}

Adapter own_adapter(const Device& device, std::string_view wanted) {
    // A surface serves only the devices of its own instance.
    if (device.adopted())
        throw DeviceError("an adopted device has no window: draw into a surface of your own");
    return choose_adapter(wanted);
}

}  // namespace

Surface::Surface(Device& device, Queue& queue, std::string_view adapter, const NativeWindow& window)
    : device_(device),
      queue_(queue),
      adapter_(own_adapter(device, adapter)),
      surface_(std::visit([](const auto& native) { return create(native); }, window), wgpuSurfaceRelease),
      configured_{.format = usable_format()} {}

Surface::~Surface() {
    try {
        queue_.finish();  // Releasing a surface whose image is still in use aborts.
    } catch (const Error&) {
        [[maybe_unused]] const auto* const kept = surface_.release();
    }
}

WGPUTextureFormat Surface::usable_format() const {
    std::vector<WGPUTextureFormat> offered;
    WGPUSurfaceCapabilities able{};
    if (wgpuSurfaceGetCapabilities(surface_.get(), adapter_.handle.get(), &able) == WGPUStatus_Success) {
        offered.assign(able.formats, able.formats + able.formatCount);
        wgpuSurfaceCapabilitiesFreeMembers(able);
    }
    const auto found = std::ranges::find_first_of(drawable_formats, offered);
    if (found == drawable_formats.end()) {
        throw DeviceError(fmt::format("{} cannot draw on this display; another adapter may be able to",
                                      adapter_.info.name));
    }
    return *found;
}

void Surface::configure(uint32_t width, uint32_t height) {
    queue_.finish();
    // Asking again finds a window that has gone.
    configured_ = {.format = usable_format(), .width = width, .height = height};
    const WGPUSurfaceConfiguration configuration{.device = device_.raw(),
                                                 .format = configured_.format,
                                                 .usage = WGPUTextureUsage_RenderAttachment,
                                                 .width = width,
                                                 .height = height,
                                                 .alphaMode = WGPUCompositeAlphaMode_Auto,
                                                 .presentMode = WGPUPresentMode_Fifo};
    wgpuSurfaceConfigure(surface_.get(), &configuration);
}

bool Surface::present(uint32_t width, uint32_t height, const std::function<void(const Target&)>& draw) {
    if (width != configured_.width || height != configured_.height) configure(width, height);
    WGPUSurfaceTexture image{.status = WGPUSurfaceGetCurrentTextureStatus_Error};
    device_.checked([&] { wgpuSurfaceGetCurrentTexture(surface_.get(), &image); });
    Handle<WGPUTexture> texture(image.texture);
    if (!texture) {
        if (image.status != WGPUSurfaceGetCurrentTextureStatus_Timeout) configured_.width = 0;
        return false;
    }
    Handle<WGPUTextureView> view;
    device_.checked([&] { view.reset(wgpuTextureCreateView(texture.get(), nullptr)); });
    draw({view.get(), configured_.format, width, height});
    if (wgpuSurfacePresent(surface_.get()) != WGPUStatus_Success) {
        // Releasing it would give the image back a second time, which aborts.
        [[maybe_unused]] const auto* const kept = texture.release();
        throw DeviceError("the window's picture could not be presented");
    }
    return true;
}

}  // namespace widegrid::gpu
