#include "picture_mask.hpp"

#include <fmt/format.h>

#include "widegrid/kernel.hpp"

namespace widegrid::cli {
namespace {

// 0 for a file that is not a colour picture. A TIFF's last axis may also be the columns of a thin stack.
uint32_t channels_of(const std::string& file) {
    const Shape shape = inspect(file).shape;
    if (shape.size() != 3 || shape[2] < 2 || shape[2] > 4) return 0;
    const bool picture =
        describe(file).format == "PNG" || read_metadata(file).image == Shape{shape[0], shape[1]};
    return picture ? static_cast<uint32_t>(shape[2]) : 0;
}

// Returns whether any pixel is zero.
bool mark(const Array& mask, const Array& picture, std::string_view is_set) {
    const Kernel kernel(mask.device(), fmt::format(R"(
        @kernel fn mark(pixel: in<{}>, mask: out<bool>, zeros: accum<u32>) {{
            let is_set = {};
            mask = is_set;
            if !is_set {{ zeros.max(1u); }}
        }})",
                                                   to_string(picture.type()), is_set));
    const Array zeros(mask.device(), {1}, Scalar::u32);
    kernel({{"pixel", picture}, {"mask", mask}, {"zeros", zeros}});
    return zeros.read<uint32_t>().front() != 0;
}

}  // namespace

bool is_colour_picture(const std::string& file) {
    return channels_of(file) > 0;
}

Shape mask_shape(const std::string& file) {
    Shape shape = inspect(file).shape;
    if (is_colour_picture(file)) shape.pop_back();
    return shape;
}

Array load_mask(Invocation& call, std::string_view key, const Shape& wanted) {
    return inspect(call.text(key)).shape == wanted ? call.load(key) : load_mask(call, key);
}

Array load_mask(Invocation& call, std::string_view key) {
    const std::string file = call.text(key);
    if (const Type type = inspect(file).type; type.kind() != Type::Kind::scalar)
        throw InputError(fmt::format("a mask has single numbers, but {} holds {}", file, to_string(type)));
    const uint32_t channels = channels_of(file);
    if (channels == 0) return call.load(key);
    const Scalar scalar = inspect(file).type.scalar();
    const Array picture = call.load(key, Type::vector(scalar == Scalar::u8 ? scalar : Scalar::f32, channels));
    Array mask(picture.device(), picture.shape(), Scalar::boolean);
    const bool by_alpha =
        channels % 2 == 0 && mark(mask, picture, channels == 2 ? "pixel.y != 0" : "pixel.w != 0");
    if (!by_alpha) mark(mask, picture, channels == 2 ? "pixel.x != 0" : "any(pixel.xyz != vec3(0))");
    call.note(fmt::format("{} has {} channels: its {} pixels count as zero", file, channels,
                          by_alpha ? "transparent" : "black"));
    return mask;
}

}  // namespace widegrid::cli
