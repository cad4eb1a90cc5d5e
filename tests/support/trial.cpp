#include "support/trial.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/reference.hpp"
#include "widegrid/error.hpp"

namespace widegrid::test {
namespace {

std::string describe(const Boundary& boundary) {
    std::vector<std::string_view> modes;
    modes.reserve(boundary.modes.size());
    for (const Mode mode : boundary.modes) modes.push_back(to_string(mode));
    return fmt::format("{}:{}", fmt::join(modes, ","), to_string(boundary.fill));
}

std::string describe(const Model& model) {
    const RunOptions options = options_of(model);
    std::string text =
        fmt::format("--shape {} --steps {} --first-step {} value={} shift={}", format_shape(model.shape),
                    model.steps, model.first_step, fmt::join(model.value, ","), model.shift);
    if (options.boundary) text += " --boundary " + describe(*options.boundary);
    for (const auto& [name, boundary] : options.boundaries) {
        text += fmt::format(" --boundary {}={}", name, describe(boundary));
    }
    if (model.operands.back().array + 1 != model.operands.size()) text += " (the last grid is g0's array)";
    return text;
}

std::vector<Storage> random_storages(Random& random, const Site& site, size_t count) {
    std::vector<Storage> storages(count);
    for (Storage& storage : storages) storage = site.storage(random);
    return storages;
}

std::string describe(const std::vector<Storage>& storages) {
    std::string text;
    for (size_t i = 0; i < storages.size(); ++i) {
        if (storages[i] == Storage::texture) text += fmt::format(" (g{} in textures)", i);
    }
    return text;
}

std::string describe(const RunReport& report) {
    const Traffic& traffic = report.traffic;
    return " under " + to_string(report.schedule) +
           (traffic.visits == 0 ? ""
                                : fmt::format(", in slabs of {} with {} steps a visit",
                                              format_shape(traffic.slab), traffic.steps_per_visit));
}

bool mentions(const Error& error, std::string_view words) {
    return std::string_view(error.what()).contains(words);
}

bool names_a_minimum(const InputError& error) {
    return mentions(error, "the minimum is");
}

}  // namespace

Trial::Trial(Random& random, const Profile& profile, const Site& site)
    : model_(random_model(random, profile)),
      storages_(random_storages(random, site, model_.operands.size())),
      trace_(__FILE__, __LINE__,
             fmt::format("{} {}{}\n{}", describe(model_), describe(site.options), describe(storages_),
                         kernel_text(model_))),
      device_(shared_device(site.options)),
      kernel_(device_, kernel_text(model_)) {
    for (const Operand& operand : model_.operands) {
        if (operand.array == before_.size())
            before_.push_back(random_grid(random, model_.shape, operand.type));
    }
    after_ = reference(model_, before_);
}

std::vector<Array> Trial::upload_all() const {
    std::vector<Array> arrays;
    arrays.reserve(before_.size());
    for (const Grid& grid : before_) arrays.push_back(upload(device_, grid, storages_[arrays.size()]));
    return arrays;
}

std::optional<RunReport> Trial::report(const std::optional<Schedule>& schedule, Tuning tuning) const {
    RunOptions options = options_of(model_);
    options.schedule = schedule;
    options.tuning = tuning;
    const std::vector<Array> arrays = upload_all();
    std::optional<RunReport> report;
    try {
        report = kernel_(arguments_of(model_, arrays), options);
    } catch (const Error& error) {
        const auto* refusal = dynamic_cast<const InputError*>(&error);
        if (refusal == nullptr ||
            !(names_a_minimum(*refusal) || (schedule && mentions(*refusal, "schedule")))) {
            ADD_FAILURE() << error.what() << "\nunder "
                          << (schedule ? to_string(*schedule) : "its own schedule");
            return RunReport();
        }
    }
    for (size_t i = 0; i < arrays.size(); ++i) {
        const testing::AssertionResult right = holds(arrays[i], report ? after_[i] : before_[i]);
        EXPECT_TRUE(right) << "in g" << i << (report ? describe(*report) : " after a refusal");
        if (!right) break;
    }
    return report;
}

std::optional<RunReport> Trial::report_forced(Random& random, Exchange exchange, bool thin) const {
    for (int attempt = 0; attempt < 30; ++attempt) {
        if (auto done = report(random_schedule(random, exchange, thin))) return done;
    }
    return std::nullopt;
}

std::vector<Schedule> Trial::schedules() const {
    try {
        return kernel_.schedules(arguments_of(model_, upload_all()), options_of(model_));
    } catch (const InputError& error) {
        EXPECT_TRUE(names_a_minimum(error)) << error.what();
        return {};
    }
}

}  // namespace widegrid::test
