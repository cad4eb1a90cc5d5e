// The manual's C++ blocks, each in a scope of its own, after the names that they suppose their reader to
// have. test_cmake_package.py writes the two .inc files.
#include <fstream>
#include <iostream>
#include <sstream>
#include <widegrid/webgpu.hpp>
#include <widegrid/widegrid.hpp>

#include "declarations.inc"
#include "program.hpp"

static std::string text_of(const char* path) {
    std::stringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

static WGPUTexture make_texture(WGPUDevice device, WGPUTextureFormat format, WGPUTextureUsage usage,
                                uint32_t width, uint32_t height) {
    const WGPUTextureDescriptor descriptor{.usage = usage,
                                           .dimension = WGPUTextureDimension_2D,
                                           .size = {width, height, 1},
                                           .format = format,
                                           .mipLevelCount = 1,
                                           .sampleCount = 1};
    return wgpuDeviceCreateTexture(device, &descriptor);
}

int main() {
    const Program program;
    const auto device = program.device.get();
    const auto adapter = program.adapter.get();
    const auto owned = program.make_buffer(
        4 << 20, WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst);
    const auto buffer = owned.get();
    const auto texture = make_texture(device, WGPUTextureFormat_RGBA8Unorm,
                                      WGPUTextureUsage_TextureBinding | WGPUTextureUsage_StorageBinding |
                                          WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst,
                                      1024, 1024);

    const widegrid::Device gpu;
    const auto view = wgpuTextureCreateView(make_texture(handle_of(gpu), WGPUTextureFormat_BGRA8Unorm,
                                                         WGPUTextureUsage_RenderAttachment, 1920, 1080),
                                            nullptr);

    const auto a = load(gpu, "a.npy");
    const auto &charge = a, &colors = a, &dem = a, &depth = a, &heights = a, &image = a, &shade = a;
    const auto u = a.clone();
    const auto volume = load(gpu, "scan.npy");
    const auto& stack = volume;
    const auto mask = load(gpu, "scan.tif");
    const auto land = load(gpu, "land.png");
    const auto counts = load(gpu, "counts.npy");
    const widegrid::Array velocity(gpu, {24, 32}, widegrid::Type::parse("vec2<f32>"));

    const std::string source = text_of("heat.wgsl");
    const widegrid::Kernel jacobi(gpu, text_of("examples/jacobi.wgsl"));
    const widegrid::Picture picture{a};
    widegrid::Reaction simulation(gpu, {64, 64});

#include "statements.inc"
}
