// What each kind of model asks the kernel to do.
#include "corpus/doc_corpus.h"
#include "corpus/graph_corpus.h"
#include "embed/course.h"
#include "embed/defaults.h"
#include "kernels/reference.h"
#include "support/support.h"

namespace firth {
namespace {

void for_each_plan(const Subject& subject, const std::function<void(const Plan&)>& visit) {
  Plan plan;
  const Share own = subject.examples->own_blocks();
  for (plan.task.block = own.first; plan.task.block < own.last; ++plan.task.block) {
    Random random(1, Stream::kTest, plan.task.block);
    subject.examples->load(plan);
    subject.examples->arrange(plan, random);
    visit(plan);
  }
}

Corpus graph_corpus(const Folder& folder, const std::string& edges, GraphOptions& options) {
  settle_options(options, nullptr);
  Corpus corpus = read_graph(std::vector{folder.write("edges", edges)}, options,
                             WordFilter({}, {}, {}), {1, folder.path()});
  fit_options(options, corpus);
  return corpus;
}

TEST(Paragraphs, EveryWordMeetsItsOwnDocumentOnceOnAnyRanks) {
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
    std::atomic<std::uint64_t> rounds = 0;
    Group::run_as_threads(ranks, [&](const Group& group) {
      const Corpus corpus =
          read_docs(inputs, options, WordFilter({}, {}, {}), {}, {1, folder.path(), {}, group});
      const std::size_t first_row = options.method == DocMethod::kDm ? corpus.vocabulary.size() : 0;
      for_each_plan(make_subject(corpus, options, group), [&](const Plan& plan) {
        for (std::size_t r = 0; r < plan.rounds.size(); ++r, ++rounds) {
          const auto own =
              std::span(plan.inputs).subspan(plan.rounds[r].first, plan.rounds[r].inputs());
          ASSERT_EQ(corpus.documents.keys[own[0] - first_row],
                    corpus.vocabulary.keys[plan.targets[r]]);
          ASSERT_EQ(std::ranges::count(own.subspan(1), plan.targets[r]), own.size() - 1);
        }
      });
    });
    EXPECT_EQ(rounds, tokens);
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
  for_each_plan(make_subject(corpus, options, Group()), [&](const Plan& plan) {
    for (const Id node : plan.targets) ++met[node];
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
  const Subject subject = make_subject(corpus, options, Group());
  const Objective objective(corpus.vocabulary.counts, corpus.frequencies, subject.recipe, Group());
  Parameters parameters(subject, corpus.vocabulary, objective, {});
  Schedule schedule(2, {0, 2}, 1, 1, Group());
  const Course course{subject.recipe, *subject.examples, objective, parameters, schedule};
  for (const bool second_order : {false, true}) {
    Plan plan{.task = {.block = second_order ? 1U : 0U}};
    course.complete(plan);
    // Rows 0 to 3 are of the first order, 4 to 7 of the second, and the rest are outputs.
    Matrix<float> rows(12, 3);
    Doubles before(12, std::vector<double>(3));
    Random random(1, Stream::kTest);
    for (std::size_t i = 0; i < 36; ++i)
      before[i / 3][i % 3] = rows[i / 3][i % 3] = random.uniform() - 0.5F;
    const Batch batch = course.batch(plan, {rows.data(), rows.stride()}, plan.inputs,
                                     {rows[8].data(), rows.stride()}, plan.outputs);
    train_rounds(batch);

    const auto loss = [&](const Doubles& at) {
      double total = 0;
      for (std::size_t r = 0; r < 4; ++r) {
        ReferenceRound round{.inputs = {plan.inputs[plan.rounds[r].first]},
                             .signs = copy_of(batch.signs.subspan(6 * r, 6))};
        for (const Slot output : batch.outputs.subspan(6 * r, 6))
          round.outputs.push_back(output + (second_order ? 8 : 0));
        EXPECT_TRUE(
            corpus.graph.has_arc(round.inputs[0] - (second_order ? 4 : 0), batch.outputs[6 * r]));
        total += round.loss(at, at);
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
