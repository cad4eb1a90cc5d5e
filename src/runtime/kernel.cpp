#include "widegrid/kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "runtime/call.hpp"
#include "runtime/job_setup.hpp"
#include "runtime/residency.hpp"
#include "runtime/scheduler.hpp"
#include "runtime/solve.hpp"
#include "runtime/stream.hpp"
#include "runtime/stream_plan.hpp"
#include "runtime/team/team_call.hpp"

namespace widegrid {
namespace runtime {
namespace {

bool fits_32_bits(const Shape& shape) {
    return std::ranges::all_of(
        shape, [](uint64_t length) { return length <= std::numeric_limits<uint32_t>::max(); });
}

void check_sizes(const codegen::Job& job, const Call& call) {
    if (!fits_32_bits(call.shape) &&
        (job.any(job.all(), &lang::Phase::uses_index) || job.any(job.all(), &lang::Phase::uses_shape))) {
        throw InputError(
            fmt::format("index() and shape() are 32-bit, and an axis of {} is 2^32 or longer; use index64()",
                        format_shape(call.shape)));
    }
    for (uint32_t i = 0; i < job.uses.size() && !call.arrays.empty(); ++i) {
        const codegen::Use& use = job.uses[i];
        if (!use.shape_word || fits_32_bits(call.arrays[use.grid].shape()) || !job.asks_shape_of(i)) continue;
        throw InputError(fmt::format("{}.shape() is 32-bit, and an axis of {} is 2^32 or longer", use.name,
                                     format_shape(call.arrays[use.grid].shape())));
    }
}

// Runs `work`, and leaves wrapped arrays in their callers' memory whatever happens.
template <class Work>
auto with_arrays_home(const std::vector<Parameter>& parameters, const Call& call, const Work& work) {
    const auto return_home = [&] {
        for (const bool changed : {true, false}) {
            for (size_t i = 0; i < parameters.size() && !call.arrays.empty(); ++i) {
                if (parameters[i].kind != Parameter::Kind::array || parameters[i].output != changed) continue;
                call.arrays[call.signature.bindings[i].array].state().return_home(changed);
            }
        }
    };
    try {
        auto result = work();
        return_home();
        return result;
    } catch (...) {
        return_home();
        throw;
    }
}

}  // namespace

class KernelState {
public:
    KernelState(Device given, std::string_view source, std::string name)
        : owner(std::move(given)), device(working_device(owner)), module(source, std::move(name)) {}

    Call imagine(const Arguments& values, const RunOptions& options,
                 const std::optional<Shape>& shape = {}) const {
        const lang::Program program = module.specialise(
            {constants_of(module.parameters(), values),
             shape ? std::optional<uint32_t>(shape->size()) : std::nullopt, device.features()});
        const uint32_t rank = std::max(program.rank.value_or(2), 1U);
        return imagine_call(module.parameters(), values, options,
                            shape.value_or(Shape(rank, uint64_t{1} << (24 / rank))), program.ranks);
    }

    Scheduler& scheduler(const Arguments& arguments, Call& call) {
        const std::vector<Parameter>& parameters = module.parameters();
        codegen::Job placed = place_arrays(device.context(), parameters, call);
        auto found = schedulers_.find(call.signature);
        if (found == schedulers_.end()) {
            lang::Specialisation request{constants_of(parameters, arguments), call.signature.rank,
                                         device.features()};
            for (size_t i = 0; i < parameters.size(); ++i) {
                if (parameters[i].table || parameters[i].accum)
                    request.ranks[parameters[i].name] = call.signature.bindings[i].rank;
            }
            request.reads_may_miss = std::ranges::any_of(
                placed.tables, [](const codegen::Table& table) { return table.streamed && !table.accum; });
            codegen::Job job = job_of(std::move(placed), parameters, call, module.specialise(request));
            if (schedulers_.size() >= max_schedulers) schedulers_.clear();
            found = schedulers_.try_emplace(call.signature, device.context(), module, std::move(job)).first;
        }
        check_sizes(found->second.job(), call);
        return found->second;
    }

    // On the device if there is room or room can be made, and else in slabs.
    RunReport run(const Arguments& arguments, Call& call, const RunOptions& options) {
        Context& context = device.context();
        if (cell_count(call.grid_shape()) == 0 || options.step_count() == 0) {
            words_of(scheduler(arguments, call).job(), call);
            return {.steps = options.step_count()};
        }
        for (bool resident = make_resident(context, module.parameters(), call); resident;
             resident = make_room(context, context.memory.capacity(), call.arrays)) {
            try {
                Scheduler& chosen = scheduler(arguments, call);
                // A table that no bindings hold has moved to the host.
                if (std::ranges::any_of(chosen.job().tables, &codegen::Table::streamed)) break;
                return chosen.run(call, Excerpt::whole(chosen.job(), call), options);
            } catch (const NoRoom&) {
                continue;
            }
        }
        make_streamed(context, call);
        return stream(scheduler(arguments, call), call, options);
    }

    RunReport run_all(Call& call, const RunOptions& options,
                      const std::function<RunReport(const RunOptions&)>& run_some) const {
        return options.until ? solve(module.parameters(), call, options, run_some) : run_some(options);
    }

    TeamCall team_call(Team& team, const Arguments& arguments, const Call& call, const RunOptions& options) {
        return {team,
                {module.parameters(),
                 [&](Call& own) -> const codegen::Job& { return scheduler(arguments, own).job(); },
                 [&](Call& own, const RunOptions& some) { return run(arguments, own, some); }},
                arguments,
                call,
                options};
    }

    /// On a team's device, the call on this rank's parts.
    Call bind_own(const Arguments& arguments, const RunOptions& options) {
        Call call = bind_call(owner, module.parameters(), arguments, options);
        Team* team = team_of(owner);
        return team != nullptr ? team_call(*team, arguments, call, options).own_call() : call;
    }

    const Device owner;
    const Device device;  ///< Differs if the owner is a team's.
    const lang::Module module;

private:
    static constexpr size_t max_schedulers = 256;

    std::map<Signature, Scheduler> schedulers_;
};

std::shared_ptr<const Kernel> Context::kernel(const std::string& source, const std::string& name) {
    constexpr size_t most_kept = 128;
    const std::scoped_lock lock(mutex);
    if (const auto found = kernels_.find(source); found != kernels_.end()) return found->second;
    if (kernels_.size() >= most_kept) kernels_.clear();
    const Device unowned(std::shared_ptr<Context>(std::shared_ptr<void>(), this));
    auto made = std::make_shared<const Kernel>(unowned, source, name);
    return kernels_[source] = std::move(made);
}

}  // namespace runtime

Kernel::Kernel(const Device& device, std::string_view source, std::string name)
    : state_(std::make_shared<runtime::KernelState>(device, source, std::move(name))) {
    for (const Diagnostic& each : warnings()) {
        device.note(fmt::format("{}:{}:{}: warning: {}; {}", each.file, each.line, each.column, each.message,
                                each.help));
    }
}

const std::vector<Parameter>& Kernel::parameters() const {
    return state_->module.parameters();
}

const std::vector<Diagnostic>& Kernel::warnings() const {
    return state_->module.warnings();
}

RunReport Kernel::operator()(const Arguments& arguments, const RunOptions& options) const {
    runtime::Context& context = state_->device.context();
    const std::scoped_lock lock(context.mutex);
    RunReport report;
    if (runtime::Team* team = runtime::team_of(state_->owner)) {
        team->together([&] {
            runtime::Call call = runtime::bind_call(state_->owner, parameters(), arguments, options);
            runtime::TeamCall shared = state_->team_call(*team, arguments, call, options);
            report = state_->run_all(call, options, [&](const RunOptions& some) { return shared.run(some); });
        });
    } else {
        runtime::Call call = runtime::bind_call(state_->device, parameters(), arguments, options);
        const auto run = [&](const RunOptions& some) { return state_->run(arguments, call, some); };
        report = runtime::with_arrays_home(parameters(), call,
                                           [&] { return state_->run_all(call, options, run); });
    }
    context.queue.release();
    return report;
}

std::vector<Schedule> Kernel::schedules(const Arguments& arguments, const RunOptions& options) const {
    const std::scoped_lock lock(state_->device.context().mutex);
    runtime::Call call = state_->bind_own(arguments, options);
    return runtime::with_arrays_home(parameters(), call, [&] {
        runtime::Scheduler& scheduler = state_->scheduler(arguments, call);
        std::vector<Schedule> result;
        if (cell_count(call.shape) == 0) return result;
        for (const runtime::Candidate& candidate :
             scheduler.tuner(fold(call.shape), options.step_count()).candidates())
            result.push_back(candidate.schedule);
        return result;
    });
}

Traffic Kernel::traffic(const Shape& shape, const Arguments& values, const RunOptions& options) const {
    runtime::Context& context = state_->device.context();
    const std::scoped_lock lock(context.mutex);
    runtime::Call call = state_->imagine(values, options, shape);
    runtime::Scheduler& scheduler = state_->scheduler(values, call);
    const codegen::Job& job = scheduler.job();
    const std::vector<bool> written = job.written(job.all());
    double bytes = 0;
    bool on_disk = false;
    for (size_t grid = 0; grid < job.grids.size(); ++grid) {
        const Plan plan = state_->device.plan(shape, job.grids[grid].form.type);
        bytes +=
            static_cast<double>(plan.device_bytes) * (written[grid] && !job.cells_are_independent() ? 2 : 1);
        on_disk = on_disk || plan.residence == Residence::disk;
    }
    if (bytes <= static_cast<double>(context.memory.capacity())) return {};
    return runtime::preview_stream(scheduler, shape, options.step_count(),
                                   std::min(context.memory.capacity(), runtime::most_stream_bytes), on_disk);
}

std::vector<std::string> Kernel::check(const Arguments& arguments, const RunOptions& options) const {
    const std::scoped_lock lock(state_->device.context().mutex);
    const bool has_arrays = std::ranges::any_of(
        arguments, [](const Argument& argument) { return std::holds_alternative<Array>(argument.value); });
    runtime::Call call =
        has_arrays ? state_->bind_own(arguments, options) : state_->imagine(arguments, options);
    if (options.until) runtime::residual_of(parameters(), call, options);
    return runtime::with_arrays_home(parameters(), call, [&] {
        runtime::Scheduler& scheduler = state_->scheduler(arguments, call);
        runtime::words_of(scheduler.job(), call);
        std::vector<std::string> shaders;
        if (cell_count(call.shape) == 0) return shaders;
        const uint64_t steps = options.until ? 1 : std::max<uint64_t>(options.step_count(), 1);
        for (const runtime::Round& round : scheduler.rounds(fold(call.shape), steps, options)) {
            for (const runtime::PassState* state : round.passes) {
                shaders.push_back(
                    codegen::generate(scheduler.job(), state->pass, state_->device.limits()).wgsl);
            }
        }
        return shaders;
    });
}

}  // namespace widegrid
