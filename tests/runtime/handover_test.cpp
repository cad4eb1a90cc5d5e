// An array that only gets a copy of another takes its pages, and ends with the cells that a store would give.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "support/devices.hpp"
#include "widegrid/kernel.hpp"

namespace widegrid::test {
namespace {

struct Body {
    std::string_view text;  // `next` is known before it.
    bool hands_over;
    // The new `p` and `old`, from `next` and their values before.
    std::function<std::pair<uint32_t, uint32_t>(uint32_t next, uint32_t p, uint32_t old)> results;
};

std::vector<Body> bodies() {
    const auto copied = [](uint32_t next, uint32_t p, uint32_t) { return std::pair(next, p); };
    const auto raised = [](uint32_t next, uint32_t p, uint32_t) { return std::pair(next, p + 1); };
    const auto if_odd = [](uint32_t next, uint32_t p, uint32_t old) {
        return std::pair(next, next % 2 == 1 ? p : old);
    };
    return {
        {"old = p; p = next;", true, copied},
        {"let now = p; p = next; old = now;", true, copied},
        {"p = next; old = p[0, 0];", true, copied},
        {"p = next; old = p;", false,
         [](uint32_t next, uint32_t, uint32_t) { return std::pair(next, next); }},
        {"old = p; p = next; old++;", false, raised},
        {"old = p; p = next; raise(&old);", false, raised},
        {"var now = p; for (var i = 0; i < 1; i++) { now += 1; } old = now; p = next;", false, raised},
        {"if (next % 2 == 1) { old = p; } p = next;", false, if_odd},
        {"p = next; if (next % 2 == 0) { return; } old = p[0, 0];", false, if_odd},
        {"old += p; p = next;", false,
         [](uint32_t next, uint32_t p, uint32_t old) { return std::pair(next, old + p); }},
    };
}

std::string source_of(std::string_view text) {
    return fmt::format(R"(
fn raise(x: ptr<function, u32>) {{ *x += 1; }}
@kernel fn leap(@boundary(wrap) p: inout<u32>, @boundary(wrap) old: inout<u32>) {{
    let next = 3 * p[1, 0] + p[0, -1] - old[-1, 0];
    {}
}})",
                       text);
}

using Cells = std::vector<uint32_t>;

std::pair<Cells, Cells> stepped(const Body& body, const Shape& shape, const Cells& p, const Cells& old) {
    const size_t columns = shape[1];
    const size_t count = p.size();
    std::pair<Cells, Cells> after(p, old);
    for (size_t i = 0; i < count; ++i) {
        const size_t left = i % columns == 0 ? i + columns - 1 : i - 1;
        const uint32_t next = (3 * p[(i + columns) % count]) + p[left] - old[(i + count - columns) % count];
        std::tie(after.first[i], after.second[i]) = body.results(next, p[i], old[i]);
    }
    return after;
}

TEST(Handover, SparesOnlyTheStoreOfACertainCopy) {
    for (const Body& body : bodies()) {
        const Kernel kernel(shared_device(), source_of(body.text));
        EXPECT_NE(kernel.check({}).front().contains("wg_write_old"), body.hands_over) << body.text;
    }
}

TEST(Handover, ChangesNoResult) {
    const std::vector<Body> all = bodies();
    for_each_seed(20, [&](Random& random) {
        const Body& body = all[random.word() % (random.percent(60) ? 3 : all.size())];
        SCOPED_TRACE(body.text);
        const Site site = random_site(random, Squeeze::pages, Storages::mixed);
        const Device device = shared_device(random.percent(20) ? budgeted(64) : site.options);
        const Shape shape{random.between<uint64_t>(2, 90), random.between<uint64_t>(2, 90)};
        Cells p(cell_count(shape));
        Cells old(p.size());
        for (Cells* cells : {&p, &old}) std::ranges::generate(*cells, [&] { return random.word(); });
        Array own_p(device, shape, Scalar::u32, site.storage(random));
        Array own_old(device, shape, Scalar::u32, site.storage(random));
        own_p.write(p);
        own_old.write(old);
        const Kernel kernel(device, source_of(body.text));
        const Tuning tuning = random.percent(10) ? Tuning::now : Tuning::never;
        for (const uint64_t steps : {1, 4}) {
            kernel({{"p", own_p}, {"old", own_old}}, {.steps = steps, .tuning = tuning});
            for (uint64_t step = 0; step < steps; ++step) std::tie(p, old) = stepped(body, shape, p, old);
            EXPECT_EQ(own_p.read<uint32_t>(), p);
            EXPECT_EQ(own_old.read<uint32_t>(), old);
        }
        return !testing::Test::HasFailure();
    });
}

}  // namespace
}  // namespace widegrid::test
