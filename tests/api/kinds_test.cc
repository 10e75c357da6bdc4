// What every kind of vector model promises alike.
#include "support/support.h"

namespace firth {
namespace {

using Train = std::function<std::optional<VectorModel>(const Group&, const StartOptions&,
                                                       const RunOptions&, const Monitor&)>;

template <class Options>
Train trainer(const Path& input, Options options) {
  options.dim = 16;
  options.epochs = std::max<std::int64_t>(options.epochs, 3);
  return [=](const Group& group, const StartOptions& start, const RunOptions& run,
             const Monitor& monitor) {
    Options own = options;
    static_cast<StartOptions&>(own) = start;
    return std::optional<VectorModel>(train(group, {input}, own, run, monitor));
  };
}

class Kinds : public testing::TestWithParam<std::string> {
 protected:
  Kinds() {
    const std::string& kind = GetParam();
    if (kind == "skipgram" || kind == "history") {
      ItemOptions options;
      options.method = kind == "history" ? ItemMethod::kHistory : ItemMethod::kSkipgram;
      if (kind == "history") options.negative = 16;
      options.hold_out = true;
      options.epochs = 5;
      train = trainer(folder.write("in", planted_events(4, 25, 2000, 9)), options);
    } else if (kind == "dm") {
      DocOptions options;
      options.method = DocMethod::kDm;
      options.id_column = "id";
      options.window = 2;
      options.subsample = 0;
      options.epochs = 16;  // At 8 the groups are still parting, and the score is a matter of luck.
      train = trainer(folder.write("in", planted_documents(4, 75, 20)), options);
    } else {
      GraphOptions options;
      options.hold_out = true;
      options.method = kind == "line" ? GraphMethod::kLine : GraphMethod::kNode2vec;
      (kind == "line" ? options.edge_samples : options.walks) = kind == "line" ? 30'000 : 5;
      train = trainer(folder.write("in", planted_edges(4, 25, 700)), options);
    }
  }

  Folder folder;
  Train train;
};

INSTANTIATE_TEST_SUITE_P(Vectors, Kinds,
                         testing::Values("dm", "skipgram", "history", "node2vec", "line"),
                         [](const auto& each) { return each.param; });

TEST_P(Kinds, AreRepeatableAcrossThreadsAndAStop) {
  const VectorModel whole = train(Group(), {.deterministic = true}, {.threads = 1}, {}).value();
  const Monitor stop{
      .on_progress = [](const Progress& progress) { return progress.epochs_done < 1; }};
  EXPECT_THROW(
      train(Group(), {.deterministic = true}, {.output = folder / "m", .threads = 3}, stop),
      Interrupted);
  std::filesystem::remove(folder / "in");
  const VectorModel resumed(resume(folder / "m.checkpoint", {.threads = 2}));
  EXPECT_EQ(copy_of(resumed.vectors()), copy_of(whole.vectors()));
  EXPECT_EQ(resumed.account().held_out, whole.account().held_out);
  EXPECT_GT(share_of_own_group(resumed), 0.9);
}

TEST_P(Kinds, TrainOnRanksAndResumeOnOthers) {
  const Monitor stop{
      .on_progress = [](const Progress& progress) { return progress.epochs_done < 1; }};
  const auto begin = [&](const Group& group) {
    train(group, {}, {.output = folder / "m", .threads = 1, .placement = Placement::kAdaptive},
          stop);
  };
  EXPECT_THROW(Group::run_as_threads(3, begin), Interrupted);
  const Placement placement =
      GetParam() == "dm" || GetParam() == "history" ? Placement::kAuto : Placement::kColumns;
  Group::run_as_threads(2, [&](const Group& group) {
    resume(group, folder / "m.checkpoint", {.placement = placement});
  });
  const VectorModel model(folder / "m");
  EXPECT_GT(share_of_own_group(model), 0.9);
  EXPECT_EQ(model.account().untrained, 0);
  EXPECT_EQ(model.account().held_out.empty(), GetParam() == "dm");
}

TEST_P(Kinds, StartFromAnEarlierModel) {
  const VectorModel first = train(Group(), {}, {.output = folder / "m"}, {}).value();
  std::vector<std::string> warnings;
  const VectorModel second = train(Group(), {.init = folder / "m"}, {}, collect(warnings)).value();
  const auto leak = HasSubstr("held-out scores are too high");
  EXPECT_THAT(warnings, testing::Contains(leak).Times(second.account().held_out.empty() ? 0 : 1));
  EXPECT_THAT(warnings, testing::Each(testing::AnyOf(leak, HasSubstr("no column of times"))));
  EXPECT_EQ(keys_of(second), keys_of(first));
  EXPECT_LT(second.account().loss[0], first.account().loss[0]);
}

}  // namespace
}  // namespace firth
