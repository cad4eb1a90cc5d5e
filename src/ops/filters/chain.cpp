#include "ops/filters/chain.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "filter_chunks.wgsl.hpp"
#include "filter_fold.wgsl.hpp"
#include "layout/cast.hpp"
#include "runtime/array_state.hpp"

namespace widegrid::ops::filters {
namespace {

// Longer lines are folded in chunks.
constexpr int64_t longest_plain_line = 48;
// Stages with larger windows gain nothing from being fused.
constexpr int64_t most_fused_cells = 17;
// Up to here, f32 tells a mean of whole numbers from the next whole number, with room for the slack.
constexpr double largest_exact_sum = 1 << 19;

// A kernel pages all its arrays alike, and would copy a new one that is cut in another way.
Array allocate_like(Operation& operation, const Array& model, Scalar type) {
    runtime::Context& context = operation.context();
    const Paging& paging = model.state().pages.paging();
    const Form form = context.new_form(model.shape(), type, Storage::automatic);
    const auto bytes = static_cast<uint64_t>(paging.pages() * paging.capacity()) * form.cell_bytes();
    if (bytes == 0 || !satisfies(paging, form.needs(), context.limits()) || context.memory.room() < 2 * bytes)
        return operation.allocate(model.shape(), type);
    try {
        return runtime::make_array(model.device(), model.shape(),
                                   runtime::Pages(context, paging, form, runtime::Pages::Contents::any));
    } catch (const OutOfMemory&) {
        return operation.allocate(model.shape(), type);
    }
}

// The odd length for which a cell reads least. Neighbouring cells share most reads within a chunk.
int64_t chunk_length(int64_t before, int64_t rest) {
    const auto cost = [&](int64_t chunk) {
        return chunk + (3 * ((before / chunk) + (rest / chunk))) + (before % chunk) + (rest % chunk);
    };
    int64_t best = 3;
    for (int64_t chunk = 5; chunk * chunk < 8 * (before + rest); chunk += 2) {
        if (cost(chunk) < cost(best)) best = chunk;
    }
    return best;
}

}  // namespace

RunReport run_stages(std::span<const Stage> stages, std::span<const std::optional<Array>> results,
                     const Array& to, RunOptions options) {
    const size_t rank = to.shape().size();
    std::string source;
    Arguments arguments;
    for (size_t number = 0; number < stages.size(); ++number) {
        const Stage& stage = stages[number];
        const std::string suffix = std::to_string(number);
        source += text_of(stage, number, rank);
        arguments.emplace_back("to" + suffix, to);
        const auto modes = std::span(stage.window.modes).last(rank);
        for (const Stage::Read& read : stage.reads) {
            arguments.emplace_back(read.name + suffix, results[read.result].value_or(to));
            options.boundaries[read.name + suffix] = Boundary({modes.begin(), modes.end()}, read.fill);
        }
        for (Argument argument : stage.arguments) {
            argument.name += suffix;
            // The cheapest mode, for tables that are never read outside.
            if (std::holds_alternative<Array>(argument.value))
                options.boundaries[argument.name] = Mode::nearest;
            arguments.push_back(std::move(argument));
        }
    }
    // A trial would make some later call wait for a shader, which takes far longer than the filter.
    options.tuning = Tuning::never;
    return (*to.device().context().kernel(source, "filter"))(arguments, options);
}

Chain::Chain(const Array& input, const FilterOptions& options)
    : input_(input),
      output_(options.output.value_or(input.type().scalar())),
      cval_(options.cval),
      progress_(options.progress) {}

Scalar Chain::type() const {
    return stages_.empty() ? input_.type().scalar() : stages_.back().to;
}

bool Chain::holds_cval(Scalar scalar) const {
    if (scalar == Scalar::f32 || scalar == Scalar::f64) return true;
    std::array<std::byte, 8> cell{};
    const CastResult cast = cast_scalars({Scalar::f64, std::as_bytes(std::span(&cval_, 1)).data(), 0},
                                         {scalar, cell.data(), 0}, 1);
    return cast.done == 1 && !cast.rounded;
}

void Chain::require_float64(Scalar from, Scalar to) const {
    if (device().features().float64) return;
    throw InputError(fmt::format("filtering {} to {} needs float64 arithmetic, which this device lacks; {}",
                                 to_string(from), to_string(to),
                                 from != to && size_of(to) == 8 && size_of(from) < 8
                                     ? "ask for an output of f32"
                                     : "convert the input to f32 first (on the command line, --type f32)"));
}

Stage Chain::comparing(std::string_view wgsl, const Placed& window, Fold fold) const {
    return {.wgsl = wgsl,
            .window = window,
            .from = type(),
            .acc = comparable(type()),
            .to = type(),
            .fold = fold,
            .reads = {{"from", latest(), saturated(cval_, type())}}};
}

Stage Chain::computing(std::string_view wgsl, const Placed& window, double gain) {
    const Scalar data = input_.type().scalar();
    const bool wide =
        size_of(data) == 8 || data == Scalar::i32 || data == Scalar::u32 || size_of(output_) == 8;
    if (wide) require_float64(data, output_);
    // A rounding that changes a whole number is carried on by the next axis, and may wrap.
    const bool exact = is_whole(type()) && (!window.reads_fill() || holds_cval(type())) &&
                       std::ldexp(gain, 8 * static_cast<int>(size_of(type()))) <= largest_exact_sum;
    const bool delicate = is_whole(output_) && !exact && device().features().float64;
    const Scalar acc = wide || delicate ? Scalar::f64 : Scalar::f32;
    if (window.reads_fill() && !holds_cval(type())) cast(acc);
    Stage stage = comparing(wgsl, window, Fold::sum);
    stage.acc = acc;
    stage.to = output_;
    stage.rounds = true;
    return stage;
}

void Chain::cast(Scalar to) {
    if (to != type()) add_cast(to);
}

void Chain::add_cast(Scalar to) {
    if (to != type() && (size_of(to) == 8 || size_of(type()) == 8)) require_float64(type(), to);
    // The minimum of one cell is a copy, with no arithmetic.
    Stage stage = comparing(wgsl::filter_fold, {}, to == type() ? Fold::minimum : Fold::sum);
    stage.to = to;
    add(std::move(stage));
}

// A chunk's fold must follow the boundary as its cells do. Centred chunks do so where the array is reflected
// or repeated. Where it goes on with one value, those do that extend away from the cell.
void Chain::add_fold(Stage stage) {
    const Extent size = stage.window.size;
    const auto axis = static_cast<size_t>(std::ranges::max_element(size) - size.begin());
    if (size[axis] <= longest_plain_line || stage.window.count() != size[axis] ||
        volume(size) != size[axis]) {
        add(std::move(stage));
        return;
    }
    const int64_t before = -stage.window.first[axis];
    const int64_t length = chunk_length(before, size[axis] - before);
    const Mode mode = stage.window.modes[axis];
    const bool centred = mode != Mode::nearest && mode != Mode::constant;
    const int64_t behind = centred ? length / 2 : length - 1;
    const int64_t ahead = centred ? length / 2 : 0;
    Stage chunks = stage;
    chunks.window.size[axis] = length;
    chunks.window.values.clear();
    chunks.divisor = 1;
    Value fill = stage.reads.front().fill;
    if (stage.fold == Fold::sum) {
        chunks.to = stage.acc;
        fill = saturated(cval_ * static_cast<double>(length), stage.acc);
    }
    for (const auto& [name, centre] : {std::pair{"behind", behind}, {"ahead", ahead}}) {
        chunks.window.first[axis] = -centre;
        if (stage.reads.size() == 1 || !centred) add(chunks);
        stage.reads.push_back({name, latest(), fill});
    }
    stage.wgsl = wgsl::filter_chunks;
    stage.declarations = fmt::format(
        "alias Chunk$ = {};\nconst CHUNK$ = {};\nconst CENTRE$ = {};\nconst BEHIND$ = {};\nconst AHEAD$ = "
        "{};",
        to_string(chunks.to), length, before, behind, ahead);
    add(std::move(stage));
}

bool Chain::is_read_after(size_t result, size_t stage) const {
    return std::ranges::any_of(std::span(stages_).subspan(stage + 1), [&](const Stage& later) {
        return std::ranges::contains(later.reads, result, &Stage::Read::result);
    });
}

// Whether a stage can be the next phase of the kernel before it, and overwrite its result.
bool Chain::shares_kernel(size_t stage) const {
    const Stage& before = stages_[stage - 1];
    const Stage& own = stages_[stage];
    return own.to == before.to && own.reads.size() == 1 && own.reads.front().result == stage &&
           before.reads.size() == 1 && !is_read_after(stage, stage) &&
           std::max(volume(own.window.size), volume(before.window.size)) <= most_fused_cells;
}

Array Chain::run() {
    if (stages_.empty() || type() != output_) add_cast(output_);
    Operation operation("a filter", {input_}, progress_);
    operation.expect(static_cast<double>(stages_.size()));
    std::vector<std::optional<Array>> results(stages_.size() + 1);
    results.front() = input_;
    for (size_t first = 0, end = 1;; first = end++) {
        while (end < stages_.size() && shares_kernel(end)) ++end;
        Array to = allocate_like(operation, results[first].value_or(input_), stages_[first].to);
        RunOptions options;
        double done = 0;
        if (progress_) {
            options.progress = [&](double share) {
                operation.advance((share - std::exchange(done, share)) * static_cast<double>(end - first));
            };
        }
        run_stages(std::span(stages_).subspan(first, end - first), results, to, options);
        if (end == stages_.size()) return operation.finish(std::move(to));
        results[end] = std::move(to);
        for (size_t result = 0; result < end; ++result) {
            if (!is_read_after(result, end - 1)) results[result].reset();
        }
    }
}

}  // namespace widegrid::ops::filters
