// The options of an algorithm's call.
#pragma once

#include "js.hpp"

namespace widegrid::web {

class Job : public Options {
public:
    explicit Job(const Js& call) : Options(call["options"]), progress_(call["progress"]) {}

    /// Refuses the options that were not asked for, and gives what the algorithm reports to.
    [[nodiscard]] Progress start() const {
        done();
        return progress_.as<Progress>();
    }

private:
    Js progress_;
};

}  // namespace widegrid::web
