#include "classify/classifier_trainer.h"

#include <cmath>

#include "base/ordered_loop.h"
#include "classify/calibration.h"
#include "classify/label_clusters.h"
#include "classify/label_examples.h"
#include "classify/label_objective.h"
#include "classify/starting_rows.h"
#include "embed/vector_trainer.h"
#include "json/json.h"
#include "model/vector_tables.h"

namespace firth {
namespace {

// A label with no more texts than this may be missing from a fair sample.
constexpr std::uint64_t kFewTexts = 5;

// By then the scores have nearly their final size, and the texts that calibrated them can still be
// trained on.
std::size_t epochs_before_calibration(std::size_t epochs) {
  return std::clamp<std::size_t>(divide_up(3 * epochs, 5), 1, std::max<std::size_t>(epochs - 1, 1));
}

// A base class, since the spec views it.
struct ClassifierParts {
  ClassifierSettings settings;
  ChosenFeatures features;
  std::uint64_t texts = 0;  // That the labels' counts are of, those of --init included.
  LabelTree tree;
  const LabelObjective* objective = nullptr;
  std::size_t calibrated_from = 0;  // An epoch; or 0 if the calibration stays as it is.
};

class ClassifierTrainer final : private ClassifierParts, public VectorTrainer {
 public:
  ClassifierTrainer(ClassifierParts parts, const Corpus& corpus, ModelSpec spec,
                    const Resources& resources)
      : ClassifierParts(std::move(parts)),
        VectorTrainer(corpus, std::move(spec), resources),
        labelled_(corpus),
        ranks_(resources.group),
        workers_(resources.threads) {}

  void train(const std::function<bool()>& keep_going) override {
    const auto is_due = [this] {
      return std::cmp_greater_equal(progress().epochs_done, calibrated_from);
    };
    const bool was_due = is_due();
    VectorTrainer::train(keep_going);
    if (is_due() && !was_due) calibrate();
  }

  ModelDraft draft(bool state, StreamingGather& gather) const override {
    ModelDraft draft = VectorTrainer::draft(state, gather);
    settings.save(draft);
    draft.set("labels", {{"texts", texts}});
    std::ranges::move(key_tensors(labelled_.labels, kLabelsPrefix),
                      std::back_inserter(draft.tensors));
    draft.tensors.push_back(tensor_of(kFeatureWeightsTensor, std::span(features.weights)));
    draft.tensors.push_back(tensor_of(kLabelOffsetsTensor, objective->offsets()));
    if (!features.index.empty()) draft.tensors.push_back(bucket_index_tensor(features.index));
    if (settings.tree) {
      const std::span children(tree.children());
      draft.tensors.push_back(
          streamed_tensor<Id>(kLabelTreeTensor, {children.size(), 2},
                              [children](const Sink& sink) { sink(bytes_of(children)); }));
    }
    return draft;
  }

 private:
  void calibrate() {
    const TrainingContext& training = context();
    const LabelledBlocks blocks(labelled_);
    Calibrator calibrator(settings);
    std::size_t next = blocks.own().first;
    OrderedLoop::run(workers_, [&](OrderedLoop& loop) {
      Worker worker = training.parameters.store().worker();
      ExampleBatch batch;
      const auto take = [&] {
        while (next < blocks.own().last && !blocks.calibrates(next)) ++next;
        batch.task = {.block = next};
        return next++ < blocks.own().last;
      };
      while (loop.take(take)) {
        blocks.load(batch.task.block, batch.text);
        training.make_batch(batch);
        Calibrator own(settings);
        {
          const BatchLease lease(worker, batch, training.parameters.tables().size());
          objective->score(batch, lease.tables(), std::bind_front(&Calibrator::add, &own));
        }
        if (!loop.hand_on([&] { calibrator.append(own); })) return;
      }
    });
    settings.calibration = calibrator.fit(ranks_);
  }

  const Corpus& labelled_;
  Communicator ranks_;
  std::size_t workers_;
};

std::uint64_t texts_behind_labels(const ModelFile& classifier) {
  const Json section = classifier.section("labels");
  if (!section.contains("texts") || !section["texts"].is_number_unsigned())
    classifier.fail_damaged("its metadata is malformed");
  return section["texts"];
}

// fastText knows only Huffman's tree.
LabelTree choose_label_tree(const ClassifierRequest& request, const ClassifierTables* old,
                            std::span<const float> weights) {
  const Vocabulary& labels = request.corpus.labels;
  if (!request.settings.tree) return {};
  if (request.settings.mean) return LabelTree::huffman(labels.counts);
  if (old != nullptr && old->labels.size() == labels.size())
    return old->tree.renumbered(numbers_of_old_labels(*old, labels));
  return cluster_labels(request.corpus, weights, request.resources.group);
}

ClassifierParts choose_parts(const ClassifierRequest& request) {
  const ModelFile* const earlier =
      request.init && request.init->has_labels() ? request.init.get() : request.checkpoint;
  const auto old =
      earlier == nullptr ? nullptr : std::make_unique<const ClassifierTables>(*earlier);
  if (old && old->space.weights.empty()) old->model.fail_damaged("its rows have no weights");
  const std::uint64_t old_texts = old ? texts_behind_labels(old->model) : 0;
  if (old && request.checkpoint != nullptr) {
    const FeatureSpace& space = old->space;
    return {
        space.settings,
        {{space.index.begin(), space.index.end()}, {space.weights.begin(), space.weights.end()}},
        old_texts,
        old->tree};
  }
  ChosenFeatures features =
      choose_features(request.corpus, request.settings, old.get(), request.resources);
  LabelTree tree = choose_label_tree(request, old.get(), features.weights);
  return {request.settings, std::move(features), request.corpus.account.records + old_texts,
          std::move(tree)};
}

// Without the counts that come from --init.
std::vector<std::uint64_t> texts_of_labels(const Corpus& corpus, const Group& group) {
  const std::size_t words = corpus.vocabulary.size();
  std::vector<std::uint64_t> texts(corpus.labels.size());
  corpus.text.for_each_token([&](std::size_t /*record*/, Id id) {
    if (id >= words) ++texts[id - words];
  });
  Communicator(group).all_reduce(texts);
  return texts;
}

// Rows of features start at zero, so that a rare one adds no noise. Output rows of about unit
// length break the symmetry, unless the rows of --init do.
std::vector<TableSpec> classifier_tables(const ClassifierRequest& request, ClassifierParts& parts) {
  const Corpus& corpus = request.corpus;
  const ClassifierSettings& settings = parts.settings;
  TensorSpec features = {.name = kFeatureRowsTensor, .rows = parts.features.weights.size()};
  TensorSpec outputs = {.name = kOutputTensor, .rows = settings.outputs(corpus.labels.size())};
  if (!request.init) {
    outputs.spread = unit_spread(std::max<std::size_t>(settings.dim, 1));
  } else if (request.init->has_labels()) {
    auto starts = start_from_classifier(request.init, std::move(parts.features.old_rows),
                                        corpus.labels, parts.tree, request.monitor);
    features.initial = std::move(starts[0]);
    outputs.initial = std::move(starts[1]);
  } else {
    features.initial = start_from_vectors(request.init, corpus.vocabulary.keys);
  }
  if (settings.dim == 0) return {{{features}}};
  return {{{features}}, {{outputs}, settings.tree ? 1U : 64U}};
}

}  // namespace

std::unique_ptr<Trainer> make_classifier_trainer(const ClassifierRequest& request) {
  const Corpus& corpus = request.corpus;
  ClassifierParts parts = choose_parts(request);
  Hyperparameters hyper({.dim = parts.settings.width(corpus.labels.size()),
                         .negative = 0,
                         .subsample = 0,
                         .epochs = request.options.epochs.value(),
                         .rate = request.options.rate,
                         .optimizer = Optimizer::kSgd},
                        request.options);
  hyper.average = true;  // A text is one example.
  auto objective = std::make_unique<LabelObjective>(parts.settings, parts.tree,
                                                    corpus.labels.counts, parts.texts, hyper);
  parts.calibrated_from = epochs_before_calibration(hyper.epochs);
  if (!request.options.init.empty()) {
    const std::vector<std::uint64_t> counts = texts_of_labels(corpus, request.resources.group);
    objective->train_with_priors(counts, corpus.records);
    // Texts of only some labels would fit the one scale to those.
    if (!std::ranges::equal(counts, corpus.labels.counts,
                            [](auto now, auto ever) { return now > 0 || ever <= kFewTexts; }))
      parts.calibrated_from = 0;
  }
  parts.objective = objective.get();
  const FeatureSpace space = {parts.settings, corpus.vocabulary.size(), parts.features.index,
                              parts.features.weights};
  ModelSpec spec = {.hyper = hyper,
                    .keys = &corpus.vocabulary,
                    .tables = classifier_tables(request, parts),
                    .examples = std::make_unique<LabelExamples>(
                        corpus, space, parts.calibrated_from, request.resources.threads),
                    .objective = std::move(objective)};
  request.reserve_memory(
      {table_bytes(spec), advice("give a --dim below {}, or keep fewer than {} rows with "
                                 "--min-count, --buckets or --word-ngrams 1",
                                 hyper.dim, space.rows())});
  auto trainer = std::make_unique<ClassifierTrainer>(std::move(parts), corpus, std::move(spec),
                                                     request.resources);
  if (request.checkpoint != nullptr) trainer->restore(*request.checkpoint);
  return trainer;
}

}  // namespace firth
