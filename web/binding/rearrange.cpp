// Moving cells about, making them, and functions of each.
#include <array>

#include "commands.hpp"
#include "job.hpp"
#include "widegrid/elementwise.hpp"
#include "widegrid/generate.hpp"
#include "widegrid/rearrange.hpp"

namespace widegrid::web {
namespace {

Slices::value_type slice_of(const Js& js) {
    if (js.raw().isNull()) return NewAxis{};
    if (js.raw() == val("...")) return Ellipsis{};
    if (js.raw().isNumber()) return js.as<int64_t>();
    if (!js.given() || js.raw().isString()) js.refuse("a position, {start, stop, step}, '...' or null");
    Slice slice;
    Options fields(js);
    fields["start"].into(slice.start);
    fields["stop"].into(slice.stop);
    fields["step"].into(slice.step);
    fields.done();
    return slice;
}

Slices slices_of(const Js& js) {
    if (js.raw().isString()) return parse_slices(js.as<std::string>());
    Slices slices;
    for (const Js& item : js.items()) slices.push_back(slice_of(item));
    return slices;
}

template <Array (*Rearrange)(const Array&, const Shape&, const Progress&)>
val to_shape(const Js& call) {
    return hand_over(Rearrange(array_of(call["array"]), call["shape"].as<Shape>(), Job(call).start()));
}

val regrouped(const Js& call) {
    return hand_over(regroup(array_of(call["array"]), call["type"].as<Type>(), Job(call).start()));
}

val transposed(const Js& call) {
    std::vector<int64_t> axes;
    Job job(call);
    job["axes"].into(axes);
    return hand_over(transpose(array_of(call["array"]), axes, job.start()));
}

val sliced(const Js& call) {
    return hand_over(slice(array_of(call["array"]), slices_of(call["slices"]), Job(call).start()));
}

val assign_to(const Js& call) {
    assign(array_of(call["target"]), slices_of(call["slices"]), array_of(call["source"]), Job(call).start());
    return {};
}

val taken(const Js& call) {
    Job job(call);
    const auto axis = job["axis"].as<std::optional<int64_t>>();
    return hand_over(take(array_of(call["array"]), array_of(call["indices"]), axis, job.start()));
}

val scatter_to(const Js& call) {
    scatter(array_of(call["target"]), array_of(call["indices"]), array_of(call["values"]), Job(call).start());
    return {};
}

val fill_with(const Js& call) {
    Job job(call);
    const Js slices = job["slices"];
    fill(array_of(call["target"]), call["value"].value(), slices.given() ? slices_of(slices) : Slices{},
         job.start());
    return {};
}

val filled(const Js& call) {
    Type type = Scalar::f32;
    Job job(call);
    job["type"].into(type);
    return hand_over(
        full(device_of(call["device"]), call["shape"].as<Shape>(), type, call["value"].value(), job.start()));
}

Distribution distribution_of(Job& job) {
    const Js name = job["distribution"];
    const size_t choice = name.given() ? name.choice(std::array{"uniform", "normal", "integers"}) : 0;
    if (choice == 0) {
        Uniform uniform;
        job["low"].into(uniform.low);
        job["high"].into(uniform.high);
        return uniform;
    }
    if (choice == 1) {
        Normal normal;
        job["mean"].into(normal.mean);
        job["deviation"].into(normal.deviation);
        return normal;
    }
    Integers integers;
    if (const Js low = job["low"]; low.given()) integers.low = low.value();
    if (const Js high = job["high"]; high.given()) integers.high = high.value();
    return integers;
}

uint64_t seed_of(const Js& js) {
    if (!js.given()) return 0;
    const Value seed = js.value();
    const auto* const past_i64 = std::get_if<uint64_t>(&seed.data());
    return past_i64 != nullptr ? *past_i64 : js.as<uint64_t>();
}

val drawn(const Js& call) {
    Scalar type = Scalar::f32;
    Job job(call);
    job["type"].into(type);
    const Distribution distribution = distribution_of(job);
    const uint64_t seed = seed_of(job["seed"]);
    return hand_over(
        random(device_of(call["device"]), call["shape"].as<Shape>(), type, distribution, seed, job.start()));
}

val converted(const Js& call) {
    return hand_over(cast(array_of(call["array"]), call["type"].as<Scalar>(), Job(call).start()));
}

Operand operand_of(const Js& js) {
    if (js.is_resource()) return array_of(js);
    if (!js["type"].given()) return {js.value(), std::nullopt};
    return {js["value"].value(), js["type"].as<Scalar>()};
}

val apply(const Js& call) {
    const auto function = call["function"].as<std::string>();
    std::vector<Operand> operands;
    for (const Js& item : call["operands"].items()) operands.push_back(operand_of(item));
    Job job(call);
    const Js out = job["out"];
    if (!out.given()) return hand_over(elementwise(function, operands, job.start()));
    elementwise_into(array_of(out), function, operands, job.start());
    return {};
}

constexpr auto commands = std::to_array<Command>({
    {"elementwise", apply},
    {"cast", converted},
    {"reshape", to_shape<reshape>},
    {"broadcast", to_shape<broadcast>},
    {"regroup", regrouped},
    {"transpose", transposed},
    {"slice", sliced},
    {"assign", assign_to},
    {"take", taken},
    {"scatter", scatter_to},
    {"fill", fill_with},
    {"full", filled},
    {"random", drawn},
});

}  // namespace

Commands rearrange_commands() {
    return commands;
}

}  // namespace widegrid::web
