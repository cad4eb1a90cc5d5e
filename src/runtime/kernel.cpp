#include "widegrid/kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "runtime/call.hpp"
#include "runtime/scheduler.hpp"

namespace widegrid {
namespace runtime {

class KernelState {
public:
    KernelState(Device owner, std::string_view source, std::string name)
        : device(std::move(owner)), module(source, std::move(name)) {}

    [[nodiscard]] lang::Program specialise(const Arguments& arguments, std::optional<uint32_t> rank) const {
        return module.specialise({constants_of(module.parameters(), arguments), rank, device.features()});
    }

    Scheduler& scheduler(const Arguments& arguments, const Call& call) {
        auto found = schedulers_.find(call.signature);
        if (found == schedulers_.end()) {
            codegen::Job job = job_of(module.parameters(), call, specialise(arguments, call.signature.rank));
            if (schedulers_.size() >= max_schedulers) schedulers_.clear();
            found = schedulers_.try_emplace(call.signature, device.context(), module, std::move(job)).first;
        }
        check_coordinates(found->second.job(), call.shape);
        return found->second;
    }

    const Device device;
    const lang::Module module;

private:
    static constexpr size_t max_schedulers = 256;

    static void check_coordinates(const codegen::Job& job, const Shape& shape) {
        if (std::ranges::all_of(
                shape, [](uint64_t length) { return length <= std::numeric_limits<uint32_t>::max(); }))
            return;
        if (job.any(job.all(), &lang::Phase::uses_index) || job.any(job.all(), &lang::Phase::uses_shape)) {
            throw InputError(fmt::format(
                "index() and shape() are 32-bit, and an axis of {} is 2^32 or longer; use index64()",
                format_shape(shape)));
        }
    }

    std::map<Signature, Scheduler> schedulers_;
};

}  // namespace runtime

Kernel::Kernel(const Device& device, std::string_view source, std::string name)
    : state_(std::make_shared<runtime::KernelState>(device, source, std::move(name))) {}

const std::vector<Parameter>& Kernel::parameters() const {
    return state_->module.parameters();
}

RunReport Kernel::operator()(const Arguments& arguments, const RunOptions& options) const {
    const std::scoped_lock lock(state_->device.context().mutex);
    const runtime::Call call = runtime::bind_call(state_->device, parameters(), arguments, options);
    runtime::Scheduler& scheduler = state_->scheduler(arguments, call);
    if (call.arrays.empty() || cell_count(call.shape) == 0) return {};
    return scheduler.run(call, options);
}

std::vector<Schedule> Kernel::schedules(const Arguments& arguments, const RunOptions& options) const {
    const std::scoped_lock lock(state_->device.context().mutex);
    const runtime::Call call = runtime::bind_call(state_->device, parameters(), arguments, options);
    runtime::Scheduler& scheduler = state_->scheduler(arguments, call);
    std::vector<Schedule> result;
    if (call.arrays.empty() || cell_count(call.shape) == 0) return result;
    for (const runtime::Candidate& candidate :
         scheduler.tuner(fold(call.shape), options.steps).candidates()) {
        result.push_back(candidate.schedule);
    }
    return result;
}

std::vector<std::string> Kernel::check(const Arguments& arguments, const RunOptions& options) const {
    const std::scoped_lock lock(state_->device.context().mutex);
    const bool has_arrays = std::ranges::any_of(
        arguments, [](const Argument& argument) { return std::holds_alternative<Array>(argument.value); });
    const uint32_t rank =
        has_arrays ? 1 : std::max(state_->specialise(arguments, std::nullopt).rank.value_or(2), 1U);
    const runtime::Call call = has_arrays
                                   ? runtime::bind_call(state_->device, parameters(), arguments, options)
                                   : runtime::imagine_call(parameters(), arguments, options,
                                                           Shape(rank, uint64_t{1} << (24 / rank)));
    runtime::Scheduler& scheduler = state_->scheduler(arguments, call);
    runtime::words_of(scheduler.job(), call);
    std::vector<std::string> shaders;
    if (cell_count(call.shape) == 0) return shaders;
    for (const runtime::Round& round :
         scheduler.rounds(fold(call.shape), std::max<uint64_t>(options.steps, 1), options)) {
        for (const runtime::PassState* state : round.passes) {
            shaders.push_back(codegen::generate(scheduler.job(), state->pass, state_->device.limits()).wgsl);
        }
    }
    return shaders;
}

}  // namespace widegrid
