#include "support/random.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <string>

namespace widegrid::test {
namespace {

constexpr int most_failures = 3;

bool run_seed(uint64_t seed, const std::function<bool(Random&)>& property) {
    const auto* test = testing::UnitTest::GetInstance()->current_test_info();
    const std::string name = fmt::format("{}.{}", test->test_suite_name(), test->name());
    SCOPED_TRACE(fmt::format("WIDEGRID_TEST_SEED={} test_runtime --gtest_filter={}", seed, name));
    // Tests that share a generator must not share their draws.
    uint64_t state = seed;
    for (const char letter : name) state = state * 1000003 + static_cast<uint8_t>(letter);
    Random random(state);
    try {
        return property(random);
    } catch (const std::exception& error) {
        ADD_FAILURE() << "unexpected exception: " << error.what();
        return true;
    }
}

}  // namespace

uint32_t Random::word() {
    state_ += 0x9e3779b97f4a7c15;
    uint64_t x = state_;
    for (int round = 0; round < 2; ++round) x = (x ^ (x >> 32)) * 0xd1342543de82ef95;
    return static_cast<uint32_t>(x >> 32);
}

void for_each_seed(uint64_t count, const std::function<bool(Random&)>& property) {
    if (const char* seed = std::getenv("WIDEGRID_TEST_SEED")) {
        run_seed(std::stoull(seed), property);
        return;
    }
    const uint64_t usual = count;
    if (const char* scale = std::getenv("WIDEGRID_TEST_SCALE")) {
        count = static_cast<uint64_t>(std::ceil(static_cast<double>(count) * std::stod(scale)));
    }
    const testing::TestResult& result = *testing::UnitTest::GetInstance()->current_test_info()->result();
    uint64_t ran = 0;
    for (uint64_t seed = 0; seed < count; ++seed) {
        ran += run_seed(seed, property) ? 1 : 0;
        if (result.total_part_count() >= most_failures) return;
    }
    if (count < usual) return;  // So few draws may all be refused.
    EXPECT_GE(2 * ran, count) << "only " << ran << " of " << count << " draws ran";
}

}  // namespace widegrid::test
