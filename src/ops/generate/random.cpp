#include <array>

#include "generate_fixed.wgsl.hpp"
#include "generate_normal.wgsl.hpp"
#include "generate_random.wgsl.hpp"
#include "layout/rounding.hpp"
#include "ops/block.hpp"
#include "ops/generate/scaling.hpp"
#include "ops/shader.hpp"
#include "runtime/team/split.hpp"
#include "widegrid/generate.hpp"

namespace widegrid {
namespace {

ops::Shader shader_for(const runtime::Context& context, Scalar type, bool normal) {
    const bool wide = size_of(type) == 8;
    const int64_t draws = wide ? 2 : 4;
    ops::Shader shader("random", wgsl::generate_random);
    shader.include(wgsl::generate_fixed)
        .scalar("CELL", type)
        .constant("INT64", context.device.features().int64 ? 1 : 0)
        .constant("LANES", ops::lanes_within(context.limits()))
        .constant("WIDE", wide ? 1 : 0)
        .constant("DRAWS", draws)
        .constant("COUNTERS", 16 / size_of(type) / draws)
        .constant("MANTISSA", ops::mantissa_bits(type))
        .constant("NORMAL", normal ? 1 : 0);
    if (normal) {
        shader.include(wgsl::generate_normal)
            .constant("PAIRS", draws / 2)
            .constant("LOG_TERMS", wide ? 9 : 4)
            .constant("ROOT_STEPS", wide ? 5 : 3)
            .constant("TURN_TERMS", wide ? 9 : 5);
    }
    return shader;
}

// The cells of the seed's sequence from `first` on.
Array draw(const Device& device, const Shape& shape, int64_t first, Scalar type,
           const Distribution& distribution, uint64_t seed, const Progress& progress) {
    const ops::Scaling scaling = ops::scaling_of(distribution, type);
    ops::Operation operation("random", {Array(device, {0}, type)}, progress);
    const Array result = operation.allocate(shape, type);
    runtime::Context& context = operation.context();
    const bool normal = std::holds_alternative<Normal>(distribution);
    ops::Shader shader = shader_for(context, type, normal);
    const int64_t lanes = ops::lanes_within(context.limits());
    const int64_t size = size_of(type);
    const double work_per_cell = (normal ? 500.0 : 150.0) * (size == 8 ? 3 : 1);
    operation.expect(static_cast<double>(result.size()));
    for (const ops::Run& run : runs_of(operation, std::array{result})) {
        const int64_t packs = ceil_div(run.count * size, 16);
        const int64_t skipped = (first + run.first) * size % 16;
        const int64_t shifted = skipped != 0 ? 1 : 0;
        std::vector<int64_t> words{packs};
        for (const uint64_t wide : {static_cast<uint64_t>((first + run.first) * size / 16), seed,
                                    scaling.offset, scaling.scale, scaling.rejected})
            words.insert(words.end(), {static_cast<int64_t>(wide), static_cast<int64_t>(wide >> 32)});
        words.insert(words.end(), {scaling.most_lead, skipped});
        const ops::Block block = open(result, run);
        shader.constant("SHIFTED", shifted)
            .workgroup_bytes(shifted * 16 * lanes)
            .run(context, ceil_div(packs, lanes - shifted), words, {block.window},
                 work_per_cell * static_cast<double>(run.count));
        write(result, run, block);
        operation.advance(static_cast<double>(run.count));
    }
    return operation.finish(result);
}

}  // namespace

Array random(const Device& device, const Shape& shape, Scalar type, const Distribution& distribution,
             uint64_t seed, const Progress& progress) {
    const runtime::Team* team = runtime::team_of(device);
    if (team == nullptr) return draw(device, shape, 0, type, distribution, seed, progress);
    return runtime::make_split(device, shape, [&](const Box& own) {
        return draw(*team->local, own.shape, static_cast<int64_t>(runtime::cells_before(own)), type,
                    distribution, seed, progress);
    });
}

}  // namespace widegrid
