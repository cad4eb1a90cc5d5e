// A plain WebGPU program that lends its device, a buffer and a texture to widegrid.
//
// A kernel steps the particles in the buffer, and another paints the texture. The program then reads both
// back with its own commands, and exits with 1 if anything is wrong.
#include <array>
#include <iostream>
#include <vector>
#include <widegrid/webgpu.hpp>
#include <widegrid/widegrid.hpp>

#include "program.hpp"

namespace {

// As the program's own shaders see it: WGSL aligns a vec3f to 16 bytes.
struct Particle {
    alignas(16) std::array<float, 3> position;
    alignas(16) std::array<float, 3> velocity;
};

void step_particles(const Program& program, const widegrid::Device& gpu) {
    std::vector<Particle> particles(1000);
    for (size_t i = 0; i < particles.size(); ++i) particles[i] = {{1, 2, 3}, {static_cast<float>(i), 0, -1}};
    const size_t size = particles.size() * sizeof(Particle);
    const auto buffer = program.make_buffer(
        size, WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst);
    wgpuQueueWriteBuffer(program.queue.get(), buffer.get(), 0, particles.data(), size);

    const widegrid::Kernel drift(gpu, R"(
        struct Particle { position: vec3f, velocity: vec3f }
        @kernel fn drift(p: inout<Particle>, dt: f32) { p.position += dt * p.velocity; })");
    const widegrid::Array p =
        widegrid::wrap(gpu, buffer.get(), {particles.size()}, drift.parameters()[0].type);
    drift({{"p", p}, {"dt", 0.5}}, {.steps = 4});

    particles = program.read_buffer<Particle>(buffer.get(), 0, particles.size());
    for (size_t i = 0; i < particles.size(); ++i)
        require(particles[i].position == std::array{1 + (2 * static_cast<float>(i)), 2.0F, 1.0F},
                "moved particles");
}

void paint_texture(const Program& program, const widegrid::Device& gpu) {
    using Pixel = std::array<uint8_t, 4>;
    constexpr uint32_t width = 64;  // Copies to a buffer need rows of a multiple of 256 bytes.
    constexpr uint32_t height = 48;
    const WGPUTextureDescriptor descriptor{.usage = WGPUTextureUsage_TextureBinding |
                                                    WGPUTextureUsage_StorageBinding |
                                                    WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst,
                                           .dimension = WGPUTextureDimension_2D,
                                           .size = {width, height, 1},
                                           .format = WGPUTextureFormat_RGBA8Uint,
                                           .mipLevelCount = 1,
                                           .sampleCount = 1};
    const Owned<WGPUTextureImpl> texture(wgpuDeviceCreateTexture(program.device.get(), &descriptor),
                                         wgpuTextureRelease);

    const widegrid::Kernel paint(
        gpu, "@kernel fn paint(image: out<vec4<u8>>) { image = vec4u(index(), 0u, 255u); }");
    paint({{"image", widegrid::wrap(gpu, texture.get())}});

    const auto pixels =
        program.read_back<Pixel>(size_t{width} * height, [&](WGPUCommandEncoder encoder, WGPUBuffer staging) {
            const WGPUTexelCopyTextureInfo from{.texture = texture.get(), .aspect = WGPUTextureAspect_All};
            const WGPUTexelCopyBufferInfo to{
                .layout = {.bytesPerRow = width * sizeof(Pixel), .rowsPerImage = height}, .buffer = staging};
            wgpuCommandEncoderCopyTextureToBuffer(encoder, &from, &to, &descriptor.size);
        });
    for (size_t i = 0; i < pixels.size(); ++i) {
        const Pixel expected{static_cast<uint8_t>(i / width), static_cast<uint8_t>(i % width), 0, 255};
        require(pixels[i] == expected, "a painted texture");
    }
}

// The other way round: the program reads an array of widegrid's, page by page.
void read_pages(const Program& program, const widegrid::Device& gpu) {
    const widegrid::Array squares(gpu, {50000}, widegrid::Scalar::u32, widegrid::Storage::buffer);
    widegrid::Kernel(gpu, "@kernel fn square(a: out<u32>) { a = index() * index(); }")({{"a", squares}});

    uint64_t seen = 0;
    for (const widegrid::Page& page : widegrid::pages_of(squares)) {
        const uint64_t offset = page.offset + (page.corner[0] * sizeof(uint32_t));
        uint64_t index = page.box.start[0];
        for (const uint32_t square : program.read_buffer<uint32_t>(page.buffer, offset, page.box.shape[0])) {
            require(square == index * index, "squares");
            ++index;
            ++seen;
        }
    }
    require(seen == squares.size(), "every cell in one page");
}

}  // namespace

int main() try {
    const Program program;
    // The lowered limit gives even a small array several pages.
    const widegrid::Device gpu = widegrid::adopt(program.device.get(), program.adapter.get(),
                                                 {.limit = {{"maxStorageBufferBindingSize", 65536}}});
    step_particles(program, gpu);
    paint_texture(program, gpu);
    read_pages(program, gpu);
    std::cout << "The buffer, the texture and the pages hold the right values.\n";
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
