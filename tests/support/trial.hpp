// One random kernel call, ready to run under any schedule and be checked against the reference.
#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <vector>

#include "support/devices.hpp"
#include "support/random_model.hpp"

namespace widegrid::test {

class Trial {
public:
    Trial(Random& random, const Profile& profile, const Site& site);

    /// Runs the call on fresh arrays, and adds a test failure unless every array then is right.
    /// Returns nothing if the schedule or the limits were refused; every array must then be unchanged.
    [[nodiscard]] std::optional<RunReport> report(const std::optional<Schedule>& schedule = {},
                                                  Tuning tuning = Tuning::never) const;
    /// The same under the first of some random schedules that is not refused.
    [[nodiscard]] std::optional<RunReport> report_forced(Random& random, Exchange exchange,
                                                         bool thin = false) const;
    bool run(const std::optional<Schedule>& schedule = {}, Tuning tuning = Tuning::never) const {
        return report(schedule, tuning).has_value();
    }
    [[nodiscard]] const Shape& shape() const { return model_.shape; }
    /// What tuning would try. Empty if the limits are too small for the call.
    [[nodiscard]] std::vector<Schedule> schedules() const;

private:
    [[nodiscard]] std::vector<Array> upload_all() const;

    Model model_;
    std::vector<Storage> storages_;  // For each operand.
    // While the trial exists, every failure shows the call.
    testing::ScopedTrace trace_;
    Device device_;
    Kernel kernel_;
    std::vector<Grid> before_;
    std::vector<Grid> after_;
};

}  // namespace widegrid::test
