// A kernel file, ready to run on arrays of any size.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "widegrid/array.hpp"
#include "widegrid/device.hpp"
#include "widegrid/diagnostic.hpp"
#include "widegrid/parameter.hpp"
#include "widegrid/schedule.hpp"
#include "widegrid/until.hpp"
#include "widegrid/value.hpp"

namespace widegrid {

namespace runtime {
class KernelState;
}

struct Argument {
    Argument(std::string parameter, Array array) : name(std::move(parameter)), value(std::move(array)) {}
    Argument(std::string parameter, Value given) : name(std::move(parameter)), value(std::move(given)) {}

    std::string name;
    std::variant<Array, Value> value;
};

using Arguments = std::vector<Argument>;

/// When to spend time on trying other schedules. The winner is kept per kernel, size and adapter.
enum class Tuning : uint8_t {
    automatic,  ///< As the time spent in this kernel grows large enough to pay for it.
    never,      ///< Use the cost model's choice, and ignore the cache.
    now,        ///< Try every candidate in this call.
};

/// Called with the fraction done, from 0 to 1. It may throw, Cancelled for instance, to stop the call. The
/// arrays that a stopped kernel writes then hold cells from different steps.
using Progress = std::function<void(double)>;

struct RunOptions {
    std::optional<uint64_t> steps;               ///< Unset: 1, or a million with `until`.
    uint64_t first_step = 0;                     ///< What iteration() gives in the first step.
    std::optional<Boundary> boundary;            ///< For every array; overrides @boundary.
    std::map<std::string, Boundary> boundaries;  ///< For single arrays; overrides both.
    /// Runs `every` steps at a time, zeroing the accum before the last of them, until the condition holds or
    /// the accum is NaN. `steps` is then the cap, and the call waits for the device.
    std::optional<Until> until;
    uint64_t every = 100;
    Tuning tuning = Tuning::automatic;
    std::optional<Schedule> schedule;  ///< Use this one. Throws InputError if it cannot run the call.
    Progress progress;

    /// `steps`, or its default.
    [[nodiscard]] uint64_t step_count() const { return steps.value_or(until ? 1'000'000 : 1); }
};

/// What moves between host and device when a call's in, out and inout arrays do not fit the device.
struct Traffic {
    Shape slab;  ///< The cells that a full slab owns. Past rank 3, the leading axes count as one.
    uint64_t slabs = 0;
    uint64_t steps_per_visit = 0;
    uint64_t visits = 0;  ///< Of each slab. 0 if the call does not stream.
    uint64_t bytes_up = 0;
    uint64_t bytes_down = 0;
};

struct RunReport {
    Schedule schedule;    ///< The one that ran most steps.
    uint64_t passes = 0;  ///< Trips through the arrays.
    uint64_t pages = 0;   ///< Of each in, out or inout array.
    uint64_t steps = 0;
    bool converged = false;  ///< Whether `until` held.
    double residual = 0;     ///< The last value of its accum.
    Traffic traffic{};
};

/// A shared handle.
class Kernel {
public:
    /// Parses `source`. `name` is the file name in messages. Throws KernelError.
    Kernel(const Device& device, std::string_view source, std::string name = "kernel.wgsl");

    [[nodiscard]] const std::vector<Parameter>& parameters() const;

    /// About code that is valid, but rarely meant, such as `1 / 2`. The device has noted each.
    [[nodiscard]] const std::vector<Diagnostic>& warnings() const;

    /// Queues `options.steps` steps. Every array must be given. Mistakes throw before any array changes.
    RunReport operator()(const Arguments& arguments, const RunOptions& options = {}) const;

    /// The schedules that tuning would try for this call, the cost model's choice first.
    [[nodiscard]] std::vector<Schedule> schedules(const Arguments& arguments,
                                                  const RunOptions& options = {}) const;

    /// What a call on arrays of `shape` would stream, if it had the device to itself. Needs no arrays.
    [[nodiscard]] Traffic traffic(const Shape& shape, const Arguments& values = {},
                                  const RunOptions& options = {}) const;

    /// Compiles what a call would run, without running it, and returns the WGSL. With no arrays among the
    /// arguments it assumes large ones, and only each @const without a default must be given. Throws as the
    /// call would.
    [[nodiscard]] std::vector<std::string> check(const Arguments& arguments = {},
                                                 const RunOptions& options = {}) const;

private:
    std::shared_ptr<runtime::KernelState> state_;
};

}  // namespace widegrid
