// Seeded choices for property tests.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <vector>

namespace widegrid::test {

/// Gives the same sequence with every standard library, so that a seed means the same everywhere.
class Random {
public:
    explicit Random(uint64_t seed) : state_(seed) {}

    uint32_t word();
    /// From `low` to `high`, both included.
    template <class T>
    T between(T low, T high) {
        return static_cast<T>(low + static_cast<int64_t>(word() % static_cast<uint64_t>(high - low + 1)));
    }
    bool percent(uint32_t chance) { return word() % 100 < chance; }
    template <class T>
    T pick(const std::vector<T>& options) {
        return options.at(word() % options.size());
    }
    template <class T>
    T pick(std::initializer_list<T> options) {
        return pick(std::vector<T>(options));
    }

private:
    uint64_t state_;
};

/// Runs a property once for each of `count` seeds, and stops after a few failures. It returns false when its
/// draw was rightly refused; the test fails unless half of the draws ran.
///
/// WIDEGRID_TEST_SEED=N runs that seed alone. WIDEGRID_TEST_SCALE=X multiplies the count.
void for_each_seed(uint64_t count, const std::function<bool(Random&)>& property);

}  // namespace widegrid::test
