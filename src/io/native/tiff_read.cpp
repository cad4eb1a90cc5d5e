#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "io/native/tiff_page.hpp"
#include "io/native/tiff_tags.hpp"
#include "io/rows.hpp"
#include "io/tiff.hpp"

namespace widegrid::io {
namespace {

// Widens `count` stored samples to cells. Those of an odd size are packed from each byte's high bit down.
void unpack(const TiffPage& page, const std::byte* from, uint64_t count, std::byte* to) {
    const uint32_t size = size_of(page.scalar);
    if (page.bits == size * 8) {
        std::memcpy(to, from, static_cast<size_t>(count * size));
        return;
    }
    uint32_t window = 0;
    uint32_t held = 0;
    for (uint64_t i = 0; i < count; ++i) {
        for (; held < page.bits; held += 8) window = (window << 8) | std::to_integer<uint32_t>(*from++);
        held -= page.bits;
        const uint32_t value = (window >> held) & ((1U << page.bits) - 1);
        *to++ = static_cast<std::byte>(value);
        if (size == 2) *to++ = static_cast<std::byte>(value >> 8);
    }
}

// The cells of the full-resolution pages, one page after another.
class TiffCells final : public DecodedRows {
public:
    explicit TiffCells(const std::filesystem::path& path) : file_(path) {
        for (add_page(); TIFFLastDirectory(file_.get()) == 0; add_page())
            file_.check(TIFFReadDirectory(file_.get()) == 1);
        if (directories_.empty()) file_.refuse("it holds only overviews or masks");
        turn_to(0);
    }

    [[nodiscard]] const TiffFile& file() const { return file_; }
    [[nodiscard]] const TiffPage& first() const { return first_; }
    [[nodiscard]] uint64_t pages() const { return directories_.size(); }
    [[nodiscard]] uint64_t size() const override { return pages() * first_.bytes(); }

private:
    void add_page() {
        if ((file_.tag<uint32_t>(TIFFTAG_SUBFILETYPE, 0) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0)
            return;
        const TiffPage page = read_page(file_);
        if (directories_.empty()) first_ = page;
        check_form(page, pages());
        least_file_bytes_ += page.least_file_bytes;
        if (least_file_bytes_ > file_.size())
            file_.refuse(
                fmt::format("it is damaged: it claims more than its {} bytes can hold", file_.size()));
        directories_.push_back(TIFFCurrentDirOffset(file_.get()));
    }

    void check_form(const TiffPage& page, uint64_t index) const {
        if (page.shape() == first_.shape() && page.planes == first_.planes && page.scalar == first_.scalar)
            return;
        file_.refuse(
            fmt::format("its pages do not make a volume: page 0 is {} of {}, but page {} is {} of {}",
                        format_shape(first_.shape()), to_string(first_.scalar), index,
                        format_shape(page.shape()), to_string(page.scalar)));
    }

    void turn_to(uint64_t index) {
        if (std::exchange(current_, none) != index) {
            next_line_ = none;
            file_.check(TIFFSetSubDirectory(file_.get(), directories_.at(index)) == 1);
            page_ = read_page(file_);
            check_form(page_, index);
        }
        current_ = index;
    }

    uint64_t decode(uint64_t offset, std::vector<std::byte>& band) override {
        turn_to(offset / first_.bytes());
        const uint64_t line = offset % page_.bytes() / page_.row_bytes();
        const auto plane = static_cast<uint16_t>(line / page_.rows);
        const auto row = static_cast<uint32_t>(line % page_.rows);
        const bool by_row = !page_.tiled && page_.block_rows * page_.block_row_bytes() > slab_bytes;
        const uint32_t top = by_row ? row : row - (row % page_.block_rows);
        const uint32_t rows = by_row ? 1 : std::min(page_.block_rows, page_.rows - top);
        const uint64_t pixel_bytes = page_.row_bytes() / page_.columns;

        band.resize(static_cast<size_t>(rows * page_.row_bytes()));
        block_.resize(static_cast<size_t>((page_.tiled ? page_.block_rows : rows) * page_.block_row_bytes()));
        for (uint64_t left = 0; left < page_.columns; left += page_.block_columns) {
            if (by_row) {
                read_row(plane, row);
            } else {
                read_block(plane, top, static_cast<uint32_t>(left));
            }
            const uint64_t count =
                std::min<uint64_t>(page_.block_columns, page_.columns - left) * page_.samples;
            for (uint64_t i = 0; i < rows; ++i) {
                unpack(page_, &block_[i * page_.block_row_bytes()], count,
                       &band[(i * page_.row_bytes()) + (left * pixel_bytes)]);
            }
        }
        return (current_ * page_.bytes()) + ((line - (row - top)) * page_.row_bytes());
    }

    void read_block(uint16_t plane, uint32_t top, uint32_t left) {
        TIFF* tiff = file_.get();
        const auto size = static_cast<tmsize_t>(block_.size());
        const tmsize_t got =
            page_.tiled
                ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane), block_.data(), size)
                : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), block_.data(), size);
        file_.check(got == size);
    }

    // Codecs cannot seek, so a row comes only after those above it in its strip.
    void read_row(uint16_t plane, uint32_t row) {
        const uint64_t line = (uint64_t{plane} * page_.rows) + row;
        const bool follows = std::exchange(next_line_, none) == line;
        for (uint32_t next = follows ? row : row - (row % page_.block_rows); next <= row; ++next)
            file_.check(TIFFReadScanline(file_.get(), block_.data(), next, plane) == 1);
        next_line_ = line + 1;
    }

    static constexpr uint64_t none = UINT64_MAX;

    TiffFile file_;
    std::vector<uint64_t> directories_;
    uint64_t least_file_bytes_ = 0;
    TiffPage first_;
    TiffPage page_;
    uint64_t current_ = none;
    uint64_t next_line_ = none;  ///< Counts rows through the planes of the current page.
    std::vector<std::byte> block_;
};

// In floating point, since a description may claim any size. It is exact for every size that a file has.
double claimed_bytes(const Stack& stack, Scalar scalar) {
    double bytes = size_of(scalar);
    for (const uint64_t axis : stack.shape) bytes *= static_cast<double>(axis);
    return bytes;
}

// A classic TIFF cannot point past 4 GiB, so ImageJ describes only the first page of a larger stack.
NpyHeader contiguous_layout(const TiffFile& file, const TiffPage& page, const Stack& stack) {
    const uint64_t offset = TIFFGetStrileOffset(file.get(), 0);
    if (page.tiled || page.compression != "none" || page.bits != size_of(page.scalar) * 8 ||
        claimed_bytes(stack, page.scalar) > static_cast<double>(file.size() - offset)) {
        file.refuse(fmt::format("it is truncated: it claims a stack of {}, more than it holds",
                                format_shape(stack.shape)));
    }
    return plain_layout(stack.shape, page.scalar, TIFFIsBigEndian(file.get()) != 0, offset);
}

}  // namespace

Stored open_tiff(const std::filesystem::path& path) {
    auto cells = std::make_unique<TiffCells>(path);
    const TiffFile& file = cells->file();
    const TiffPage& page = cells->first();
    Stored stored{.format = TIFFIsBigTIFF(file.get()) != 0 ? "BigTIFF" : "TIFF",
                  .compression = std::string(page.compression),
                  .metadata = {{page.rows, page.columns}, page.planes > 1, read_geo_tags(file)}};

    Shape shape = page.shape();
    if (cells->pages() > 1) shape.insert(shape.begin(), cells->pages());
    // Programs copy descriptions from other files, so one that does not match the pages is ignored.
    if (const auto stack = read_stack(file, page.shape())) {
        const double claimed = claimed_bytes(*stack, page.scalar);
        const auto held = static_cast<double>(cells->size());
        if (claimed == held) shape = stack->shape;
        if (claimed > held && stack->may_omit_pages && cells->pages() == 1) {
            stored.layout = contiguous_layout(file, page, *stack);
            stored.bytes = std::make_unique<InputFile>(path);
            return stored;
        }
    }
    stored.layout = plain_layout(shape, page.scalar);
    stored.bytes = std::move(cells);
    return stored;
}

}  // namespace widegrid::io
