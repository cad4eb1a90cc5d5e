// Draws a picture, tile by tile, each small enough for its bins to fit one binding.
//
// Where no pixel needs more than one cell, a fragment shader reads the pages. Otherwise a compute shader
// first adds each page to the bins under it, so that a pixel may straddle pages, and the fragment shader
// reads those.
#pragma once

#include "gpu/render.hpp"
#include "view/colormap.hpp"
#include "view/tile.hpp"

namespace widegrid::view {

/// A view, and the pixels of the picture that go to it.
struct Canvas {
    WGPUTextureView view = nullptr;
    Region pixels;
};

class Painter {
public:
    /// Holds the device's turn. The subject and the frame must outlive it.
    Painter(const Subject& subject, const Frame& frame, WGPUTextureFormat format);

    /// The longest side of a tile.
    [[nodiscard]] int64_t tile_side() const;

    /// Throws InputError if the view is not as described.
    void paint(const Canvas& canvas) const;

private:
    [[nodiscard]] std::shared_ptr<const gpu::RenderPipeline> compile(ops::Shader shader) const;
    void draw(const gpu::RenderPipeline& pipeline, const Canvas& canvas, const Region& pixels,
              const Words& job, const std::vector<gpu::Window>& windows) const;
    void paint_tile(const Canvas& canvas, const Region& pixels) const;
    /// The `Job` of view_paint.wgsl.
    [[nodiscard]] Words job_for(const Canvas& canvas, const Tile& tile, const Piece& piece) const;

    const Subject& subject_;
    const Frame& frame_;
    WGPUTextureFormat format_;
    bool linear_;
    bool direct_;
    Pieces pieces_;
    Scale scale_;
    Palette palette_;
    std::vector<uint32_t> legend_;
    std::shared_ptr<const gpu::RenderPipeline> bitmap_;
    std::shared_ptr<const gpu::RenderPipeline> plane_;
};

}  // namespace widegrid::view
