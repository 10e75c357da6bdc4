#include "cluster/communicator.h"

#include "cluster/streaming_gather.h"
#include "cluster/waiting.h"
#include "support/support.h"

namespace firth {
namespace {

TEST(Communicator, CollectivesWorkAtEveryNumberOfRanks) {
  for (const std::size_t ranks : {1, 2, 3, 4, 5, 6, 7, 8, 13}) {
    Group::run_as_threads(ranks, [&](const Group& group) {
      const Communicator comm(group);
      const std::string own = std::to_string(group.rank());
      for (std::size_t from = 0; from < ranks; ++from)
        EXPECT_EQ(comm.broadcast(own, from), std::to_string(from));
      EXPECT_EQ(comm.all_reduce_sum(group.rank()), ranks * (ranks - 1) / 2);

      std::vector numbers = {static_cast<float>(1 << group.rank()),
                             0.1F * static_cast<float>(group.rank())};
      comm.all_reduce(numbers);
      EXPECT_EQ(numbers[0], (1 << ranks) - 1);
      EXPECT_THAT(comm.all_gather(numbers[1]), testing::Each(numbers[1]));
    });
  }
}

TEST(Communicator, ALaterOneNeverGetsAnEarlierOnesMessages) {
  const Group group;
  const Communicator first(group);
  first.send(0, "oak");
  for (int i = 0; i < 70'000; ++i) ASSERT_FALSE(Communicator(group).has_message());
  EXPECT_EQ(first.receive(0), "oak");
}

TEST(Communicator, ARankThatEndsEarlyIsNamed) {
  const auto work = [](const Group& group) {
    if (group.rank() == 0) Communicator(group).receive(1);
  };
  EXPECT_THAT(message_of<Error>([&] { Group::run_as_threads(2, work); }),
              HasSubstr("rank 1 ended"));
}

TEST(Waiting, IsWarnedOfWhenItTakesMostOfALongRun) {
  Group::run_as_threads(2, [](const Group& group) {
    const auto warning = [&](double waiting_of_root, double training) {
      std::string said;
      warn_of_waiting(Communicator(group), group.rank() == 0 ? waiting_of_root : training / 2,
                      training, "sing; or ",
                      {.on_warning = [&](const std::string& message) { said = message; }});
      return said;
    };
    EXPECT_THAT(warning(90, 100),
                HasSubstr("70% of training waiting for each other; sing; or use"));
    EXPECT_EQ(warning(40, 100), "");
    EXPECT_EQ(warning(0.9, 1), "");
  });
}

TEST(StreamingGather, JoinsThePartsInOrderAlsoAfterAFailedWrite) {
  Group::run_as_threads(3, [](const Group& group) {
    const Communicator comm(group);
    StreamingGather gather(comm);
    const ByteStream whole = gather.join([&](const Sink& sink) {
      for (std::size_t i = 0; i < 3 * group.rank(); ++i)
        sink(std::string(1 << 20, static_cast<char>('a' + group.rank())));
    });
    EXPECT_TRUE(gather.run([&] {
      EXPECT_EQ(message_of<FileError>([&] { whole([](auto) { throw FileError("full"); }); }),
                "full");
      std::string all;
      whole([&](std::string_view bytes) { all += bytes; });
      return all == std::string(3 << 20, 'b') + std::string(6 << 20, 'c');
    }));
  });
}

}  // namespace
}  // namespace firth
