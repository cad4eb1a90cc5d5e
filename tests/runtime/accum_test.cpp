// Atomic sums, minima and maxima. Floats hold small whole numbers here, so their order cannot matter.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <limits>

#include "support/devices.hpp"
#include "support/drift.hpp"
#include "support/places.hpp"
#include "support/reference.hpp"

namespace widegrid::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Ints = std::vector<int32_t>;
using Words = std::vector<uint32_t>;

enum class Operation : uint8_t { add, min, max };

constexpr std::array operation_names{"add", "min", "max"};

int64_t combined(Operation operation, Scalar scalar, int64_t cell, int64_t value) {
    if (operation != Operation::add)
        return operation == Operation::min ? std::min(cell, value) : std::max(cell, value);
    const auto sum = static_cast<uint32_t>(cell + value);
    return scalar == Scalar::u32 ? int64_t{sum} : int64_t{static_cast<int32_t>(sum)};
}

Grid random_values(Random& random, const Shape& shape, Scalar scalar) {
    Grid grid = random_grid(random, shape, scalar);
    if (scalar != Scalar::f32) return grid;
    for (int64_t& code : grid.leaves[0]) code %= 100;
    return grid;
}

/// What one accum is like.
struct Target {
    Shape shape;
    Scalar scalar = Scalar::u32;
    /// With several, each cell of the accum gets one of them, since they do not commute.
    std::vector<Operation> operations{Operation::add};
};

Target random_target(Random& random, uint32_t most_rank, uint64_t cells) {
    return {shape_of_about(random, random.between(1U, most_rank), cells),
            random.pick({Scalar::u32, Scalar::i32, Scalar::f32}),
            {random.pick({Operation::add, Operation::add, Operation::min, Operation::max})}};
}

/// A kernel that scatters random values into accums, and what they must then hold.
class Scatter {
public:
    Scatter(Random& random, const Site& site, uint64_t contributors)
        : random_(random),
          site_(site),
          device_(shared_device(site.options)),
          shape_(shape_of_about(random, random.between(1U, 3U), contributors)),
          options_{.steps = random.between(1U, 3U), .tuning = Tuning::never} {}

    Scatter& into(const Target& target) {
        const size_t n = accums_.size();
        std::vector<Mode> modes(random_.percent(50) ? 1 : target.shape.size());
        for (Mode& mode : modes)
            mode = random_.pick({Mode::wrap, Mode::wrap, Mode::reflect, Mode::nearest, Mode::constant});
        options_.boundaries.emplace(fmt::format("h{}", n), Boundary(modes));
        std::ranges::replace_if(modes, [](Mode mode) { return mode != Mode::wrap; }, Mode::constant);
        const Places places = random_places(random_, shape_, target.shape, modes);
        const Grid values = random_values(random_, shape_, target.scalar);
        Grid cells = random_values(random_, target.shape, target.scalar);
        Grid which = zero_grid(shape_, Scalar::u8);
        const Array accum = pass(fmt::format("h{}", n), "accum", cells);
        for (uint64_t turn = 0; turn < options_.step_count() * places.cells.size(); ++turn) {
            const uint64_t i = turn % places.cells.size();
            if (places.cells[i] == outside) continue;
            which.leaves[0][i] = places.cells[i] % std::ssize(target.operations);
            int64_t& cell = cells.leaves[0][places.cells[i]];
            cell = combined(target.operations[which.leaves[0][i]], target.scalar, cell, values.leaves[0][i]);
        }
        accums_.emplace_back(accum, cells);
        pass(fmt::format("at{}", n), "in", places.grid);
        pass(fmt::format("v{}", n), "in", values);
        if (target.operations.size() > 1) pass(fmt::format("which{}", n), "in", which);
        for (size_t i = 0; i < target.operations.size(); ++i) {
            const std::string call = fmt::format(
                "h{0}.{1}(at{0}, v{0});", n, operation_names.at(static_cast<size_t>(target.operations[i])));
            body_ += target.operations.size() == 1
                         ? fmt::format("    {}\n", call)
                         : fmt::format("    if which{} == {}u {{ {} }}\n", n, i, call);
        }
        return *this;
    }

    bool check() const {
        const std::string source =
            fmt::format("@kernel fn scatter({}) {{\n{}}}", fmt::join(parameters_, ", "), body_);
        SCOPED_TRACE(fmt::format("--shape {} --steps {} {}\n{}", format_shape(shape_), options_.step_count(),
                                 describe(site_.options), source));
        Kernel(device_, source)(arguments_, options_);
        for (const auto& [accum, right] : accums_) EXPECT_TRUE(holds(accum, right));
        return true;
    }

private:
    Array pass(const std::string& name, const char* access, const Grid& grid) {
        Array array = upload(device_, grid, site_.storage(random_));
        parameters_.push_back(fmt::format("{}: {}<{}>", name, access, to_string(grid.type)));
        arguments_.emplace_back(name, array);
        return array;
    }

    Random& random_;
    Site site_;
    Device device_;
    Shape shape_;
    RunOptions options_;
    std::vector<std::string> parameters_;
    std::string body_;
    Arguments arguments_;
    std::vector<std::pair<Array, Grid>> accums_;
};

class AccumIn : public testing::TestWithParam<Storages> {
protected:
    static Site any_site(Random& random) { return random_site(random, Squeeze::pages, GetParam()); }

    /// Eight bindings of 4096 bytes.
    static Site tight_site() {
        DeviceOptions options = tiled(64, 2, LimitSet::defaults);
        options.limit.emplace("maxStorageBufferBindingSize", 4096);
        if (GetParam() != Storages::textures) options.storage = Storage::automatic;
        return {options, GetParam()};
    }
};

TEST(Accum, OneCellTakesEveryOperationAndType) {
    for_each_seed(1, [](Random& random) {
        for (const Scalar scalar : {Scalar::u32, Scalar::i32, Scalar::f32}) {
            for (const Operation operation : {Operation::add, Operation::min, Operation::max}) {
                Scatter(random, {}, 20000).into({{1}, scalar, {operation}}).check();
            }
        }
        return true;
    });
}

TEST_P(AccumIn, ACounter) {
    for_each_seed(3, [](Random& random) {
        const Site site = any_site(random);
        return Scatter(random, site, random.pick({7, 20000})).into(random_target(random, 2, 1)).check();
    });
}

TEST_P(AccumIn, AHistogram) {
    for_each_seed(6, [](Random& random) {
        const Site site = any_site(random);
        const Target target = random_target(random, 4, random.pick({5, 200, 3000}));
        return Scatter(random, site, 15000).into(target).check();
    });
}

TEST_P(AccumIn, AGridOfManyPages) {
    for_each_seed(5, [](Random& random) {
        const Target target = random_target(random, 4, random.pick({2500, 20000, 20000}));
        return Scatter(random, tight_site(), 4000).into(target).check();
    });
}

TEST_P(AccumIn, SeveralAtOnce) {
    for_each_seed(2, [](Random& random) {
        Scatter scatter(random, tight_site(), 2000);
        for (const uint64_t cells : {9000, 1, 3000}) scatter.into(random_target(random, 3, cells));
        return scatter.check();
    });
}

TEST_P(AccumIn, MixedOperations) {
    for_each_seed(2, [](Random& random) {
        Target target = random_target(random, 2, random.pick({6, 12000}));
        target.operations = {Operation::add, Operation::min, Operation::max};
        return Scatter(random, tight_site(), 4000).into(target).check();
    });
}

// An accum of many pages takes several trips over the cells, and the stencil has halos and ragged ends.
RunReport check_once_a_step(Random& random, const Site& site, const Shape& shape, const Shape& bins) {
    const Device device = shared_device(site.options);
    const Kernel kernel(device, fmt::format(R"(
@kernel fn f(u: inout<u32>, @boundary(wrap) visits: accum<u32>, total: accum<u32>) {{
    {}
    visits.add(index(), u);
    total.add(0, 1u);
}})",
                                            drift_statement));
    const Grid first = random_grid(random, shape, Scalar::u32);
    Grid last = first;
    Grid sums = zero_grid(bins, Scalar::u32);
    RunOptions options{.steps = 5, .tuning = Tuning::never};
    for (uint64_t step = 0; step < options.step_count(); ++step) {
        last = drifted(last, 1, step);
        for (size_t i = 0; i < last.leaves[0].size(); ++i) {
            int64_t& sum = sums.leaves[0][(i / shape[1] % bins[0] * bins[1]) + (i % shape[1] % bins[1])];
            sum = (sum + last.leaves[0][i]) & UINT32_MAX;
        }
    }
    RunReport report;
    for (const bool chosen : {true, false}) {
        const Array u = upload(device, first, site.storage(random));
        const Array visits(device, bins, Scalar::u32, site.storage(random));
        const Array total(device, {1}, Scalar::u32, site.storage(random));
        const Arguments arguments{{"u", u}, {"visits", visits}, {"total", total}};
        if (!chosen) options.schedule = random.pick(kernel.schedules(arguments, options));
        report = kernel(arguments, options);
        SCOPED_TRACE(to_string(report.schedule));
        EXPECT_TRUE(holds(u, last));
        EXPECT_TRUE(holds(visits, sums));
        EXPECT_EQ(total.read<uint32_t>().front(), 5 * u.size());
    }
    return report;
}

void check_reads_of_an_accum(Random& random, const Site& site, uint64_t cells) {
    // Each moves every cell's count to its mirror image, and keeps in `seen` what it read there.
    const std::vector<std::pair<const char*, bool>> cases{
        {"@kernel fn f(a: in<u32>, h: accum<u32>, seen: out<u32>) { h.add(shape() - 1u - index(), a); seen = "
         "a; }",
         false},
        {"@kernel fn f(a: table<u32>, h: accum<u32>, seen: out<u32>) { h.add(shape() - 1u - index(), "
         "a[index()]); seen = a[index()]; }",
         false},
        {"@kernel fn f(a: in<u32>, h: accum<u32>) { h.add(shape() - 1u - index(), a); }\n"
         "@kernel fn g(h: in<u32>, seen: out<u32>) { seen = h; }",
         true},
        {"@kernel fn f(a: in<u32>, h: accum<u32>) { h.add(shape() - 1u - index(), a); }\n"
         "@kernel fn g(h: table<u32>, seen: out<u32>) { seen = h[index()]; }",
         true},
    };
    const Device device = shared_device(site.options);
    for (const auto& [source, sees_last] : cases) {
        SCOPED_TRACE(source);
        Grid grid = random_grid(random, {cells}, Scalar::u32);
        const Array h = upload(device, grid, site.storage(random));
        const Array seen(device, grid.shape, Scalar::u32, site.storage(random));
        Kernel(device, source)({{"a", h}, {"h", h}, {"seen", seen}}, {.steps = 3, .tuning = Tuning::never});
        Grid before = grid;
        for (int step = 0; step < 3; ++step) {
            before = grid;
            std::transform(before.leaves[0].begin(), before.leaves[0].end(), before.leaves[0].rbegin(),
                           grid.leaves[0].begin(),
                           [](int64_t own, int64_t mirrored) { return (own + mirrored) & UINT32_MAX; });
        }
        EXPECT_TRUE(holds(h, grid));
        EXPECT_TRUE(holds(seen, sees_last ? grid : before));
    }
}

void check_clear_deposit_gather(Random& random, const Site& site, const Shape& shape) {
    const Device device = shared_device(site.options);
    Grid grid = random_grid(random, shape, Scalar::u32);
    const Array u = upload(device, grid, site.storage(random));
    const Array h = upload(device, grid, site.storage(random));
    Kernel(device, R"(
@kernel fn clear(h: out<u32>) { h = 1u; }
@kernel fn deposit(u: in<u32>, h: accum<u32>) { h.add(vec2<i32>(index()) + vec2(-20, 31), u); }
@kernel fn gather(h: in<u32>, u: out<u32>) { u = h[1, 1]; })")(
        {{"u", u}, {"h", h}}, {.steps = 3, .boundary = Mode::wrap, .tuning = Tuning::never});
    grid.leaves[0] = neighbours(grid.leaves[0], grid.shape, {3 * 21, 3 * -30}, {Mode::wrap});
    for (int64_t& cell : grid.leaves[0]) cell = (cell + 3) & UINT32_MAX;
    EXPECT_TRUE(holds(u, grid));
}

TEST_P(AccumIn, GetsEachCellOnceAStep) {
    for_each_seed(2, [](Random& random) {
        const Shape shape = shape_of_about(random, 2, random.pick({300, 10000}));
        check_once_a_step(random, tight_site(), shape, shape);
        return true;
    });
}

TEST_P(AccumIn, IsReadAsBeforeTheFunctionAndWholeByTheNext) {
    for_each_seed(1, [](Random& random) {
        check_reads_of_an_accum(random, tight_site(), random.pick({101, 12001}));
        return true;
    });
}

TEST_P(AccumIn, IsClearedByOnePhaseAndReadAsNeighboursByAnother) {
    Random random(1);
    check_clear_deposit_gather(random, tight_site(), {61, 75});
}

INSTANTIATE_TEST_SUITE_P(Storage, AccumIn, testing::ValuesIn(every_storage), storages_name);

class StreamedAccum : public testing::TestWithParam<Residence> {
protected:
    Site site_{budgeted(64, GetParam())};
    Random random_{static_cast<uint64_t>(GetParam())};
};

TEST_P(StreamedAccum, ASmallOneBesideStreamedGrids) {
    for_each_seed(3, [&](Random& random) {
        const Target target = random_target(random, 3, random.pick({1, 200, 3000}));
        return Scatter(random, site_, 20000).into(target).check();
    });
}

TEST_P(StreamedAccum, LargerThanTheMemory) {
    for_each_seed(3, [&](Random& random) {
        const Target target = random_target(random, 4, 30000);
        return Scatter(random, site_, random.pick({500, 12000})).into(target).check();
    });
}

TEST_P(StreamedAccum, SeveralAtOnce) {
    Scatter scatter(random_, site_, 4000);
    for (const uint64_t cells : {20000, 1, 30000}) scatter.into(random_target(random_, 3, cells));
    scatter.check();
}

TEST_P(StreamedAccum, GetsNoCellOfAHalo) {
    EXPECT_GT(check_once_a_step(random_, site_, {171, 163}, {7, 9}).traffic.slabs, 1U);
    // Deep halos pay only on long slabs.
    const Traffic traffic =
        check_once_a_step(random_, {budgeted(256, GetParam())}, {3, 50001}, {2, 9}).traffic;
    EXPECT_GT(traffic.slabs, 1U);
    EXPECT_GT(traffic.steps_per_visit, 1U);
}

TEST_P(StreamedAccum, ALargeOneGetsEachCellOnceAStep) {
    EXPECT_GT(check_once_a_step(random_, site_, {141, 133}, {141, 133}).traffic.slabs, 1U);
}

TEST_P(StreamedAccum, IsReadAsBeforeTheFunctionAndWholeByTheNext) {
    check_reads_of_an_accum(random_, site_, 20001);
}

TEST_P(StreamedAccum, IsClearedByOnePhaseAndReadAsNeighboursByAnother) {
    check_clear_deposit_gather(random_, site_, {131, 145});
}

INSTANTIATE_TEST_SUITE_P(From, StreamedAccum, testing::Values(Residence::host, Residence::disk),
                         residence_name);

TEST(Accum, FusedStepsAndTuningCountOnce) {
    const Device device = shared_device(paged(16384));
    const Kernel kernel(device,
                        "@kernel fn f(u: inout<u32>, total: accum<u32>) { u += 1u; total.add(0, u); }");
    const Array u(device, {77, 131}, Scalar::u32);
    const Array total(device, {}, Scalar::u32);
    const Arguments arguments{{"u", u}, {"total", total}};
    uint32_t steps = 0;
    for (const RunOptions& options :
         {RunOptions{.steps = 11, .schedule = Schedule{.steps = 4}}, RunOptions{.steps = 0},
          RunOptions{.steps = 29, .tuning = Tuning::now}}) {
        kernel(arguments, options);
        steps += static_cast<uint32_t>(options.step_count());
        EXPECT_EQ(total.read<uint32_t>().front(), u.size() * steps * (steps + 1) / 2);
    }
}

TEST(Accum, PhasesApplyTheirOperationsInOrder) {
    const Device device = shared_device();
    const Array h = Array::from(device, {2}, Ints{-5000, 5});
    Kernel(device, R"(
@kernel fn count(a: in<i32>, h: accum<i32>) { h.add(index() % 2u, a + 1); }
@kernel fn cap(a: in<i32>, h: accum<i32>) { h.min(index() % 2u, a + 1500); })")(
        {{"a", Array(device, {2000}, Scalar::i32)}, {"h", h}}, {.steps = 2});
    EXPECT_EQ(h.read<int32_t>(), (Ints{-3000, 1500}));
}

TEST(Accum, NanStaysInFloatMinimaAndMaxima) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const Device device = shared_device();
    const Kernel kernel(device,
                        "@kernel fn f(a: in<f32>, low: accum<f32>, high: accum<f32>) { low.min(index() % 5u, "
                        "a); high.max(index() % 5u, a); }");
    // Few cells go straight to the accum, and many by way of copies of it.
    for (const uint64_t count : {10, 10000}) {
        std::vector<float> cells(count, -2);
        std::ranges::copy(std::array{nan, -nan, 1.0F, infinity, -infinity}, cells.begin() + 5);
        const std::vector<float> start{0, 0, nan, 0, 0};
        const Array low = Array::from(device, {5}, start);
        const Array high = Array::from(device, {5}, start);
        kernel({{"a", Array::from(device, {count}, cells)}, {"low", low}, {"high", high}});
        EXPECT_THAT(low.read<float>(),
                    testing::Pointwise(testing::NanSensitiveFloatEq(), {nan, nan, nan, -2.0F, -infinity}));
        EXPECT_THAT(high.read<float>(),
                    testing::Pointwise(testing::NanSensitiveFloatEq(), {nan, nan, nan, infinity, 0.0F}));
    }
}

TEST(Accum, OfAnotherTypeOrRankIsRefused) {
    const Device device = shared_device();
    const Kernel kernel(device, "@kernel fn f(a: in<u32>, bins: accum<u32>) { bins.add(a, 1u); }");
    const Array a = Array::from(device, {2}, Words{0, 1});
    for (const Array& bins : {Array(device, {4}, Scalar::u8), Array(device, {2, 2}, Scalar::u32)}) {
        EXPECT_THAT(([&] { kernel({{"a", a}, {"bins", bins}}); }),
                    ThrowsMessage<InputError>(HasSubstr("'bins'")));
    }
}

}  // namespace
}  // namespace widegrid::test
