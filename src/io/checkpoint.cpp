#include "widegrid/checkpoint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>

#include "io/checkpoint_folder.hpp"
#include "io/checkpoint_match.hpp"
#include "runtime/team/team.hpp"
#include "widegrid/error.hpp"

namespace widegrid {
namespace {

using Clock = std::chrono::steady_clock;
using io::CheckpointFolder;
using io::CheckpointRecord;

// All ranks of a team go by one clock.
double seconds_since(const Device& device, Clock::time_point start) {
    const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
    runtime::Team* team = runtime::team_of(device);
    return team != nullptr ? team->gather(seconds).front() : seconds;
}

// How many steps one call takes. Chunks end on multiples of a unit, which fused passes divide, or `every`.
class Chunks {
public:
    explicit Chunks(const RunOptions& options)
        : total_(options.step_count()), unit_(options.until ? options.every : 16), least_(unit_) {}

    [[nodiscard]] uint64_t next(uint64_t done, double seconds) const {
        constexpr double most = 1e18;
        const auto in_time = static_cast<uint64_t>(std::clamp(seconds / step_seconds_, 0.0, most));
        return std::min(total_ - done, std::max(least_, in_time / unit_ * unit_) - (done % unit_));
    }

    // Each call of a streamed kernel moves all of its arrays. Chunks therefore grow, even past the interval,
    // for as long as that makes steps much cheaper.
    void measure(uint64_t steps, double seconds) {
        step_seconds_ = std::max(seconds, 1e-9) / static_cast<double>(steps);
        if (steps == least_ && steps <= total_ / 2 && step_seconds_ < 0.8 * best_) least_ *= 2;
        best_ = std::min(best_, step_seconds_);
    }

private:
    uint64_t total_;
    uint64_t unit_;
    uint64_t least_;
    double step_seconds_ = std::numeric_limits<double>::infinity();
    double best_ = std::numeric_limits<double>::infinity();
};

// A shorter run also tests the condition at its cap, where this one would not.
bool converged(const CheckpointRecord& record, const RunOptions& options) {
    return options.until && record.steps > 0 &&
           (record.steps % options.every == 0 || record.steps == options.step_count()) &&
           options.until->holds(record.residual);
}

bool finished(const CheckpointRecord& record, const RunOptions& options) {
    return record.steps >= options.step_count() || converged(record, options) || std::isnan(record.residual);
}

CheckpointFolder::Arrays written_arrays(const Kernel& kernel, const Arguments& arguments) {
    CheckpointFolder::Arrays arrays;
    for (const Parameter& parameter : kernel.parameters()) {
        const auto given = std::ranges::find(arguments, parameter.name, &Argument::name);
        if (parameter.output && given != arguments.end() && std::holds_alternative<Array>(given->value))
            arrays.emplace(parameter.name, std::get<Array>(given->value));
    }
    if (arrays.empty()) throw InputError("a run with checkpoints needs an array that the kernel writes");
    return arrays;
}

// The saved record, which from now on also accepts the call's inputs.
CheckpointRecord resume(const CheckpointFolder& folder, const Kernel& kernel, CheckpointRecord saved,
                        const CheckpointRecord& call, const RunOptions& options) {
    if (const auto change = io::find_change(kernel, saved, call, finished(saved, options)))
        folder.refuse(fmt::format("is of another run: {}; undo that to resume", *change));
    if (saved.steps > options.step_count()) {
        folder.refuse(fmt::format("is {0} steps in, past the {1} asked for; ask for at least {0} to resume",
                                  saved.steps, options.step_count()));
    }
    for (const auto& [name, hashes] : call.inputs) {
        std::vector<std::string>& known = saved.inputs[name];
        if (!std::ranges::contains(known, hashes.front())) known.push_back(hashes.front());
    }
    return saved;
}

RunOptions chunk_of(const RunOptions& options, uint64_t done, uint64_t steps) {
    RunOptions chunk = options;
    chunk.steps = steps;
    chunk.first_step += done;
    if (options.progress) {
        chunk.progress = [&options, done, steps](double share) {
            options.progress((static_cast<double>(done) + (share * static_cast<double>(steps))) /
                             static_cast<double>(options.step_count()));
        };
    }
    return chunk;
}

// Until the run ends, `total.steps` is the length of the longest chunk, which gives the schedule and the
// slabs.
void add_chunk(RunReport& total, const RunReport& chunk) {
    const RunReport before = total;
    if (chunk.steps >= before.steps) total = chunk;
    total.passes = before.passes + chunk.passes;
    total.traffic.visits = before.traffic.visits + chunk.traffic.visits;
    total.traffic.bytes_up = before.traffic.bytes_up + chunk.traffic.bytes_up;
    total.traffic.bytes_down = before.traffic.bytes_down + chunk.traffic.bytes_down;
}

}  // namespace

CheckpointedRun run_with_checkpoints(const Kernel& kernel, std::string_view source,
                                     const Arguments& arguments, const RunOptions& options,
                                     const CheckpointOptions& checkpoints) {
    if (std::isnan(checkpoints.seconds) || checkpoints.seconds < 0)
        throw InputError(
            fmt::format("the time between checkpoints cannot be {} seconds", checkpoints.seconds));
    static_cast<void>(kernel.check(arguments, options));
    CheckpointFolder::Arrays arrays = written_arrays(kernel, arguments);
    const Device device = arrays.begin()->second.device();
    const CheckpointFolder folder(device, checkpoints.folder);
    const std::optional<CheckpointRecord> saved = folder.read();
    CheckpointRecord record = io::describe_call(kernel, source, arguments, options);
    if (saved) {
        record = resume(folder, kernel, *saved, record, options);
        folder.restore(record, arrays);
        device.note(fmt::format("resuming after step {} from {}{}", record.steps, checkpoints.folder.string(),
                                finished(record, options) ? ", which leaves nothing to run" : ""));
    }

    CheckpointedRun run{.resumed_steps = record.steps};
    Chunks chunks(options);
    Clock::time_point last_save = Clock::now();
    while (!finished(record, options)) {
        const uint64_t steps =
            chunks.next(record.steps, checkpoints.seconds - seconds_since(device, last_save));
        const Clock::time_point start = Clock::now();
        const RunReport report = kernel(arguments, chunk_of(options, record.steps, steps));
        device.sync();
        chunks.measure(report.steps, seconds_since(device, start));
        record.steps += report.steps;
        record.residual = report.residual;
        add_chunk(run.report, report);
        // A chunk that only fills up the interval would be a short one.
        if (finished(record, options) || seconds_since(device, last_save) >= 0.75 * checkpoints.seconds) {
            folder.write(record, arrays);
            last_save = Clock::now();
        }
    }
    run.report.steps = record.steps;
    run.report.residual = record.residual;
    run.report.converged = converged(record, options);
    return run;
}

}  // namespace widegrid
