#include "support/host_program.hpp"

#include <gtest/gtest.h>
#include <wgpu.h>

#include <stdexcept>
#include <string_view>

#include "support/devices.hpp"

namespace widegrid::test {
namespace {

template <class Handle>
Owned<Handle> own(Handle handle, void (*release)(Handle)) {
    if (handle == nullptr) throw std::runtime_error("WebGPU gave the test no handle");
    return {handle, release};
}

/// wgpu-native answers a request before it returns.
template <class Status, class Handle>
void receive(Status /*status*/, Handle handle, WGPUStringView /*message*/, void* target, void* /*unused*/) {
    *static_cast<Handle*>(target) = handle;
}

void report(const WGPUDevice* /*device*/, WGPUErrorType /*type*/, WGPUStringView message, void* /*unused*/,
            void* /*unused*/) {
    ADD_FAILURE() << "the program got an error: " << std::string_view(message.data, message.length);
}

Device open_and_adopt(const DeviceOptions& options) {
    const WGPUInstanceExtras extras{.chain = {.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
                                    .backends = WGPUInstanceBackend_Primary,
                                    .flags = WGPUInstanceFlag_DiscardHalLabels,
                                    .dxcPath = {nullptr, WGPU_STRLEN}};
    const WGPUInstanceDescriptor settings{.nextInChain = &extras.chain};
    // Never released, since that would unload a driver that other devices use.
    static WGPUInstance instance = wgpuCreateInstance(&settings);

    const WGPURequestAdapterOptions fastest{.featureLevel = WGPUFeatureLevel_Core,
                                            .powerPreference = WGPUPowerPreference_HighPerformance};
    WGPUAdapter found = nullptr;
    wgpuInstanceRequestAdapter(instance, &fastest,
                               {.mode = WGPUCallbackMode_AllowSpontaneous,
                                .callback = receive,
                                .userdata1 = static_cast<void*>(&found)});
    const auto adapter = own(found, wgpuAdapterRelease);

    const WGPUDeviceDescriptor descriptor{
        .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowSpontaneous},
        .uncapturedErrorCallbackInfo = {.callback = report}};
    WGPUDevice opened = nullptr;
    wgpuAdapterRequestDevice(found, &descriptor,
                             {.mode = WGPUCallbackMode_AllowSpontaneous,
                              .callback = receive,
                              .userdata1 = static_cast<void*>(&opened)});
    // The program lets go at once: widegrid's reference must be enough.
    return adopt(own(opened, wgpuDeviceRelease).get(), adapter.get(), for_tests(options));
}

WGPUExtent3D size_of(WGPUTexture texture) {
    return {wgpuTextureGetWidth(texture), wgpuTextureGetHeight(texture),
            wgpuTextureGetDepthOrArrayLayers(texture)};
}

}  // namespace

const WGPUBufferUsage HostProgram::buffer_usage =
    WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst;
const WGPUTextureUsage HostProgram::texture_usage = WGPUTextureUsage_TextureBinding |
                                                    WGPUTextureUsage_StorageBinding |
                                                    WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst;

HostProgram::HostProgram(Owner owner, const DeviceOptions& options)
    : owner_(owner),
      device_(owner == Owner::widegrid ? fresh_device(options) : open_and_adopt(options)),
      queue_(own(wgpuDeviceGetQueue(handle_of(device_)), wgpuQueueRelease)) {}

Owned<WGPUBuffer> HostProgram::buffer(const WGPUBufferDescriptor& descriptor) const {
    return own(wgpuDeviceCreateBuffer(handle_of(device_), &descriptor), wgpuBufferRelease);
}

Owned<WGPUBuffer> HostProgram::buffer(const Bytes& bytes) const {
    auto made = buffer(WGPUBufferDescriptor{.usage = buffer_usage, .size = bytes.size()});
    write(made.get(), 0, bytes);
    return made;
}

Owned<WGPUTexture> HostProgram::texture(WGPUTextureFormat format, WGPUExtent3D size, WGPUTextureUsage usage,
                                        WGPUTextureDimension dimension) const {
    const WGPUTextureDescriptor descriptor{.usage = usage,
                                           .dimension = dimension,
                                           .size = size,
                                           .format = format,
                                           .mipLevelCount = 1,
                                           .sampleCount = 1};
    return own(wgpuDeviceCreateTexture(handle_of(device_), &descriptor), wgpuTextureRelease);
}

void HostProgram::write(WGPUBuffer buffer, uint64_t offset, const Bytes& bytes) const {
    wgpuQueueWriteBuffer(queue_.get(), buffer, offset, bytes.data(), bytes.size());
}

void HostProgram::write(WGPUTexture texture, const Bytes& bytes) const {
    const WGPUExtent3D size = size_of(texture);
    const WGPUTexelCopyTextureInfo target{.texture = texture, .aspect = WGPUTextureAspect_All};
    const WGPUTexelCopyBufferLayout layout{
        .bytesPerRow = static_cast<uint32_t>(bytes.size() / size.height / size.depthOrArrayLayers),
        .rowsPerImage = size.height};
    wgpuQueueWriteTexture(queue_.get(), &target, bytes.data(), bytes.size(), &layout, &size);
}

template <class Record>
Bytes HostProgram::download(uint64_t size, const Record& record) const {
    // Only on an adopted device does widegrid submit its work unasked.
    if (owner_ == Owner::widegrid) device_.sync();
    const auto staging = buffer(
        WGPUBufferDescriptor{.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst, .size = size});
    const auto encoder =
        own(wgpuDeviceCreateCommandEncoder(handle_of(device_), nullptr), wgpuCommandEncoderRelease);
    record(encoder.get(), staging.get());
    const auto commands = own(wgpuCommandEncoderFinish(encoder.get(), nullptr), wgpuCommandBufferRelease);
    WGPUCommandBuffer raw = commands.get();
    wgpuQueueSubmit(queue_.get(), 1, &raw);

    bool mapped = false;
    const auto done = [](WGPUMapAsyncStatus status, WGPUStringView, void* flag, void*) {
        *static_cast<bool*>(flag) = status == WGPUMapAsyncStatus_Success;
    };
    wgpuBufferMapAsync(staging.get(), WGPUMapMode_Read, 0, size,
                       {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = done, .userdata1 = &mapped});
    wgpuDevicePoll(handle_of(device_), 1, nullptr);
    if (!mapped) throw std::runtime_error("the test could not map its buffer");
    const auto* first = static_cast<const std::byte*>(wgpuBufferGetConstMappedRange(staging.get(), 0, size));
    return {first, first + size};
}

Bytes HostProgram::read(WGPUBuffer buffer) const {
    const uint64_t size = wgpuBufferGetSize(buffer);
    return download(size, [&](WGPUCommandEncoder encoder, WGPUBuffer staging) {
        wgpuCommandEncoderCopyBufferToBuffer(encoder, buffer, 0, staging, 0, size);
    });
}

Bytes HostProgram::read(WGPUTexture texture, uint32_t texel_bytes) const {
    const WGPUExtent3D size = size_of(texture);
    const uint32_t row_bytes = size.width * texel_bytes;
    const uint32_t pitch = (row_bytes + 255) / 256 * 256;
    const Bytes padded = download(
        uint64_t{pitch} * size.height * size.depthOrArrayLayers,
        [&](WGPUCommandEncoder encoder, WGPUBuffer staging) {
            const WGPUTexelCopyTextureInfo source{.texture = texture, .aspect = WGPUTextureAspect_All};
            const WGPUTexelCopyBufferInfo target{
                .layout = {.bytesPerRow = pitch, .rowsPerImage = size.height}, .buffer = staging};
            wgpuCommandEncoderCopyTextureToBuffer(encoder, &source, &target, &size);
        });
    Bytes bytes;
    for (auto row = padded.begin(); row != padded.end(); row += pitch)
        bytes.insert(bytes.end(), row, row + row_bytes);
    return bytes;
}

}  // namespace widegrid::test
