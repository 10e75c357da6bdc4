#include <fmt/format.h>

#include <thread>

#include "base/interruption.h"
#include "gpu/test_device.h"

namespace firth {
namespace {

template <class Options>
Options small_options(std::int64_t epochs) {
  Options options;
  options.dim = 16;
  options.window = 3;
  options.epochs = epochs;
  options.subsample = 0;
  if constexpr (requires { options.min_count; }) options.min_count = 1;
  return options;
}

std::vector<bool> trained_flags(const VectorModel& model) {
  std::vector<bool> flags(model.size());
  for (std::size_t id = 0; id < model.size(); ++id) flags[id] = model.is_trained(id);
  return flags;
}

TEST_F(OnGpu, WordsFindPlantedGroups) {
  force_warps("3");
  const Path text = folder.write("text", planted_text(4, 25, 300, 12));
  for (const int mode : {0, 1, 2, 3}) {
    auto options = small_options<WordOptions>(3);
    options.method = mode % 2 == 1 ? WordMethod::kCbow : WordMethod::kSkipgram;
    options.hierarchical = mode >= 2;
    options.negative = mode == 2 ? 0 : 3;
    options.optimizer = mode == 1 || mode == 2 ? Optimizer::kAdagrad : Optimizer::kSgd;
    options.window = mode == 0 ? 8 : 3;
    const VectorModel model = train_words({text}, options, cuda);
    EXPECT_GT(share_of_own_group(model), 0.9) << mode;
    const double on_cpu = train_words({text}, options).account().loss.back();
    EXPECT_NEAR(model.account().loss.back(), on_cpu, 0.05 * on_cpu) << mode;
  }
  EXPECT_EQ(device->most_warps, 3);
}

// Lines and documents cross the ends of pieces and of blocks, and some have no example.
TEST_F(OnGpu, MakesTheSameExamplesAsTheCpu) {
  force_warps("2");
  std::string text = "lone\n\n" + planted_text(1, 80, 1, 700);
  for (std::size_t line = 0; line < 450; ++line) text += planted_text(1, 80, 1, line % 37);
  const Path path = folder.write("text", text);
  const auto expect_same = [](const VectorModel& one, const VectorModel& other) {
    EXPECT_EQ(one.account().predictions, other.account().predictions);
    EXPECT_EQ(trained_flags(one), trained_flags(other));
    EXPECT_GT(one.account().untrained, 0);
  };
  auto words = small_options<WordOptions>(1);
  words.method = WordMethod::kCbow;
  words.hierarchical = true;
  expect_same(train_words({path}, words, cuda), train_words({path}, words));
  auto docs = small_options<DocOptions>(1);
  docs.negative = 40;
  docs.max_tokens = 300;
  expect_same(train_docs({path}, docs, cuda), train_docs({path}, docs));
  docs.negative = 1;
  docs.max_tokens.reset();
  expect_same(train_docs({path}, docs, cuda), train_docs({path}, docs));
  auto items = small_options<ItemOptions>(1);
  items.window = ItemOptions::kWholeSequence;
  const Path events = folder.write("events", planted_events(4, 25, 50, 14) + "solo,lone\n");
  expect_same(train_items({events}, items, cuda), train_items({events}, items));
}

TEST_F(OnGpu, DrawsWindowsAndSubsamplesAsTheCpuDoes) {
  auto options = small_options<WordOptions>(2);
  options.subsample = 0.002;
  const Path text = folder.write("text", planted_text(2, 10, 100, 150));
  const auto on_cpu = static_cast<double>(train_words({text}, options).account().predictions);
  EXPECT_NEAR(train_words({text}, options, cuda).account().predictions, on_cpu, 0.04 * on_cpu);
}

// One warp does not race, so the two models are the same.
TEST_F(OnGpu, TextThatDoesNotFitIsStreamedBesideTheKernel) {
  auto options = small_options<WordOptions>(1);
  options.subsample = 1e-4;
  const Path text = folder.write("text", planted_text(2, 10, 60, 700));
  const VectorModel resident = train_words({text}, options, cuda);
  EXPECT_LT(device->bytes_beside_kernels, 1000);
  device->room = 100'000;
  EXPECT_EQ(copy_of(train_words({text}, options, cuda).vectors()), copy_of(resident.vectors()));
  EXPECT_GT(device->bytes_beside_kernels, 100'000);
}

TEST_F(OnGpu, DocumentsFindPlantedGroupsAndNewOnesTheirPlace) {
  const Path table = folder.write("table", planted_documents(4, 10, 20));
  const std::string known = repeated("g2w1 of the g2w2 of the g2w3 g2w4 g2w5 ", 30);
  const Path texts = folder.write("new", known + "\n" + repeated("g0w1\n", 100) + "none\n" + known);
  for (const int mode : {0, 1, 2}) {
    auto options = small_options<DocOptions>(20);
    options.id_column = "id";
    options.window = 2;
    options.method = mode == 2 ? DocMethod::kDm : DocMethod::kDbow;
    options.train_words = mode == 1;
    options.optimizer = mode == 2 ? Optimizer::kAdagrad : Optimizer::kSgd;
    const DocModel model = train_docs({table}, options, cuda);
    EXPECT_GT(share_of_own_group(model), 0.9) << mode;

    model.infer_to({texts}, folder / "out", {.device = Device::kCuda});
    const std::string rows = read_file(folder / "out");
    const std::size_t start = rows.find("\n1,0,") + 5;
    std::string cells = rows.substr(start, rows.find('\n', start) - start);
    EXPECT_THAT(rows, AllOf(HasSubstr("\n102,1,0,0,"), HasSubstr("\n103,0," + cells + "\n")));
    std::ranges::replace(cells, ',', ' ');
    std::istringstream numbers(cells);
    const Query query{.vector = {std::istream_iterator<float>(numbers), {}}};
    const auto found = model.similar(std::span(&query, 1), {.top = 5});
    for (const Neighbour& near : found[0]) EXPECT_TRUE(near.key.starts_with("g2")) << mode;
  }
}

TEST_F(OnGpu, NodesFindPlantedGroups) {
  force_warps("2");
  const Path edges = folder.write("edges", planted_edges(4, 16, 400));
  auto walks = small_options<GraphOptions>(1);
  walks.method = GraphMethod::kNode2vec;
  walks.q = 0.5;
  walks.walks = 10;
  walks.walk_length = 10;
  EXPECT_GT(share_of_own_group(train_graph({edges}, walks, cuda)), 0.9);
  auto line = small_options<GraphOptions>(1);
  line.window = 5;
  line.method = GraphMethod::kLine;
  line.edge_samples = 10'000;
  const VectorModel both = train_graph({edges}, line, cuda);
  EXPECT_GT(share_of_own_group(both), 0.9);
  EXPECT_EQ(both.account().predictions, 2 * 10'000 * 6);
  line.order = Order::kFirst;
  EXPECT_GT(share_of_own_group(train_graph({edges}, line, cuda)), 0.9);
}

TEST_F(OnGpu, WalksFollowWeightsAndStopAtDeadEnds) {
  auto options = small_options<GraphOptions>(1);
  options.directed = options.weighted = true;
  options.window = 1;
  options.walks = 50;
  const VectorModel model =
      train_graph({folder.write("edges", "a b 1\nb c 1\nb d 1e-30\n")}, options, cuda);
  EXPECT_EQ(model.account().predictions, 50 * (4 + 2) * 6);
  EXPECT_FALSE(model.is_trained(model.find("d").value()));
  EXPECT_EQ(model.account().untrained, 1);
}

TEST_F(OnGpu, ARunMovesBetweenDevicesThroughItsCheckpoint) {
  auto options = small_options<WordOptions>(4);
  options.optimizer = Optimizer::kAdagrad;
  const Path text = folder.write("text", planted_text(4, 10, 100, 12));
  const auto stop_after = [](std::int64_t epochs) {
    return Monitor{.on_progress = [=](const Progress& now) { return now.epochs_done < epochs; }};
  };
  const RunOptions run{.output = folder / "m", .device = Device::kCuda};
  const Path checkpoint = folder / "m.checkpoint";
  const VectorModel whole = train_words({text}, options, run);
  EXPECT_THROW(train_words({text}, options, run, stop_after(2)), Interrupted);
  std::filesystem::copy(checkpoint, folder / "copy");
  EXPECT_EQ(copy_of(VectorModel(resume(folder / "copy")).vectors()), copy_of(whole.vectors()));

  EXPECT_THROW(resume(checkpoint, {.device = Device::kCpu}, stop_after(3)), Interrupted);
  const VectorModel moved(resume(checkpoint, cuda));
  EXPECT_NEAR(moved.account().loss.back(), whole.account().loss.back(), 0.05);
  EXPECT_GT(share_of_own_group(moved), 0.9);
}

// The rare words allow 100 warps, which would take the whole text at once.
TEST_F(OnGpu, AShortRunOrASmallVocabularyGetsFewWarpsAndTheCpusLoss) {
  device = std::make_shared<TestDevice>(gpu::kH100Multiprocessors);
  const Path few_words = folder.write("few", planted_text(4, 20, 2000, 100));
  auto options = small_options<WordOptions>(1);
  options.subsample = 1e-7;
  train_words({few_words}, options, cuda);
  EXPECT_EQ(device->most_warps, 2);

  std::string text = planted_text(4, 25, 600, 12);
  for (int word = 0; word < 3100; ++word) text += fmt::format("rare{}\n", word);
  const Path path = folder.write("text", text);
  options.subsample = 0;
  options.hierarchical = true;
  const double on_cpu = train_words({path}, options).account().loss.back();
  EXPECT_NEAR(train_words({path}, options, cuda).account().loss.back(), on_cpu, 0.03 * on_cpu);
  options.epochs = 20;
  options.subsample = 1e-7;
  train_words({path}, options, cuda);
  EXPECT_EQ(device->most_warps, 3);

  force_warps("many");
  EXPECT_THAT(message_of<OptionError>([&] { train_words({path}, options, cuda); }),
              HasSubstr("FIRTH_GPU_WARPS must be a whole number above 0"));
}

// The text is four blocks.
TEST_F(OnGpu, WarpsDoNotMeetInABlockOfDocuments) {
  const Path text = folder.write("text", planted_text(4, 10, 8, 4000));
  auto options = small_options<DocOptions>(1);
  options.subsample = 1e-3;
  force_warps("12");
  train_docs({text}, options, cuda);
  EXPECT_EQ(device->most_warps, 2);
}

// Python looks for Ctrl-C in such a check, which is due 50 ms after the last.
TEST_F(OnGpu, AnInterruptionIsSeenAfterEachLaunch) {
  const Path text = folder.write("text", planted_text(2, 10, 10, 12));
  std::int64_t epochs_done = -1;
  const Monitor slow{.on_progress = [&](const Progress& now) {
    if (now.epochs > 0) std::this_thread::sleep_for(std::chrono::milliseconds(60));
    epochs_done = now.epochs_done;
    return true;
  }};
  const Interruption once_launched([&] {
    if (device->most_warps > 0) throw Interrupted("Ctrl-C");
  });
  EXPECT_THROW(train_words({text}, small_options<WordOptions>(3), cuda, slow), Interrupted);
  EXPECT_EQ(epochs_done, 0);
}

TEST_F(OnGpu, RefusesWhatItCannotDo) {
  const Path text = folder.write("text", repeated("up down ", 500));
  auto options = small_options<WordOptions>(1);
  const auto train = [&] { train_words({text}, options, cuda); };
  const auto on_ranks = [&] {
    Group::run_as_threads(2,
                          [&](const Group& group) { firth::train(group, {text}, options, cuda); });
  };
  EXPECT_THAT(message_of<OptionError>(on_ranks), HasSubstr("without mpirun"));
  options.rate = 1e6;
  EXPECT_THAT(message_of<Error>(train), HasSubstr("diverged at --rate 1000000"));
  options.dim = 65'536;
  device->room = 500'000;
  EXPECT_THAT(message_of<Error>(train),
              HasSubstr("needs 1.1 MB on the GPU, which has room for 0.5"));
  options.deterministic = true;
  EXPECT_THAT(message_of<OptionError>(train), HasSubstr("--deterministic"));
}

}  // namespace
}  // namespace firth
