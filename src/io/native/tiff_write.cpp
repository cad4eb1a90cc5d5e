#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/native/tiff_page.hpp"
#include "io/native/tiff_tags.hpp"
#include "io/output_file.hpp"
#include "io/rows.hpp"
#include "io/tiff.hpp"

namespace widegrid::io {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t strip_bytes = uint64_t{256} << 10;
// libtiff follows no more directories than this.
constexpr uint64_t max_pages = uint64_t{1} << 20;

struct Contents {
    Shape shape;
    TiffPage page;
    uint64_t pages = 0;
    std::vector<Metadata::Tag> tags;
};

bool has_image_at(const Shape& shape, size_t from_end, const Shape& image) {
    return shape.size() >= from_end && image == Shape(shape.end() - from_end, shape.end() - from_end + 2);
}

// Whether the last axis is the samples of a pixel. A map must keep the axes that its tags refer to.
bool ends_in_samples(const FileInfo& array, const Shape& shape, const Metadata& metadata) {
    if (shape.size() < 3 || shape.back() > UINT16_MAX) return false;
    if (array.type.kind() != Type::Kind::scalar) return true;
    if (!metadata.geo_tags.empty() && has_image_at(shape, 2, metadata.image)) return false;
    if (!metadata.geo_tags.empty() && has_image_at(shape, 3, metadata.image)) return true;
    return shape.back() <= 4;
}

Contents arrange(const fs::path& path, const FileInfo& array, const Metadata& metadata) {
    const auto [shape, type] = flattened(array);
    if (type.kind() == Type::Kind::record)
        throw BadOutput(path,
                        "TIFF cannot hold records; convert to a vector or an array type, or write .npy");
    if (shape.size() < 2 || shape.size() > max_rank || cell_count(shape) == 0) {
        throw BadOutput(path,
                        fmt::format("TIFF cannot hold the shape {}, only images of 2 to {} axes that are "
                                    "not empty; write .npy",
                                    format_shape(shape), max_rank));
    }
    const bool has_samples = ends_in_samples(array, shape, metadata);
    const size_t row_axis = shape.size() - (has_samples ? 3 : 2);
    const Shape image{shape[row_axis], shape[row_axis + 1]};
    const uint64_t layers = cell_count(Shape(shape.begin(), shape.begin() + row_axis));
    if (std::max(image[0], image[1]) > UINT32_MAX || layers > max_pages) {
        throw BadOutput(path, fmt::format("TIFF cannot hold the shape {}, only {} pages of {} pixels a side; "
                                          "write .npy",
                                          format_shape(shape), max_pages, UINT32_MAX));
    }
    const bool same_image = image == metadata.image;
    const bool planar = same_image && metadata.planar && shape.size() == 3 && layers <= UINT16_MAX;
    TiffPage page{.planes = static_cast<uint32_t>(planar ? layers : 1),
                  .rows = static_cast<uint32_t>(image[0]),
                  .columns = static_cast<uint32_t>(image[1]),
                  .samples = static_cast<uint32_t>(has_samples ? shape.back() : 1),
                  .scalar = type.scalar(),
                  .bits = type == Scalar::boolean ? 1 : type.size() * 8};
    page.block_columns = page.columns;
    page.block_rows =
        static_cast<uint32_t>(std::clamp<uint64_t>(strip_bytes / page.row_bytes(), 1, page.rows));
    return {shape, page, layers / page.planes, same_image ? metadata.geo_tags : std::vector<Metadata::Tag>{}};
}

// Errs on the large side, for the directories and their lists of strips.
bool needs_bigtiff(const Contents& contents) {
    const TiffPage& page = contents.page;
    const uint64_t strips = uint64_t{page.planes} * ((page.rows / page.block_rows) + 1);
    const uint64_t directory = 512 + (8 * (strips + page.samples + page.planes));
    uint64_t bytes =
        4096 + (contents.pages * (directory + (page.block_row_bytes() * page.rows * page.planes)));
    for (const Metadata::Tag& tag : contents.tags) bytes += tag.values.size();
    return bytes > UINT32_MAX;
}

// In place, from each byte's high bit down.
void pack_bits(std::span<std::byte> row) {
    for (size_t start = 0; start < row.size(); start += 8) {
        std::byte packed{};
        for (size_t bit = 0; bit < 8 && start + bit < row.size(); ++bit) {
            if (row[start + bit] != std::byte{0}) packed |= std::byte{0x80} >> bit;
        }
        row[start / 8] = packed;
    }
}

class TiffSink final : public RowSink {
public:
    TiffSink(const fs::path& path, const Contents& contents)
        : RowSink(contents.page.row_bytes()),
          page_(contents.page),
          pages_left_(contents.pages),
          output_(path),
          file_(std::in_place, path, output_.descriptor(), needs_bigtiff(contents)) {
        start_page();
        write_stack(*file_, contents.shape);
        write_geo_tags(*file_, contents.tags);
    }

    void finish() override {
        file_.reset();
        output_.commit();
    }

private:
    void start_page() {
        const uint32_t samples = page_.samples * page_.planes;
        const bool colour = (samples == 3 || samples == 4) && page_.bits > 1;
        file_->set(TIFFTAG_IMAGELENGTH, page_.rows);
        file_->set(TIFFTAG_IMAGEWIDTH, page_.columns);
        file_->set(TIFFTAG_SAMPLESPERPIXEL, samples);
        file_->set(TIFFTAG_BITSPERSAMPLE, page_.bits);
        file_->set(TIFFTAG_SAMPLEFORMAT, sample_format(page_.scalar));
        file_->set(TIFFTAG_PLANARCONFIG, page_.planes > 1 ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
        file_->set(TIFFTAG_PHOTOMETRIC, colour ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
        file_->set(TIFFTAG_ROWSPERSTRIP, page_.block_rows);
        const std::vector<uint16_t> extras(samples - (colour ? 3 : 1),
                                           colour ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_UNSPECIFIED);
        if (!extras.empty()) file_->set(TIFFTAG_EXTRASAMPLES, static_cast<int>(extras.size()), extras.data());
    }

    void write_row(std::span<std::byte> row) override {
        if (page_.bits == 1) pack_bits(row);
        file_->check(TIFFWriteScanline(file_->get(), row.data(), static_cast<uint32_t>(line_ % page_.rows),
                                       static_cast<uint16_t>(line_ / page_.rows)) == 1);
        if (++line_ < uint64_t{page_.rows} * page_.planes) return;
        file_->check(TIFFWriteDirectory(file_->get()) == 1);
        line_ = 0;
        if (--pages_left_ > 0) start_page();
    }

    TiffPage page_;
    uint64_t pages_left_;
    uint64_t line_ = 0;  ///< Counts rows through the planes of the current page.
    OutputFile output_;
    std::optional<TiffFile> file_;
};

}  // namespace

std::unique_ptr<Sink> write_tiff(const fs::path& path, const FileInfo& array, const Metadata& metadata) {
    return std::make_unique<TiffSink>(path, arrange(path, array, metadata));
}

}  // namespace widegrid::io
