#include <algorithm>
#include <array>

#include "commands.hpp"
#include "transfer.hpp"

namespace widegrid::web {
namespace {

Transfer transfer_of(const Js& call, const Array& array, const Box& box) {
    return {array, box, call["scalar"].as<Scalar>(), call["progress"].as<Progress>()};
}

Transfer transfer_of(const Js& call) {
    const Array& array = array_of(call["array"]);
    Box box = array.box();
    Options options(call["options"]);
    options["start"].into(box.start);
    for (size_t axis = 0; axis < std::min(box.start.size(), box.shape.size()); ++axis)
        box.shape[axis] -= std::min(box.start[axis], box.shape[axis]);
    options["shape"].into(box.shape);
    options.done();
    return transfer_of(call, array, box);
}

val zeros(const Js& call) {
    Options options(call["options"]);
    const auto storage = options["storage"].as<Storage>();
    options.done();
    return hand_over(
        Array(device_of(call["device"]), call["shape"].as<Shape>(), call["type"].as<Type>(), storage));
}

val from_data(const Js& call) {
    Options options(call["options"]);
    const auto type = options["type"].as<Type>();
    Shape shape{call["numbers"]["length"].as<uint64_t>() / cell_length(type)};
    options["shape"].into(shape);
    const auto storage = options["storage"].as<Storage>();
    options.done();
    const Array array(device_of(call["device"]), shape, type, storage);
    transfer_of(call, array, array.box()).upload(call["numbers"].raw());
    return hand_over(array);
}

val write(const Js& call) {
    transfer_of(call).upload(call["numbers"].raw());
    return {};
}

val read(const Js& call) {
    Transfer transfer = transfer_of(call);
    val numbers = call["allocator"].raw()(static_cast<double>(transfer.length()));
    if (numbers.isUndefined())
        throw OutOfMemory("out of memory: the cells do not fit one typed array; read them in boxes");
    transfer.download(numbers);
    return numbers;
}

val clone(const Js& call) {
    return hand_over(array_of(call["array"]).clone());
}

val plan_of(const Js& call) {
    return to_js(array_of(call["array"]).plan());
}

val move_to(const Js& call) {
    array_of(call["array"]).move_to(call["storage"].as<Storage>());
    return {};
}

constexpr auto commands = std::to_array<Command>({
    {"zeros", zeros},
    {"array", from_data},
    {"write", write},
    {"read", read},
    {"clone", clone},
    {"plan", plan_of},
    {"moveTo", move_to},
});

}  // namespace

Commands array_commands() {
    return commands;
}

}  // namespace widegrid::web
