#include "io/png.hpp"

#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <exception>
#include <new>
#include <optional>
#include <utility>

#include "io/output_file.hpp"
#include "io/rows.hpp"

namespace widegrid::io {
namespace {

namespace fs = std::filesystem;

// The passes of an interlaced image each cover all of it, so every band costs a trip through the file.
constexpr uint64_t interlaced_band_bytes = uint64_t{256} << 20;

png_bytep as_png(std::byte* bytes) {
    return reinterpret_cast<png_bytep>(bytes);
}

// libpng's state, and the only code that meets its longjmp.
class Codec {
public:
    using Transfer = std::function<void(std::span<std::byte>)>;
    enum class Mode { read, write };

    Codec(Mode mode, fs::path path, Transfer transfer)
        : mode_(mode), path_(std::move(path)), transfer_(std::move(transfer)) {
        const auto create = mode == Mode::read ? png_create_read_struct : png_create_write_struct;
        png_ = create(PNG_LIBPNG_VER_STRING, this, on_error, on_warning);
        info_ = png_create_info_struct(png_);
        if (info_ == nullptr) {
            destroy();
            throw std::bad_alloc();
        }
        png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        if (mode == Mode::read) {
            png_set_read_fn(png_, this, on_transfer);
        } else {
            png_set_write_fn(png_, this, on_transfer, [](png_structp) {});
        }
    }
    Codec(const Codec&) = delete;
    Codec& operator=(const Codec&) = delete;
    ~Codec() { destroy(); }

    /// An error jumps out of `calls`, which must therefore hold nothing that has a destructor.
    template <class Calls>
    void run(const Calls& calls) {
        if (setjmp(png_jmpbuf(png_)) != 0) fail();
        calls(png_, info_);
    }

private:
    [[noreturn]] void fail() const {
        if (thrown_) std::rethrow_exception(thrown_);
        if (mode_ == Mode::write) throw BadOutput(path_, message_.data());
        throw BadFile(path_, fmt::format("it is damaged or not a PNG file ({})", message_.data()));
    }

    static void on_error(png_structp png, png_const_charp message) {
        auto& kept = static_cast<Codec*>(png_get_error_ptr(png))->message_;
        std::snprintf(kept.data(), kept.size(), "%s", message);
        png_longjmp(png, 1);
    }

    // libpng only warns when the pixels, once all are read, do not match their checksum.
    static void on_warning(png_structp png, png_const_charp message) {
        const std::string_view text = message;
        if (text.starts_with("IDAT") && text.contains("check")) on_error(png, message);
    }

    static void on_transfer(png_structp png, png_bytep data, size_t size) {
        auto& self = *static_cast<Codec*>(png_get_io_ptr(png));
        try {
            self.transfer_(std::as_writable_bytes(std::span(data, size)));
            return;
        } catch (...) {
            self.thrown_ = std::current_exception();
        }
        png_longjmp(png, 1);
    }

    void destroy() {
        if (mode_ == Mode::read) {
            png_destroy_read_struct(&png_, &info_, nullptr);
        } else {
            png_destroy_write_struct(&png_, &info_);
        }
    }

    Mode mode_;
    fs::path path_;
    Transfer transfer_;
    png_structp png_ = nullptr;
    png_infop info_ = nullptr;
    std::array<char, 256> message_{};
    std::exception_ptr thrown_;
};

struct Picture {
    uint32_t rows = 0;
    uint32_t columns = 0;
    uint32_t channels = 1;
    Scalar scalar = Scalar::u8;

    [[nodiscard]] uint64_t row_bytes() const { return uint64_t{columns} * channels * size_of(scalar); }
    bool operator==(const Picture&) const = default;
};

// Asks for a byte or two a sample, and for colours in place of a palette's indices.
Picture choose_transforms(png_structp png, png_infop info) {
    Picture picture{png_get_image_height(png, info), png_get_image_width(png, info),
                    png_get_channels(png, info)};
    const int depth = png_get_bit_depth(png, info);
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) {
        png_set_palette_to_rgb(png);
        picture.channels = png_get_valid(png, info, PNG_INFO_tRNS) != 0 ? 4 : 3;
    } else if (depth == 1) {
        png_set_packing(png);
        picture.scalar = Scalar::boolean;
    } else if (depth < 8) {
        png_set_expand_gray_1_2_4_to_8(png);
    } else if (depth == 16) {
        png_set_swap(png);
        picture.scalar = Scalar::u16;
    }
    return picture;
}

class PngCells final : public DecodedRows {
public:
    explicit PngCells(const fs::path& path) : path_(path), file_(path), picture_(start()) {}

    [[nodiscard]] const Picture& picture() const { return picture_; }
    [[nodiscard]] uint64_t size() const override { return picture_.rows * picture_.row_bytes(); }

private:
    Picture start() {
        position_ = 0;
        codec_.emplace(Codec::Mode::read, path_, [this](std::span<std::byte> to) {
            if (to.size() > file_.size() - position_) throw BadFile(path_, "it is truncated");
            file_.read(position_, to);
            position_ += to.size();
        });
        Picture picture;
        uint64_t stored_row_bytes = 0;
        codec_->run([&](png_structp png, png_infop info) {
            // Skips every chunk that does not affect the values.
            png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
            png_read_info(png, info);
            stored_row_bytes = png_get_rowbytes(png, info);
            picture = choose_transforms(png, info);
            passes_ = png_set_interlace_handling(png);
        });
        if (stored_row_bytes > (file_.size() - position_) * best_deflate_ratio / picture.rows) {
            throw BadFile(path_, fmt::format("it is truncated or damaged: it claims {}x{} pixels, more than "
                                             "its {} bytes can hold",
                                             picture.rows, picture.columns, file_.size()));
        }
        return picture;
    }

    void rewind() {
        uint64_t row_bytes = 0;
        const Picture again = start();
        codec_->run([&](png_structp png, png_infop info) {
            png_read_update_info(png, info);
            row_bytes = png_get_rowbytes(png, info);
        });
        if (again != picture_ || row_bytes != picture_.row_bytes())
            throw IoError(fmt::format("{} changed while it was read", path_.string()));
    }

    uint64_t decode(uint64_t offset, std::vector<std::byte>& band) override {
        const uint64_t row_bytes = picture_.row_bytes();
        const uint64_t band_rows =
            passes_ == 1 ? 1 : std::max<uint64_t>(interlaced_band_bytes / row_bytes, 1);
        const uint64_t first = offset / row_bytes / band_rows * band_rows;
        const uint64_t end = std::min<uint64_t>(first + band_rows, picture_.rows);
        uint64_t from = std::exchange(next_row_, picture_.rows);
        if (from > first) {
            rewind();
            from = 0;
        }
        const uint64_t until = passes_ == 1 ? end : picture_.rows;
        band.resize(static_cast<size_t>((end - first) * row_bytes));
        codec_->run([&](png_structp png, png_infop) {
            for (int pass = 0; pass < passes_; ++pass) {
                for (uint64_t row = from; row < until; ++row) {
                    const bool kept = row >= first && row < end;
                    png_read_row(png, kept ? as_png(&band[(row - first) * row_bytes]) : nullptr, nullptr);
                }
            }
            if (until == picture_.rows) png_read_end(png, nullptr);
        });
        next_row_ = until;
        return first * row_bytes;
    }

    fs::path path_;
    InputFile file_;
    uint64_t position_ = 0;
    std::optional<Codec> codec_;
    int passes_ = 1;
    Picture picture_;
    uint64_t next_row_ = picture_.rows;  ///< Past the last row, the codec must start again.
};

class PngSink final : public RowSink {
public:
    PngSink(const fs::path& path, const Picture& picture)
        : RowSink(picture.row_bytes()),
          file_(path),
          codec_(Codec::Mode::write, path, [this](std::span<std::byte> bytes) { file_.append(bytes); }),
          stretch_(picture.scalar == Scalar::boolean && picture.channels > 1) {
        constexpr std::array colour_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                          PNG_COLOR_TYPE_RGB_ALPHA};
        const int colour_type = colour_types.at(picture.channels - 1);
        const int depth = picture.scalar == Scalar::boolean && !stretch_ ? 1 : 8 * size_of(picture.scalar);
        codec_.run([&](png_structp png, png_infop info) {
            png_set_IHDR(png, info, picture.columns, picture.rows, depth, colour_type, PNG_INTERLACE_NONE,
                         PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
            png_write_info(png, info);
            png_set_packing(png);
            png_set_swap(png);
        });
    }

    void finish() override {
        codec_.run([](png_structp png, png_infop) { png_write_end(png, nullptr); });
        file_.commit();
    }

private:
    void write_row(std::span<std::byte> row) override {
        if (stretch_) std::ranges::replace(row, std::byte{1}, std::byte{255});
        codec_.run([&](png_structp png, png_infop) { png_write_row(png, as_png(row.data())); });
    }

    OutputFile file_;
    Codec codec_;
    bool stretch_;  ///< Only grey has a depth of one bit, so other truth values become 0 and 255.
};

}  // namespace

Stored open_png(const fs::path& path) {
    auto cells = std::make_unique<PngCells>(path);
    const Picture picture = cells->picture();
    Shape shape{picture.rows, picture.columns};
    if (picture.channels > 1) shape.push_back(picture.channels);
    return {std::move(cells), plain_layout(shape, picture.scalar), "PNG", "deflate"};
}

std::unique_ptr<Sink> write_png(const fs::path& path, const FileInfo& array) {
    const auto [shape, type] = png_form(path, array, ".tif or .npy");
    const uint64_t channels = shape.size() == 3 ? shape[2] : 1;
    return std::make_unique<PngSink>(path,
                                     Picture{static_cast<uint32_t>(shape[0]), static_cast<uint32_t>(shape[1]),
                                             static_cast<uint32_t>(channels), type.scalar()});
}

}  // namespace widegrid::io
