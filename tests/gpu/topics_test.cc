#include <fmt/format.h>

#include <thread>

#include "base/interruption.h"
#include "gpu/test_device.h"
#include "platform/machine.h"
#include "topics/chains.h"
#include "topics/gpu_sampler.h"

namespace firth {
namespace {

// The first document is long enough to have counts, and the last is read token by token.
TEST_F(OnGpu, VisitsStatesAsThePosteriorSays) {
  const Texts texts = {{0, 1, 0}, {}, {2, 0}};
  const EncodedText text = encode_texts(texts);
  GpuSampler chain(text, 3, 2, 1, device);
  expect_posterior(chain, texts, 3, {.alpha = {0.5, 1.2}, .beta = 0.4}, 6000);
}

TEST_F(OnGpu, DrawsOneTokenFromItsConditionalAmongManyTopics) {
  const EncodedText text = encode_texts({{0}});
  GpuSampler chain(text, 40, 53, 1, device);
  expect_conditional(chain, 2500);
}

TEST_F(OnGpu, RacingWarpsKeepExactCounts) {
  const Texts texts = random_texts(30, 150);
  const EncodedText text = encode_texts(texts);
  for (const auto& [topics, room] : {std::pair(1, 1 << 30), {45, 1 << 30}, {45, 70'000}}) {
    device->room = room;
    device->bytes_beside_kernels = 0;
    const Priors priors{.alpha = std::vector(topics, 0.1), .beta = 0.05};
    GpuSampler chain(text, 30, topics, 3, device);
    chain.start(1);
    for (int sweep = 0; sweep < (topics > 1 ? 2 : 1); ++sweep) {
      chain.sweep(priors, 1, sweep, true, {});
      expect_exact_counts(chain, texts, 30, priors);
    }
    EXPECT_EQ(device->bytes_beside_kernels > 100'000, room < 100'000);
  }
  EXPECT_EQ(device->most_warps, 2);
}

// The emulator refuses a launch whose shared memory would keep some of the warps waiting.
TEST_F(OnGpu, SamplesAnyNumberOfTopicsWithAllItsWarps) {
  force_warps("32");
  const Texts texts = random_texts(40, 6);
  const EncodedText text = encode_texts(texts);
  for (const std::size_t topics : {1024, 1025, 10'000}) {
    const Priors priors{.alpha = std::vector(topics, 1e-3), .beta = 0.05};
    GpuSampler chain(text, 40, topics, 1, device);
    chain.start(1);
    const double before = log_joint(texts, state_of(chain), priors, 40);
    for (int sweep = 0; sweep < 3; ++sweep) chain.sweep(priors, 1, sweep, true, {});
    expect_exact_counts(chain, texts, 40, priors);
    EXPECT_GT(log_joint(texts, state_of(chain), priors, 40), before + 100);
  }
  EXPECT_EQ(device->most_warps, 32);
}

// The CPU's sparse counts for these words would take a few megabytes.
TEST_F(OnGpu, TheHostMustHaveRoomForTheDenseCounts) {
  TopicOptions options;
  options.topics = 30'000;
  options.min_count = 1;
  std::string text;
  for (std::size_t word = available_memory() / (2 * 30'000); word > 0; --word)
    text += fmt::format("w{}{}", word, word % 100 == 0 ? '\n' : ' ');
  const Path path = folder.write("text", text);
  EXPECT_THAT(message_of<MemoryError>([&] { train_topics({path}, options, cuda); }),
              AllOf(HasSubstr("lower --topics from 30000"), HasSubstr("--device cpu")));
}

TEST_F(OnGpu, AnInterruptionIsSeenInASweep) {
  const EncodedText text = encode_texts({{0}});
  GpuSampler chain(text, 1, 2, 1, device);
  chain.start(1);
  const Interruption at_once([] { throw Interrupted("Ctrl-C"); });
  std::this_thread::sleep_for(std::chrono::milliseconds(60));
  EXPECT_THROW(chain.sweep({.alpha = {1, 1}, .beta = 1}, 1, 0, true, {}), Interrupted);
}

TEST_F(OnGpu, TopicsReachTheCpusLikelihoodAndMoveBetweenDevices) {
  const Path text = folder.write("text", planted_text(3, 8, 30, 40) + "\n");
  TopicOptions options;
  options.topics = 3;
  options.sweeps = 30;
  options.alpha = 0.1;
  options.fixed_priors = true;
  const double on_cpu = train_topics({text}, options).account().log_likelihood.back();
  const RunOptions run{.output = folder / "m", .device = Device::kCuda};
  const TopicModel whole = train_topics({text}, options, run);
  EXPECT_NEAR(whole.account().log_likelihood.back(), on_cpu, 0.03);
  for (const TopicSummary& topic : whole.summarize(8)) {
    for (const TopicWord& word : topic.frequent) EXPECT_EQ(word.key[1], topic.frequent[0].key[1]);
  }

  const Monitor stop{.on_progress = [](const Progress& now) { return now.epochs_done < 27; }};
  EXPECT_THROW(train_topics({text}, options, {.output = folder / "m"}, stop), Interrupted);
  EXPECT_NEAR(resume(folder / "m.checkpoint", cuda).account().log_likelihood.back(), on_cpu, 0.03);

  options.init = folder / "m";
  options.sweeps = 2;
  const TopicModel second = train_topics({text}, options, cuda);
  EXPECT_NEAR(second.summarize(1)[0].share, 1.0 / 3, 0.02);
  EXPECT_THAT(message_of<OptionError>(
                  [&] { second.infer_to({text}, folder / "out", {.device = Device::kCuda}); }),
              HasSubstr("only document vectors"));
  EXPECT_THROW(second.score({text}, {.device = Device::kCuda}), OptionError);
  device->room = 100;
  EXPECT_THAT(message_of<Error>([&] { train_topics({text}, options, cuda); }),
              HasSubstr("fewer --topics"));
}

}  // namespace
}  // namespace firth
