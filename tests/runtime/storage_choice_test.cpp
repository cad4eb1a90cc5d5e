#include "runtime/storage_choice.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <random>

#include "runtime/storage_record.hpp"

namespace widegrid::runtime {
namespace {

using testing::HasSubstr;

class AutomaticStorage : public testing::Test {
protected:
    void TearDown() override { std::filesystem::remove_all(folder); }

    StorageChoice after(const StorageRecord& record) {
        EXPECT_TRUE(save_storage_record(options, adapter, record));
        return choose_storage(options, adapter);
    }

    std::filesystem::path folder =
        testing::TempDir() + "widegrid-storage-" + std::to_string(std::random_device{}());
    DeviceOptions options{.cache = folder};
    AdapterInfo adapter{.name = "one GPU"};
};

TEST_F(AutomaticStorage, TakesTexturesOnlyIfTheyClearlyWinTwice) {
    EXPECT_EQ(after({1.05, 2}).storage, Storage::buffer);
    EXPECT_EQ(after({2, 1.05}).storage, Storage::buffer);
    const StorageChoice choice = after({1.2, 1.5});
    EXPECT_EQ(choice.storage, Storage::texture);
    EXPECT_THAT(choice.reason, HasSubstr("120% of buffers' speed for streaming and 150% for stencils"));

    EXPECT_EQ(choose_storage(options, {.name = "another GPU"}).storage, Storage::buffer);
    options.storage = Storage::buffer;
    EXPECT_EQ(choose_storage(options, adapter).storage, Storage::buffer);
}

TEST_F(AutomaticStorage, IgnoresACorruptRecord) {
    const std::filesystem::path file = save_storage_record(options, adapter, {2, 2}).value_or("");
    for (const char* text :
         {"", "{", "[2, 2]", R"({"streaming": 2})", R"({"streaming": 2, "stencil": "2"})"}) {
        std::ofstream(file) << text;
        const StorageChoice choice = choose_storage(options, adapter);
        EXPECT_EQ(choice.storage, Storage::buffer) << text;
        EXPECT_THAT(choice.reason, HasSubstr("widegrid bench storage")) << text;
    }
}

TEST_F(AutomaticStorage, NeedsACacheFolder) {
    EXPECT_FALSE(save_storage_record({.cache = ""}, adapter, {2, 2}));
}

}  // namespace
}  // namespace widegrid::runtime
