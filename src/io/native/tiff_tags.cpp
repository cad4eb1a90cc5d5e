#include "io/native/tiff_tags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <nlohmann/json.hpp>

namespace widegrid::io {
namespace {

struct GeoTag {
    uint16_t number;
    TIFFDataType type;
    const char* name;
};

constexpr auto geo_tags = std::to_array<GeoTag>({
    {33550, TIFF_DOUBLE, "ModelPixelScale"},
    {33922, TIFF_DOUBLE, "ModelTiepoint"},
    {34264, TIFF_DOUBLE, "ModelTransformation"},
    {34735, TIFF_SHORT, "GeoKeyDirectory"},
    {34736, TIFF_DOUBLE, "GeoDoubleParams"},
    {34737, TIFF_ASCII, "GeoAsciiParams"},
    {42113, TIFF_ASCII, "GDALNoDataValue"},
});

// How a tag's values are passed depends on who defined it: libtiff, another library in the process, or
// nobody.
std::span<const std::byte> values_of(const TiffFile& file, const GeoTag& tag) {
    const TIFFField* field = TIFFFindField(file.get(), tag.number, TIFF_ANY);
    if (field == nullptr || TIFFFieldDataType(field) != tag.type) return {};
    const std::byte* values = nullptr;
    uint32_t count = 0;
    if (TIFFFieldPassCount(field) == 0) {
        const char* text = tag.type == TIFF_ASCII ? file.tag<const char*>(tag.number, nullptr) : nullptr;
        if (text != nullptr) return std::as_bytes(std::span(text, std::strlen(text) + 1));
    } else if (TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
        TIFFGetField(file.get(), tag.number, &count, &values);
    } else {
        uint16_t short_count = 0;
        TIFFGetField(file.get(), tag.number, &short_count, &values);
        count = short_count;
    }
    if (values == nullptr) return {};
    return {values, size_t{count} * TIFFDataWidth(tag.type)};
}

void write_values(TiffFile& file, const GeoTag& tag, std::vector<std::byte> values) {
    if (TIFFFindField(file.get(), tag.number, TIFF_ANY) == nullptr) {
        const TIFFFieldInfo field{tag.number,
                                  TIFF_VARIABLE2,
                                  TIFF_VARIABLE2,
                                  tag.type,
                                  FIELD_CUSTOM,
                                  1,
                                  1,
                                  const_cast<char*>(tag.name)};
        file.check(TIFFMergeFieldInfo(file.get(), &field, 1) == 0);
    }
    if (tag.type == TIFF_ASCII && values.back() != std::byte{0}) values.emplace_back();
    if (TIFFFieldPassCount(TIFFFindField(file.get(), tag.number, TIFF_ANY)) != 0) {
        file.set(tag.number, static_cast<uint32_t>(values.size() / TIFFDataWidth(tag.type)), values.data());
    } else {
        file.set(tag.number, values.data());
    }
}

uint64_t imagej_count(std::string_view text, std::string_view key) {
    const size_t line = text.find(fmt::format("\n{}=", key));
    uint64_t count = 1;
    if (line != std::string_view::npos)
        std::from_chars(text.data() + line + key.size() + 2, text.data() + text.size(), count);
    return count;
}

Stack imagej_stack(std::string_view text, const Shape& page_shape) {
    const uint64_t images = imagej_count(text, "images");
    Shape shape{imagej_count(text, "frames"), imagej_count(text, "slices"), imagej_count(text, "channels")};
    if (shape[0] * shape[1] * shape[2] != images) shape = {images};
    std::erase(shape, 1);
    shape.insert(shape.end(), page_shape.begin(), page_shape.end());
    return {shape, true};
}

std::optional<Stack> tifffile_stack(std::string_view text) {
    const auto json = nlohmann::json::parse(text, nullptr, false);
    const auto shape = json.find("shape");
    if (shape == json.end() || !shape->is_array() || shape->size() > max_rank ||
        !std::all_of(shape->begin(), shape->end(),
                     [](const auto& axis) { return axis.is_number_unsigned(); })) {
        return std::nullopt;
    }
    return Stack{shape->get<Shape>(), json.contains("truncated")};
}

}  // namespace

std::optional<Stack> read_stack(const TiffFile& file, const Shape& page_shape) {
    const std::string_view text = file.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
    if (text.starts_with("ImageJ=")) return imagej_stack(text, page_shape);
    return text.starts_with('{') ? tifffile_stack(text) : std::nullopt;
}

void write_stack(TiffFile& file, const Shape& shape) {
    file.set(TIFFTAG_IMAGEDESCRIPTION, fmt::format(R"({{"shape": [{}]}})", fmt::join(shape, ", ")).c_str());
}

std::vector<Metadata::Tag> read_geo_tags(const TiffFile& file) {
    std::vector<Metadata::Tag> tags;
    for (const GeoTag& tag : geo_tags) {
        const auto values = values_of(file, tag);
        if (!values.empty()) tags.push_back({tag.number, {values.begin(), values.end()}});
    }
    return tags;
}

void write_geo_tags(TiffFile& file, const std::vector<Metadata::Tag>& tags) {
    for (const auto& [number, values] : tags) {
        const auto known = std::ranges::find(geo_tags, number, &GeoTag::number);
        if (known == geo_tags.end()) file.refuse(fmt::format("{} is not a GeoTIFF tag", number));
        if (!values.empty()) write_values(file, *known, values);
    }
}

}  // namespace widegrid::io
