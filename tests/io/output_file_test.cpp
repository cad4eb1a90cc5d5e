#include "io/output_file.hpp"

#include <sys/resource.h>

#include <csignal>

#include "io/scratch.hpp"
#include "layout/input_error.hpp"
#include "widegrid/io.hpp"

namespace widegrid::io {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using Output = Scratch;

void append(OutputFile& file, std::string_view text) {
    file.append(std::as_bytes(std::span(text)));
}

TEST_F(Output, ReplacesAFileOnlyOnCommitAndKeepsItsPermissions) {
    const fs::path path = write("a", "old");
    const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
    fs::permissions(path, mode);
    OutputFile file(path);
    append(file, "new");
    EXPECT_EQ(contents("a"), "old");
    file.commit();
    EXPECT_EQ(contents("a"), "new");
    EXPECT_EQ(fs::status(path).permissions(), mode);
    EXPECT_THAT(names(), ElementsAre("a"));
}

TEST_F(Output, LeavesNothingWhenDropped) {
    {
        OutputFile file(folder / "a");
        append(file, "part");
        EXPECT_FALSE(fs::exists(folder / "a"));
    }
    EXPECT_THAT(names(), ElementsAre());
}

TEST_F(Output, AFailedWriteKeepsTheOldFile) {
    const fs::path path = write("a", "old");
    rlimit before{};
    ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &before), 0);
    const rlimit small{100, before.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &small), 0);
    const auto save_bytes = [&](size_t count) {
        OutputFile file(path);
        append(file, std::string(count, 'x'));
        file.commit();
    };
    // The first fails only when it is flushed.
    EXPECT_THROW(save_bytes(101), IoError);
    EXPECT_THROW(save_bytes(1000000), IoError);
    setrlimit(RLIMIT_FSIZE, &before);
    std::signal(SIGXFSZ, handler);
    EXPECT_EQ(contents("a"), "old");
    EXPECT_THAT(names(), ElementsAre("a"));
}

TEST_F(Output, ASignalHandlerCanRemoveWhatIsUnfinished) {
    const OutputFile first(write("a", "old"));
    const OutputFile second(folder / "b");
    remove_unfinished_files();
    EXPECT_THAT(names(), ElementsAre("a"));
}

TEST_F(Output, FollowsLinksEvenToAFileThatIsNotThere) {
    fs::create_symlink("second", folder / "first");
    fs::create_symlink("target", folder / "second");
    OutputFile file(folder / "first");
    append(file, "new");
    file.commit();
    EXPECT_TRUE(fs::is_symlink(folder / "first"));
    EXPECT_EQ(contents("target"), "new");
}

TEST_F(Output, RefusesPathsThatCannotBeFiles) {
    const auto message = [](const fs::path& path) { return input_error_of([&] { OutputFile{path}; }); };
    fs::create_symlink("loop", folder / "loop");
    EXPECT_THAT(message(folder), HasSubstr("Is a directory"));
    EXPECT_THAT(message(folder / "none" / "a"), HasSubstr("none does not exist"));
    EXPECT_THAT(message(folder / "loop"), HasSubstr("symbolic links"));
    EXPECT_THAT(message(folder / std::string(300, 'a')), HasSubstr("too long"));
}

}  // namespace
}  // namespace widegrid::io
