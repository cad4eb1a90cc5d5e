// Tables, accums, algorithms and simulations on split arrays, against one process; errors and refusals.
#include <gmock/gmock.h>

#include "runtime/team/split.hpp"
#include "support/devices.hpp"
#include "team/ranks.hpp"
#include "widegrid/widegrid.hpp"

namespace widegrid::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Results = std::vector<Array>;
using Record = std::tuple<Shape, std::string, std::vector<std::byte>>;

std::vector<Record> records_of(const Results& arrays) {
    std::vector<Record> records;
    for (const Array& array : arrays) {
        std::vector<std::byte> bytes(array.size() * array.type().size());
        array.read_bytes(array.box(), bytes);
        records.emplace_back(array.shape(), to_string(array.type()), bytes);
    }
    return records;
}

// The results must be exact, so that no order of additions matters.
void expect_as_one_process(const std::function<Results(const Device&)>& work,
                           const std::vector<uint32_t>& sizes = {3}) {
    const std::vector<Record> expected = records_of(work(shared_device()));
    for (const uint32_t size : sizes) {
        on_ranks(size, {}, [&](const Device& device, uint32_t) {
            const std::vector<Record> found = records_of(work(device));
            for (size_t i = 0; i < found.size(); ++i) EXPECT_TRUE(found[i] == expected[i]) << "result " << i;
        });
    }
}

Array noise(const Device& device, const Shape& shape, Scalar type = Scalar::i32) {
    return random(device, shape, type, Integers{.low = 0, .high = 100}, 7);
}

TEST(Team, PartsCoverTheRowsEvenly) {
    for (const Shape& shape : {Shape{0, 3}, {2, 3}, {100, 3}, {5}, {1000}}) {
        int64_t next = 0;
        for (uint32_t rank = 0; rank < 7; ++rank) {
            const runtime::Rows rows = runtime::rows_of(shape, rank, 7);
            EXPECT_EQ(std::exchange(next, rows.high), rows.low);
            EXPECT_LE(rows.count(), static_cast<int64_t>(shape[0] / 7) + runtime::row_unit(shape));
        }
        EXPECT_EQ(next, shape[0]);
    }
}

TEST(Team, EachRankHoldsItsShareAndMayWriteAndReadItAlone) {
    on_ranks(3, {}, [](const Device& device, uint32_t rank) {
        const uint64_t before = device.stats().bytes_in_use;
        Array array(device, {300, 64}, Scalar::u32);
        EXPECT_EQ(device.stats().bytes_in_use - before, 100 * 64 * 4);
        const Box own = runtime::part_of(array).box;
        array.write(own, std::vector<uint32_t>(cell_count(own.shape), rank + 1));
        EXPECT_THAT(array.read<uint32_t>(own), testing::Each(rank + 1));
        EXPECT_THAT(array.read<uint32_t>({{99, rank}, {2, 1}}), testing::ElementsAre(1, 2));
    });
}

TEST(Team, TablesAreWholeAndAccumsAreCombined) {
    expect_as_one_process(
        [](const Device& device) {
            const Array u = noise(device, {61, 20}, Scalar::u32);
            const Array a = noise(device, {61, 20}, Scalar::u8);
            const Array sums = full(device, {5, 7}, Scalar::i32, 3);
            const Array ends = full(device, {2}, Scalar::f32, 50);
            const Array total(device, {}, Scalar::f32);
            Kernel(device, R"(@kernel fn f(u: inout<u32>, a: in<u32>, t: table<u32>, sums: accum<i32>,
                                           ends: accum<f32>, total: accum<f32>) {
                u = (u[-1, 0] + u[1, 1] + t[60 - index().x, a % 20]) % 1000;
                sums.add(vec2(u % 5, a % 7), -i32(u));
                ends.min(0, f32(u) + 1.0);
                ends.max(1, f32(u));
                total.add(0, f32(u % 2));
            })")({{"u", u}, {"a", a}, {"t", a}, {"sums", sums}, {"ends", ends}, {"total", total}},
                 {.steps = 5, .boundary = Mode::wrap});
            return Results{u, sums, ends, total};
        },
        {2, 5});
}

TEST(Team, ASolverStopsOnTheResidualOfAllRanks) {
    on_ranks(3, {}, [](const Device& device, uint32_t) {
        Array u(device, {30, 4}, Scalar::f32);
        u.write({{29, 0}, {1, 1}}, std::vector{1.0F});
        const Array res(device, {1}, Scalar::f32);
        const RunReport report =
            Kernel(device, "@kernel fn f(u: inout<f32>, res: accum<f32>) { u *= 0.5; res.max(0, u); }")(
                {{"u", u}, {"res", res}}, {.steps = 100, .until = Until::parse("res<1e-3"), .every = 4});
        EXPECT_EQ(std::tuple(report.converged, report.steps, report.residual), std::tuple(true, 12, 0x1p-12));
    });
}

TEST(Team, Reductions) {
    expect_as_one_process([](const Device& device) {
        Results results;
        for (const Shape& shape : {Shape{2, 50}, {40, 3, 21}}) {
            const Array array = noise(device, shape);
            for (const Reduction kind : {Reduction::sum, Reduction::mean, Reduction::argmax}) {
                for (const std::optional<int64_t> axis : {std::optional<int64_t>(), {0}, {1}})
                    results.push_back(reduce(array, kind, {.axis = axis}));
            }
            results.push_back(reduce(array, Operator{"a ^ b"}));
        }
        results.push_back(reduce(results.front(), Reduction::sum));
        results.push_back(reduce(cast(noise(device, {100}), Scalar::f32), Reduction::min));
        results.push_back(reduce(Array(device, {0, 4}, Scalar::i32), Reduction::sum));
        return results;
    });
}

TEST(Team, Histograms) {
    expect_as_one_process([](const Device& device) {
        const Array array = noise(device, {50, 9});
        return Results{histogram(array, {.bins = 40}).counts,
                       histogram(array, std::vector{0.0, 10.0, 55.0}).counts};
    });
}

TEST(Team, SlicesAreReadFilledAndAssigned) {
    expect_as_one_process([](const Device& device) {
        const Array array = noise(device, {23, 6});
        Results results{transpose(array), noise(device, {77}, Scalar::u8),
                        broadcast(noise(device, {6}), {4, 6})};
        for (const char* text : {"1:-1, 1:-1", "::-3", "17", "2::5, 4", "20:3:-7", "5, 5", "4:4"}) {
            const Slices slices = parse_slices(text);
            results.push_back(slice(array, slices));
            fill(results.emplace_back(array.clone()), -1, slices);
            const Array source =
                random(device, sliced_shape(array.shape(), slices), Scalar::i32, Integers{}, 1);
            assign(results.emplace_back(array.clone()), slices, source);
        }
        return results;
    });
}

TEST(Team, AnArrayOfAnotherShapeIsConverted) {
    expect_as_one_process([](const Device& device) {
        const Array sum(device, {50}, Scalar::f32);
        Kernel(device, "@kernel fn f(a: in<vec3f>, sum: out<f32>) { sum = a.x + a[1].z; }")(
            {{"a", noise(device, {50, 3})}, {"sum", sum}});
        return Results{sum};
    });
}

TEST(Team, Life) {
    expect_as_one_process([](const Device& device) {
        Life soup(device, {70, 45}, LifeSoup{.density = 0.5});
        soup.step(9);
        Life copy(soup.result(), {.edges = LifeEdges::dead});
        copy.step(3);
        return Results{copy.result(), full(device, {}, Scalar::u64, copy.population())};
    });
}

TEST(Team, WhatIsNotDistributedIsRefusedByName) {
    on_ranks(2, {}, [](const Device& device, uint32_t) {
        const Array a = noise(device, {8, 8});
        const Array h(device, {2}, Scalar::i32);
        const auto kernel = [&](const char* source, const Arguments& arguments) {
            return [=] { Kernel(device, source)(arguments); };
        };
        const std::vector<std::pair<std::string, std::function<void()>>> cases{
            {"sort", [&] { sort(a); }},
            {"scan", [&] { scan(a); }},
            {"select", [&] { select(a, a); }},
            {"reshape", [&] { reshape(a, {64}); }},
            {"take", [&] { take(a, h); }},
            {"scatter", [&] { scatter(h, h, h); }},
            {"an elementwise function", [&] { elementwise("add", {a, a}); }},
            {"a filter", [&] { gaussian_filter(a, {.sigma = {1}}); }},
            {"a distance transform", [&] { distance_transform(a); }},
            {"drawing a picture", [&] { render({a}); }},
            {"the particle simulation", [&] { Particles(device, {}); }},
            {"'t', a table that is also written,",
             kernel("@kernel fn f(u: out<i32>, t: table<i32>) { u = t[0, 0]; }", {{"u", a}, {"t", a}})},
            {"'h', an accum that takes add beside min or max,",
             kernel("@kernel fn f(a: in<i32>, h: accum<i32>) { h.add(0, a); h.max(1, a); }",
                    {{"a", a}, {"h", h}})}};
        for (const auto& [name, call] : cases)
            EXPECT_THAT(call, ThrowsMessage<InputError>(HasSubstr(name + " is not distributed")));
    });
}

TEST(Team, AnErrorOnOneRankIsThrownOnAllAndTheTeamGoesOn) {
    on_ranks(3, {}, [](const Device& device, uint32_t rank) {
        Array wide(device, {90, 4}, Scalar::i32);
        wide.write({{70, 2}, {1, 1}}, std::vector{-1});
        const Array u(device, {90, 4}, Scalar::u32);
        const Kernel kernel(device, "@kernel fn f(a: in<u32>, u: inout<u32>) { u = u[1, 0] + a + 1; }");
        const auto unfit = [&] { kernel({{"a", wide}, {"u", u}}); };
        EXPECT_THAT(
            unfit, ThrowsMessage<InputError>(testing::AllOf(HasSubstr("on rank 2: "), HasSubstr("[70, 2]"))));

        // Before an exchange and during one.
        for (const int stop_at : {0, 1, 2, 3}) {
            int calls = 0;
            const auto progress = [&](double) {
                if (rank == 1 && calls++ == stop_at) throw Cancelled();
            };
            EXPECT_THROW(kernel({{"a", u.clone()}, {"u", u}}, {.steps = 50, .progress = progress}),
                         Cancelled);
        }
        fill(u, 0);
        kernel({{"a", u.clone()}, {"u", u}}, {.steps = 4});
        EXPECT_THAT(u.read<uint32_t>(), testing::Each(4));
    });
}

}  // namespace
}  // namespace widegrid::test
