#include "io/output.h"

#include "support/support.h"

namespace firth {
namespace {

TEST(Output, LeavesThePreviousFileUntilCommitted) {
  const Folder folder;
  const Path path = folder.write("model", "old");
  Output(path).write(std::string(3'000'000, 'x'));
  EXPECT_EQ(read_file(path), "old");

  Output output(path);
  output.write("new");
  output.commit();
  EXPECT_EQ(read_file(path), "new");
  EXPECT_THAT(folder.names(), ElementsAre("model"));
}

TEST(Output, WritesThroughALinkAndKeepsPermissions) {
  namespace fs = std::filesystem;
  const Folder folder;
  const Path real = folder.write("real", "old");
  fs::permissions(real, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(real, folder / "link");
  Output output(folder / "link");
  output.write("new");
  output.commit();
  EXPECT_EQ(read_file(real), "new");
  EXPECT_EQ(fs::status(real).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST(Output, FindsOutEarlyWhatCannotBeWritten) {
  const Folder folder;
  EXPECT_THAT(message_of<FileError>([&] { check_writable(folder / "no/such"); }),
              HasSubstr("no/such"));
  EXPECT_THAT(message_of<FileError>([&] { check_writable(folder.path()); }), HasSubstr("folder"));
  EXPECT_THAT(message_of<FileError>([&] { check_writable(folder / "huge", 1ULL << 60); }),
              HasSubstr("MB free"));
  EXPECT_THAT(folder.names(), IsEmpty());
}

}  // namespace
}  // namespace firth
