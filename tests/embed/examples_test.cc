// What each kind of model asks the kernel to do.
#include "embed/executors/executor.h"
#include "kernels/reference.h"
#include "kinds/vector_kind.h"
#include "support/support.h"

namespace firth {
namespace {

void for_each_own_batch(const ModelSpec& spec,
                        const std::function<void(const ExampleBatch&)>& visit) {
  ExampleBatch batch;
  const Range own = spec.examples->own_blocks();
  for (batch.task.block = own.first; batch.task.block < own.last; ++batch.task.block) {
    Random random(1, Stream::kTest, batch.task.block);
    spec.examples->load(batch);
    spec.examples->make_examples(batch, random);
    visit(batch);
  }
}

// A kind's corpus and spec, as training would make them.
struct Described {
  Described(const Path& input, ModelOptions options, const Group& group = Group())
      : corpus(read(input, options, group)),
        spec(dynamic_cast<const VectorKind&>(kind_of(options)).describe(options, corpus, group)) {}

  static Corpus read(const Path& input, ModelOptions& options, const Group& group) {
    kind_of(options).resolve_defaults(options, nullptr);
    WordFilter filter({}, {}, {});
    return kind_of(options).read(
        options, {{&input, 1}, filter, nullptr, {1, input.parent_path(), {}, group}});
  }

  Corpus corpus;
  ModelSpec spec;
};

// docs/architecture.md follows this example.
TEST(Manual, FollowsOneSentenceToItsUpdatedRows) {
  const Folder folder;
  WordOptions options;
  options.dim = 2;
  options.window = 2;
  options.negative = 1;
  options.subsample = 0;
  options.rate = 0.5;
  const Described words(folder.write("text", "The cat sat on the mat.\n"), options);
  ExampleBatch batch;
  Random random(1, Stream::kBlock);
  words.spec.examples->load(batch);
  EXPECT_THAT(batch.text, ElementsAre(0, 1, 2, 3, 0, 4, kEndOfRecord));
  words.spec.examples->make_examples(batch, random);
  words.spec.objective->choose_outputs(batch, random);
  std::vector<std::array<Id, 5>> steps;
  for (const Step& step : batch.steps) {
    const std::size_t at = 2 * steps.size();
    steps.push_back({step.first, step.centre, step.last, batch.outputs[at], batch.outputs[at + 1]});
  }
  EXPECT_EQ(steps, (std::vector<std::array<Id, 5>>{{0, 0, 2, 0, 3},
                                                   {0, 1, 4, 1, 3},
                                                   {0, 2, 5, 2, 0},
                                                   {1, 3, 6, 3, 4},
                                                   {3, 4, 6, 0, 3},
                                                   {4, 5, 6, 4, 4}}));

  Parameters parameters(words.spec, {});
  Worker worker = parameters.store().worker();
  const BatchLease lease(worker, batch, 2);
  const auto is = [&](std::size_t table, Id id, float x, float y) {
    const float* const row = lease.tables()[table].rows[id];
    return std::abs(row[0] - x) < 1e-3 && std::abs(row[1] - y) < 1e-3;
  };
  EXPECT_TRUE(is(kInputTable, 1, -0.278F, -0.376F) && is(kInputTable, 2, 0.181F, 0.157F));
  batch.steps.resize(2);
  Workspace workspace{.dim = 2};
  words.spec.objective->train(batch, lease.tables(), workspace);
  EXPECT_TRUE(is(kOutputTable, 0, -0.070F, -0.094F) && is(kInputTable, 2, 0.163F, 0.133F));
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
    std::atomic<std::uint64_t> steps = 0;
    Group::run_as_threads(ranks, [&](const Group& group) {
      const Described docs(inputs[0], options, group);
      const Corpus& corpus = docs.corpus;
      const std::size_t first_row = options.method == DocMethod::kDm ? corpus.vocabulary.size() : 0;
      for_each_own_batch(docs.spec, [&](const ExampleBatch& batch) {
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
  std::vector<int> met(501);
  for_each_own_batch(Described(folder.write("edges", edges), options).spec,
                     [&](const ExampleBatch& batch) {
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
  const Described line(folder.write("edges", "a b\nb c\nc d\na c\n"), options);
  for (const bool second_order : {false, true}) {
    ExampleBatch batch{.task = {.block = second_order ? 1U : 0U}};
    Random draws(1, Stream::kBlock);
    line.spec.examples->make_examples(batch, draws);
    line.spec.objective->choose_outputs(batch, draws);
    // Rows 0 to 3 are of the first order, 4 to 7 of the second, and the rest are outputs.
    Matrix<float> rows(12, 3);
    Doubles before(12, std::vector<double>(3));
    Random random(1, Stream::kTest);
    for (std::size_t i = 0; i < 36; ++i)
      before[i / 3][i % 3] = rows[i / 3][i % 3] = random.uniform() - 0.5F;
    const std::array<LeasedRows, 2> tables = {{{{rows.data(), rows.stride()}, batch.inputs},
                                               {{rows[8].data(), rows.stride()}, batch.outputs}}};
    Workspace workspace{.dim = 3};
    line.spec.objective->train(batch, tables, workspace);
    const auto outputs = second_order ? std::span(batch.outputs) : std::span(batch.inputs).last(24);

    const auto loss = [&](const Doubles& at) {
      double total = 0;
      for (std::size_t r = 0; r < 4; ++r) {
        ReferenceStep step{
            .inputs = {batch.inputs[batch.steps[r].first]},
            .signs = copy_of(std::span(std::as_const(batch.signs)).subspan(6 * r, 6))};
        for (const Slot output : outputs.subspan(6 * r, 6))
          step.outputs.push_back(output + (second_order ? 8 : 0));
        EXPECT_TRUE(
            line.corpus.graph.has_arc(step.inputs[0] - (second_order ? 4 : 0), outputs[6 * r]));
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
