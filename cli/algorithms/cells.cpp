#include "cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "layout/cast.hpp"
#include "report.hpp"

namespace widegrid::cli {
namespace {

// The numbers of a cell count as one more axis.
Shape numbers_shape(const Array& array) {
    Shape shape = array.shape();
    if (array.type().kind() != Type::Kind::scalar) shape.push_back(array.type().leaves().size());
    return shape;
}

Json nested(std::span<const uint64_t> shape, const std::string*& next) {
    if (shape.empty()) {
        const std::string& text = *next++;
        if (text == "-0") return -0.0;
        Json number = Json::parse(text, nullptr, false);
        return number.is_discarded() ? Json(text) : number;
    }
    Json list = Json::array();
    for (uint64_t i = 0; i < shape.front(); ++i) list.push_back(nested(shape.subspan(1), next));
    return list;
}

}  // namespace

std::vector<std::string> cell_texts(const Array& array) {
    const Type& type = array.type();
    std::vector<std::byte> bytes(array.size() * type.size());
    array.read_bytes(array.box(), bytes);
    std::vector<std::string> texts;
    for (size_t cell = 0; cell < bytes.size(); cell += type.size()) {
        for (const Leaf& leaf : type.leaves()) {
            const std::string text = format_scalar(leaf.scalar, &bytes[cell + leaf.offset]);
            texts.push_back(text == "-nan" ? "nan" : text);  // Its sign depends on the device.
        }
    }
    return texts;
}

void print_cells(const Array& array) {
    const std::vector<std::string> texts = cell_texts(array);
    const Shape shape = numbers_shape(array);
    const uint64_t row = shape.size() < 2 ? 1 : shape.back();
    const uint64_t plane = shape.size() < 3 ? texts.size() : row * shape[shape.size() - 2];
    size_t width = 0;
    if (row > 1) {
        for (const std::string& text : texts) width = std::max(width, text.size());
    }
    for (size_t i = 0; i < texts.size(); ++i) {
        if (i > 0 && i % plane == 0) fmt::print("\n");
        fmt::print("{:>{}}{}", texts[i], width, (i + 1) % row == 0 ? '\n' : ' ');
    }
}

Json cells_json(const Array& array) {
    if (array.size() == 0) return Json::array();
    const std::vector<std::string> texts = cell_texts(array);
    const std::string* next = texts.data();
    return nested(numbers_shape(array), next);
}

}  // namespace widegrid::cli
