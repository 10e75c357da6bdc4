#include "gpu/test_device.h"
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

TEST_F(OnGpu, SamplesMoreTopicsThanSharedMemoryHolds) {
  const Texts texts = random_texts(5, 3);
  const EncodedText text = encode_texts(texts);
  const Priors priors{.alpha = std::vector(gpu::kMostSharedTopics + 1, 1e-3), .beta = 0.05};
  GpuSampler chain(text, 5, priors.alpha.size(), 1, device);
  chain.start(1);
  const double before = log_joint(texts, state_of(chain), priors, 5);
  for (int sweep = 0; sweep < 3; ++sweep) chain.sweep(priors, 1, sweep, true, {});
  expect_exact_counts(chain, texts, 5, priors);
  EXPECT_GT(log_joint(texts, state_of(chain), priors, 5), before + 100);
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
