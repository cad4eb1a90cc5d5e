#include "widegrid/elementwise.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "elementwise_angle.wgsl.hpp"
#include "elementwise_cast.wgsl.hpp"
#include "elementwise_exp.wgsl.hpp"
#include "elementwise_f32.wgsl.hpp"
#include "elementwise_f64.wgsl.hpp"
#include "elementwise_float.wgsl.hpp"
#include "elementwise_integer.wgsl.hpp"
#include "ops/elementwise/numbers.hpp"
#include "ops/elementwise/typing.hpp"
#include "ops/operation.hpp"
#include "widegrid/error.hpp"
#include "widegrid/rearrange.hpp"
#include "widegrid/reduce.hpp"

namespace widegrid {
namespace ops {
namespace {

constexpr size_t most_table_axes = 4;

Shape broadcast_shape(const std::vector<Array>& arrays) {
    Shape shape;
    for (const Array& array : arrays) {
        const Shape& own = array.shape();
        const Shape before = shape;
        if (own.size() > shape.size()) shape.insert(shape.begin(), own.size() - shape.size(), 1);
        for (size_t back = 1; back <= own.size(); ++back) {
            uint64_t& side = shape[shape.size() - back];
            const uint64_t given = own[own.size() - back];
            if (side == 1) side = given;
            if (given == side || given == 1) continue;
            throw InputError(fmt::format("the shapes {} and {} cannot be broadcast together",
                                         format_shape(before), format_shape(own)));
        }
    }
    return shape;
}

// Where a cell of the result finds its operand in a table, if a kernel can say so.
std::optional<std::string> coordinates(const Shape& table, const Shape& result) {
    const bool has_index = result.size() <= most_table_axes && std::ranges::all_of(result, [](uint64_t side) {
                               return side <= std::numeric_limits<uint32_t>::max();
                           });
    if (table.size() > most_table_axes || (!has_index && cell_count(table) > 1)) return std::nullopt;
    std::vector<std::string> parts(std::max<size_t>(table.size(), 1), "0");
    for (size_t axis = 0; axis < table.size(); ++axis) {
        if (table[axis] > 1) parts[axis] = fmt::format("index()[{}]", axis + result.size() - table.size());
    }
    return fmt::format("[{}]", fmt::join(parts, ", "));
}

std::string library_for(Scalar type) {
    if (kind_of(type) == NumberKind::real) {
        return fmt::format("{}\n{}\n{}\n{}",
                           type == Scalar::f64 ? wgsl::elementwise_f64 : wgsl::elementwise_f32,
                           wgsl::elementwise_float, wgsl::elementwise_exp, wgsl::elementwise_angle);
    }
    if (type == Scalar::boolean) return {};
    return fmt::format("alias T = {};\nconst WIDTH = {};\nconst SIGNED = {};\n\n{}", to_string(seen_as(type)),
                       8 * size_of(type), kind_of(type) == NumberKind::integer, wgsl::elementwise_integer);
}

// The statements that end the kernel, once each operand is in its variable: given_a and so on.
std::string computation(const CallTypes& types, Scalar stored, const Features& features) {
    std::string text;
    if (types.result == Scalar::boolean && size_of(types.operands[0]) == 8 &&
        types.operands[0] != types.operands.back()) {
        // A negative i64 is less than every u64, as 0 is less than 1.
        const bool first = types.operands[0] == Scalar::i64;
        text = fmt::format(
            "    let a = select(bitcast<u64>(given_a), {0}lu, given_{2} < 0);\n"
            "    let b = select(bitcast<u64>(given_b), {1}lu, given_{2} < 0);\n",
            first ? 0 : 1, first ? 1 : 0, first ? 'a' : 'b');
    } else {
        for (size_t i = 0; i < types.operands.size(); ++i)
            text += fmt::format("    let {0} = given_{0};\n", "abc"[i]);
    }
    std::string value = wrapped("value", types.result);
    // Only a store would round it otherwise.
    if (types.result == Scalar::f16 && stored != Scalar::f16) value = "f16_of_parts(parts_of_f32(value))";
    return fmt::format("{}    let value = {};\n    result = {};\n", text, types.expression,
                       converted(value, types.result, stored, features));
}

// NumPy refuses them, since the result is no integer.
void refuse_negative_powers(const Operand& exponent) {
    const auto* array = std::get_if<Array>(&exponent.value);
    if (array != nullptr && (kind_of(array->type().scalar()) != NumberKind::integer || array->size() == 0))
        return;
    const Value least = array != nullptr
                            ? Value(cast(reduce(*array, Reduction::min), Scalar::i64).read<int64_t>()[0])
                            : std::get<Value>(exponent.value);
    if (const auto* number = std::get_if<int64_t>(&least.data()); number != nullptr && *number < 0)
        throw InputError("power: integers cannot have negative integer powers; make one operand a float");
}

void check_target(const Function& function, const Array& target, const Shape& shape, Scalar result) {
    if (target.shape() != shape) {
        throw InputError(fmt::format("{}: the result has the shape {}, but its target has {}", function.name,
                                     format_shape(shape), format_shape(target.shape())));
    }
    if (kind_of(scalar_of(target, function.name)) < kind_of(result)) {
        throw InputError(fmt::format("{}: the result is {}, which a target of {} does not take",
                                     function.name, to_string(result), to_string(target.type())));
    }
}

Array apply(const Function& function, const std::vector<Operand>& operands,
            const std::optional<Array>& target, const Progress& progress) {
    if (operands.size() != function.operands) {
        throw InputError(fmt::format("{} takes {} operand{}, not {}", function.name, function.operands,
                                     function.operands == 1 ? "" : "s", operands.size()));
    }
    std::vector<Array> arrays;
    for (const Operand& operand : operands) {
        if (const auto* array = std::get_if<Array>(&operand.value)) arrays.push_back(*array);
    }
    if (target) arrays.push_back(*target);
    if (arrays.empty()) throw InputError(fmt::format("{} needs an array among its operands", function.name));
    const Features& features = arrays.front().device().features();
    const CallTypes types = types_of(function, operands, features);
    const Shape shape = broadcast_shape(arrays);
    if (target) check_target(function, *target, shape, types.result);
    if (function.name == "power" && kind_of(types.result) == NumberKind::integer && cell_count(shape) > 0)
        refuse_negative_powers(operands[1]);

    Operation operation("an elementwise function", std::move(arrays));
    Arguments arguments;
    std::string parameters;
    std::string body;
    for (size_t i = 0; i < operands.size(); ++i) {
        const std::string name = fmt::format("x{}", i + 1);
        const Scalar type = types.operands[i];
        std::string read = name;
        if (const auto* array = std::get_if<Array>(&operands[i].value)) {
            const Scalar own = array->type().scalar();
            const bool fits = array->shape() == shape;
            const std::optional<std::string> place = fits ? std::nullopt : coordinates(array->shape(), shape);
            arguments.emplace_back(name, fits || place ? *array : broadcast(*array, shape));
            parameters += place ? fmt::format("@boundary(nearest) {}: table<{}>, ", name, to_string(own))
                                : fmt::format("{}: in<{}>, ", name, to_string(own));
            read = converted(name + place.value_or(""), own, type, features);
        } else {
            arguments.emplace_back(name, number_of(function, operands, i, type));
            parameters += fmt::format("{}: {}, ", name, to_string(type));
        }
        body += fmt::format("    let given_{} = {};\n", "abc"[i], read);
    }
    const Array result = target ? *target : operation.allocate(shape, types.result);
    if (result.size() == 0) return result;
    arguments.emplace_back("result", result);
    const Scalar stored = result.type().scalar();
    const std::string source =
        fmt::format("@kernel\nfn each_{}({}result: out<{}>) {{\n{}{}}}\n\n{}\n{}", function.name, parameters,
                    to_string(stored), body, computation(types, stored, features), wgsl::elementwise_cast,
                    library_for(types.operands.back()));
    (*operation.context().kernel(source, std::string(function.name)))(
        arguments, {.tuning = Tuning::never, .progress = progress});
    return result;
}

}  // namespace
}  // namespace ops

Array elementwise(std::string_view function, const std::vector<Operand>& operands, const Progress& progress) {
    return ops::apply(ops::find_function(function), operands, std::nullopt, progress);
}

void elementwise_into(const Array& target, std::string_view function, const std::vector<Operand>& operands,
                      const Progress& progress) {
    ops::apply(ops::find_function(function), operands, target, progress);
}

}  // namespace widegrid
