#include "view/painter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "view/legend.hpp"
#include "view_bitmap.wgsl.hpp"
#include "view_cover.wgsl.hpp"
#include "view_light.wgsl.hpp"
#include "view_paint.wgsl.hpp"
#include "view_tally.wgsl.hpp"

namespace widegrid::view {
namespace {

constexpr size_t job_words = 128;
constexpr size_t page_words = 12;
constexpr size_t most_pipelines = 64;

Words packed(const Palette& palette) {
    Words words;
    for (const auto& [red, green, blue] : palette)
        words.push_back(std::lround(1023 * red) + (std::lround(1023 * green) << 10) +
                        (std::lround(1023 * blue) << 20));
    return words;
}

// Contours are counted from one near the range, so that f32 can tell them apart.
Words contour_words(const Subject& subject, const Scale& scale) {
    if (!subject.style.contours) return {0, 0, 0};
    const double spacing = *subject.style.contours;
    const double phase = std::fmod(scale.zero, spacing) / spacing;
    return {float_word(scale.unit / spacing), float_word(phase),
            float_word(std::round(phase - (scale.zero / spacing)))};
}

std::string_view colormap_of(const Subject& subject) {
    return subject.style.colormap.empty() && subject.show == Show::bits
               ? "ice"
               : std::string_view(subject.style.colormap);
}

}  // namespace

Painter::Painter(const Subject& subject, const Frame& frame, WGPUTextureFormat format)
    : subject_(subject),
      frame_(frame),
      format_(format),
      linear_(gpu::takes_linear_light(format)),
      direct_(!frame.x.averages() && !frame.y.averages() && !subject.style.contours && !subject.is_graph()),
      pieces_(subject),
      scale_(subject, pieces_),
      palette_(palette_for(colormap_of(subject), scale_.low, scale_.high)),
      bitmap_(compile({"a picture", wgsl::view_bitmap})) {
    if (!frame.legend.empty()) legend_ = draw_legend(frame, scale_, palette_);
    ops::Shader shader("a picture", wgsl::view_paint);
    shader.include(wgsl::view_tally)
        .constant("DIRECT", direct_ ? 1 : 0)
        .constant("CONTOURS", subject.style.contours ? 1 : 0)
        .constant("COLOURS", std::ssize(palette_));
    // Without DIRECT, the piece's binding goes unused and unbound.
    pieces_.add_to(shader, direct_ ? 2 : 4, scale_.exact);
    plane_ = compile(shader);
}

std::shared_ptr<const gpu::RenderPipeline> Painter::compile(ops::Shader shader) const {
    runtime::Context& context = pieces_.context();
    const std::string text = shader.include(wgsl::view_cover)
                                 .include(wgsl::view_light)
                                 .constant("LINEAR_TARGET", linear_ ? 1 : 0)
                                 .text();
    const std::string key = fmt::format("{}\n{}", static_cast<int>(format_), text);
    auto& known = context.render_pipelines;
    if (const auto found = known.find(key); found != known.end()) return found->second;
    if (context.options.on_shader) context.options.on_shader(text);
    const gpu::Interface interface{.uniform_bytes = 4 * job_words, .storage = ops::storage_of(text)};
    const auto pipeline =
        std::make_shared<const gpu::RenderPipeline>(context.device, text, interface, format_);
    if (known.size() >= most_pipelines) known.clear();
    return known[key] = pipeline;
}

int64_t Painter::tile_side() const {
    return Tile::side_within(pieces_.scratch_bytes());
}

void Painter::draw(const gpu::RenderPipeline& pipeline, const Canvas& canvas, const Region& pixels,
                   const Words& job, const std::vector<gpu::Window>& windows) const {
    if (pixels.empty()) return;
    std::array<uint32_t, job_words> words{};
    std::ranges::transform(job, words.begin(), [](int64_t word) { return static_cast<uint32_t>(word); });
    const WGPUExtent3D size = gpu::to_extent(canvas.pixels.size());
    try {
        pipeline.draw(pieces_.context().queue, {canvas.view, format_, size.width, size.height},
                      pixels.shifted(Extent{} - canvas.pixels.low), std::as_bytes(std::span(words)), windows);
    } catch (const gpu::ValidationError& error) {
        throw InputError(fmt::format("the device cannot draw into the target: {}", error.what()));
    }
}

void Painter::paint(const Canvas& canvas) const {
    const auto paint_bitmap = [&](const Region& pixels, const Extent& size,
                                  std::span<const uint32_t> bitmap) {
        draw(*bitmap_, canvas, intersect(pixels, canvas.pixels),
             joined({xy(pixels.low - canvas.pixels.low), xy(size)}),
             {upload(pieces_.context(), bitmap).window});
    };
    paint_bitmap(canvas.pixels, {1, 1, 1}, {&background, 1});
    if (const Region seen = intersect(frame_.legend, canvas.pixels); !seen.empty()) {
        const int64_t width = frame_.legend.size()[x_axis];
        const Region rows =
            rectangle(seen.low[y_axis], frame_.legend.low[x_axis], seen.high[y_axis], frame_.width);
        for_each_block(rows, {1, pieces_.scratch_bytes() / 4 / width, width}, [&](const Region& strip) {
            paint_bitmap(strip, strip.size(),
                         std::span(legend_).subspan(strip.low[y_axis] * width, volume(strip.size())));
        });
    }
    if (const Region plane = intersect(frame_.pixels_of(subject_.plane()), canvas.pixels); !plane.empty())
        for_each_block(plane, {1, tile_side(), tile_side()},
                       [&](const Region& tile) { paint_tile(canvas, tile); });
}

void Painter::paint_tile(const Canvas& canvas, const Region& pixels) const {
    const Tile tile(pieces_.context(), frame_, pixels,
                    subject_.style.contours || subject_.is_graph() ? 1 : 0);
    if (!direct_) {
        const ops::Block bins = tile.average(subject_, pieces_, scale_);
        draw(*plane_, canvas, pixels, job_for(canvas, tile, {.words = Words(page_words)}),
             {tile.table.window, bins.window});
        return;
    }
    pieces_.for_each(tile.cells(), [&](const Piece& piece) {
        draw(*plane_, canvas, intersect(frame_.pixels_of(piece.cells), pixels), job_for(canvas, tile, piece),
             {tile.table.window, piece.window});
    });
}

Words Painter::job_for(const Canvas& canvas, const Tile& tile, const Piece& piece) const {
    const double baseline = scale_.logarithmic ? 0 : std::clamp(scale_.level_of(0), 0.0, 1.0);
    return joined(
        {xy(tile.pixels.low - canvas.pixels.low),
         xy(canvas.pixels.low),
         {0, tile.pixels.size()[x_axis], tile.columns.count(), tile.rows.count()},
         xy(tile.cells().low - piece.cells.low),
         {float_word(std::min(frame_.x.step, 1.0)), float_word(std::min(frame_.y.step, 1.0))},
         contour_words(subject_, scale_),
         {float_word(frame_.unit), float_word(static_cast<double>(frame_.inset)),
          float_word(static_cast<double>(frame_.height - frame_.inset)), float_word(baseline), background},
         scale_.words,
         piece.words,
         packed(palette_)});
}

}  // namespace widegrid::view
