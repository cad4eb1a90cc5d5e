// C++ structs as cells and as values.
#include <gmock/gmock.h>

#include "support/devices.hpp"
#include "widegrid/kernel.hpp"

namespace {

// 20 bytes, where WGSL's stride is 32.
struct Record {
    std::array<uint32_t, 3> at;
    float mass;
    uint32_t id;

    bool operator==(const Record&) const = default;
};

// With padding after `alive` and `tag`, and a member that is not listed.
struct Body {
    bool alive = false;
    double weight = 0;
    int16_t tag = 0;
    std::array<Record, 2> parts{};
    float matrix[2][5]{};  // NOLINT(*-avoid-c-arrays)
    int unlisted = 7;

    bool operator==(const Body&) const = default;
};

}  // namespace

template <>
struct widegrid::Fields<Record> {
    static constexpr std::tuple list{field("at", &Record::at), field("mass", &Record::mass),
                                     field("id", &Record::id)};
};

template <>
struct widegrid::Fields<Body> {
    static constexpr std::tuple list{field("matrix", &Body::matrix), field("alive", &Body::alive),
                                     field("parts", &Body::parts), field("weight", &Body::weight),
                                     field("tag", &Body::tag)};
};

namespace widegrid::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::string_view same_order = "struct P { at: vec3u, mass: f32, id: u32 }\n";
constexpr std::string_view other_order = "struct P { id: u32, at: vec3u, mass: f32 }\n";

Kernel grow(const Device& device, std::string_view declaration) {
    return {device,
            std::string(declaration) + "@kernel fn grow(p: inout<P>) { p.at.z += p.id; p.mass *= 2.0; }"};
}

std::vector<Record> records(uint32_t count) {
    std::vector<Record> all(count);
    for (uint32_t i = 0; i < count; ++i) all[i] = {{i, 2 * i, 3 * i}, static_cast<float>(i) / 2, i + 5};
    return all;
}

std::vector<Record> grown(std::vector<Record> all) {
    for (Record& record : all) {
        record.at[2] += record.id;
        record.mass *= 2;
    }
    return all;
}

TEST(HostStruct, HasTheTypeOfItsList) {
    EXPECT_EQ(to_string(type_of<Body>()),
              "{matrix: array<array<f32, 5>, 2>, alive: bool, parts: array<{at: vec3<u32>, mass: f32, id: "
              "u32}, 2>, weight: f64, tag: i16}");
}

// wgpu 5262
TEST(HostStruct, TwentyByteRecordsAreRepackedByField) {
    static_assert(sizeof(Record) == 20);
    for (const DeviceOptions& options : {DeviceOptions{}, paged(), tiled()}) {
        const Device device = shared_device(options);
        const Array array = Array::from(device, {1001}, records(1001));
        grow(device, same_order)({{"p", array}});
        EXPECT_EQ(array.read<Record>(), grown(records(1001))) << describe(options);
    }
}

TEST(HostStruct, AnArrayOfTheKernelsTypeTakesAnotherFieldOrder) {
    const Device device = shared_device();
    const Kernel kernel = grow(device, other_order);
    Array array(device, {7, 9}, kernel.parameters()[0].type);
    array.write(records(63));
    kernel({{"p", array}});
    EXPECT_EQ(array.read<Record>(), grown(records(63)));

    const Arguments reordered{{"p", Array::from(device, {3}, records(3))}};
    EXPECT_THAT(
        [&] { kernel(reordered); },
        ThrowsMessage<InputError>(HasSubstr("make the array with the type from Kernel::parameters()")));
}

TEST(HostStruct, PaddedNestedStructsRoundTripInABox) {
    std::vector<Body> bodies(6);
    for (uint32_t i = 0; i < bodies.size(); ++i) {
        bodies[i] = {i % 2 == 0, i / 3.0, static_cast<int16_t>(-i), {records(9)[i], records(9)[i + 1]}};
        bodies[i].matrix[i % 2][i % 5] = 1.5;
    }
    Array array(shared_device(), {4, 5}, type_of<Body>());
    array.write({{1, 2}, {2, 3}}, bodies);
    std::vector<Body> expected(20);
    for (size_t i = 0; i < bodies.size(); ++i) expected[((1 + (i / 3)) * 5) + 2 + (i % 3)] = bodies[i];
    EXPECT_EQ(array.read<Body>(), expected);
    EXPECT_EQ(array.read<Body>({{1, 2}, {2, 3}}), bodies);
}

TEST(HostStruct, AnArrayOfSeveralSlabsRoundTrips) {
    const std::vector<Record> all = records(1'000'000);
    EXPECT_TRUE(Array::from(shared_device(), {1000, 1000}, all).read<Record>() == all);
    EXPECT_TRUE(Array::from(shared_device(), {0, 3}, records(0)).read<Record>().empty());
}

TEST(HostStruct, IsAValue) {
    const Device device = shared_device();
    const Array array(device, {2}, Scalar::u32);
    const Kernel kernel(device,
                        std::string(other_order) +
                            "@kernel fn use_it(a: out<u32>, p: P) { a = p.at.y + p.id * u32(p.mass); }");
    kernel({{"a", array}, {"p", Record{{1, 2, 3}, 10, 400}}});
    EXPECT_THAT(array.read<uint32_t>(), testing::ElementsAre(4002, 4002));
    EXPECT_THAT(to_string(Value(Body{.alive = true, .weight = 0.1, .tag = -3})),
                testing::AllOf(HasSubstr("alive: true"), HasSubstr("weight: 0.1, tag: -3}")));
}

TEST(HostStruct, AMismatchShowsBothLayouts) {
    const Type cell =
        Type::record("P", {{"id", Scalar::i32}, {"at", Type::parse("vec3u")}, {"mass", Scalar::f32}});
    Array array(shared_device(), {2}, cell);
    const auto shows_both = ThrowsMessage<InputError>(
        "the C++ struct and the array's cells must have the same field names and types, in any order\n"
        "  the struct, of 20 bytes:\n"
        "      0  at: vec3<u32>\n"
        "     12  mass: f32\n"
        "     16  id: u32\n"
        "  a cell, of 20 bytes when packed:\n"
        "      0  id: i32\n"
        "      4  at: vec3<u32>\n"
        "     16  mass: f32");
    EXPECT_THAT([&] { array.write(records(2)); }, shows_both);
    EXPECT_THAT([&] { return array.read<Record>(); }, shows_both);
    EXPECT_THROW(static_cast<void>(Array(shared_device(), {10}, Scalar::u32).read<Record>()), InputError);
    EXPECT_THROW(Array::from(shared_device(), {3}, records(2)), InputError);
}

}  // namespace
}  // namespace widegrid::test
