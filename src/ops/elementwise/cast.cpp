#include <fmt/format.h>

#include "elementwise_cast.wgsl.hpp"
#include "ops/elementwise/numbers.hpp"
#include "ops/operation.hpp"
#include "runtime/team/split.hpp"
#include "widegrid/elementwise.hpp"

namespace widegrid {

Array cast(const Array& array, Scalar type, const Progress& progress) {
    const Scalar from = ops::scalar_of(array, "cast");
    if (from == type) return array.clone();
    if (runtime::team_of(array.device()) != nullptr) {
        return runtime::make_split(array.device(), array.shape(), [&](const Box&) {
            return cast(runtime::part_of(array).cells, type, progress);
        });
    }
    ops::Operation operation("cast", {array});
    const std::string source = fmt::format(
        "@kernel\nfn cast_cell(a: in<{}>, result: out<{}>) {{\n    result = {};\n}}\n\n{}", to_string(from),
        to_string(type), ops::converted("a", from, type, array.device().features()), wgsl::elementwise_cast);
    const Array result = operation.allocate(array.shape(), type);
    (*operation.context().kernel(source, "cast"))({{"a", array}, {"result", result}},
                                                  {.tuning = Tuning::never, .progress = progress});
    return result;
}

}  // namespace widegrid
