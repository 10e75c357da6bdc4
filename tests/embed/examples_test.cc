// What each kind of model asks the kernel to do.
#include "corpus/document_ids.h"
#include "embed/defaults.h"
#include "embed/training_context.h"
#include "kernels/reference.h"
#include "kinds/graph/graph_corpus.h"
#include "support/support.h"

namespace firth {
namespace {

void for_each_plan(const ModelSpec& spec, const std::function<void(const ExampleBatch&)>& visit) {
  ExampleBatch batch;
  const Range own = spec.examples->own_blocks();
  for (batch.task.block = own.first; batch.task.block < own.last; ++batch.task.block) {
    Random random(1, Stream::kTest, batch.task.block);
    spec.examples->load(batch);
    spec.examples->arrange(batch, random);
    visit(batch);
  }
}

Corpus graph_corpus(const Folder& folder, const std::string& edges, GraphOptions& options) {
  settle_options(options, nullptr);
  Corpus corpus = read_graph(std::vector{folder.write("edges", edges)}, options,
                             WordFilter({}, {}, {}), {1, folder.path()});
  fit_options(options, corpus);
  return corpus;
}

TEST(DocumentExamples, EveryWordMeetsItsOwnDocumentOnceOnAnyRanks) {
  const Folder folder;
  std::string text;  // Line n repeats the word n.
  std::uint64_t tokens = 0;
  for (int line = 1; line <= 300; ++line) {
    const std::size_t length = line == 40 ? 20'000 : line % 7 * (line % 50);
    text += repeated(std::to_string(line) + " ", length) + "\n";
    tokens += length;
  }
  const std::vector inputs = {folder.write("text", text)};
  for (const auto& [ranks, method] :
       {std::pair(1, DocMethod::kDm), {3, DocMethod::kDbow}, {8, DocMethod::kDm}}) {
    DocOptions options;
    options.method = method;
    options.subsample = 0;
    settle_options(options, nullptr);
    std::atomic<std::uint64_t> steps = 0;
    Group::run_as_threads(ranks, [&](const Group& group) {
      const Corpus corpus =
          read_docs(inputs, options, WordFilter({}, {}, {}), {}, {1, folder.path(), {}, group});
      const std::size_t first_row = options.method == DocMethod::kDm ? corpus.vocabulary.size() : 0;
      for_each_plan(make_subject(corpus, options, group), [&](const ExampleBatch& batch) {
        for (std::size_t r = 0; r < batch.steps.size(); ++r, ++steps) {
          const auto own =
              std::span(batch.inputs).subspan(batch.steps[r].first, batch.steps[r].inputs());
          ASSERT_EQ(corpus.documents.keys[own[0] - first_row],
                    corpus.vocabulary.keys[batch.targets[r]]);
          ASSERT_EQ(std::ranges::count(own.subspan(1), batch.targets[r]), own.size() - 1);
        }
      });
    });
    EXPECT_EQ(steps, tokens);
  }
}

TEST(Walks, StartEquallyOftenFromEveryNodeWithAnArc) {
  const Folder folder;
  std::string edges;
  for (int node = 0; node < 500; ++node) edges += std::to_string(node) + " sink\n";
  GraphOptions options;
  options.directed = true;
  options.walks = 7;
  options.subsample = 0;
  const Corpus corpus = graph_corpus(folder, edges, options);
  std::vector<int> met(501);
  for_each_plan(make_subject(corpus, options, Group()), [&](const ExampleBatch& batch) {
    for (const Id node : batch.targets) ++met[node];
  });
  EXPECT_EQ(met[0], 7 * 500);
  EXPECT_EQ(std::ranges::count(met, 7), 500);
}

// With a tiny rate, a block's steps add up to the gradient of its loss. In the first order a row is
// both an input and an output.
TEST(Line, MovesAlongFiniteDifferencesOfItsLoss) {
  constexpr double kRate = 1e-3;
  const Folder folder;
  GraphOptions options;
  options.method = GraphMethod::kLine;
  options.dim = 6;
  options.edge_samples = 4;
  options.rate = kRate;
  const Corpus corpus = graph_corpus(folder, "a b\nb c\nc d\na c\n", options);
  const ModelSpec spec = make_subject(corpus, options, Group());
  const Objective objective(corpus.vocabulary.counts, corpus.frequencies, spec.hyper, Group());
  Parameters parameters(spec, corpus.vocabulary, objective, {});
  Schedule schedule(2, {0, 2}, 1, 1, Group());
  const TrainingContext context{spec.hyper, *spec.examples, objective, parameters, schedule};
  for (const bool second_order : {false, true}) {
    ExampleBatch batch{.task = {.block = second_order ? 1U : 0U}};
    context.complete(batch);
    // Rows 0 to 3 are of the first order, 4 to 7 of the second, and the rest are outputs.
    Matrix<float> rows(12, 3);
    Doubles before(12, std::vector<double>(3));
    Random random(1, Stream::kTest);
    for (std::size_t i = 0; i < 36; ++i)
      before[i / 3][i % 3] = rows[i / 3][i % 3] = random.uniform() - 0.5F;
    const WindowBatch windows = context.batch(batch, {rows.data(), rows.stride()}, batch.inputs,
                                              {rows[8].data(), rows.stride()}, batch.outputs);
    train_windows(windows);

    const auto loss = [&](const Doubles& at) {
      double total = 0;
      for (std::size_t r = 0; r < 4; ++r) {
        ReferenceStep step{.inputs = {batch.inputs[batch.steps[r].first]},
                           .signs = copy_of(windows.signs.subspan(6 * r, 6))};
        for (const Slot output : windows.outputs.subspan(6 * r, 6))
          step.outputs.push_back(output + (second_order ? 8 : 0));
        EXPECT_TRUE(
            corpus.graph.has_arc(step.inputs[0] - (second_order ? 4 : 0), windows.outputs[6 * r]));
        total += step.loss(at, at);
      }
      return total;
    };
    for (std::size_t i = 0; i < 36; ++i) {
      Doubles nudged = before;
      nudged[i / 3][i % 3] += 1e-6;
      EXPECT_NEAR((rows[i / 3][i % 3] - before[i / 3][i % 3]) / kRate,
                  (loss(before) - loss(nudged)) / 1e-6, 0.02);
    }
  }
}

}  // namespace
}  // namespace firth
