#include "kinds/docs/doc_inference.h"

#include <cmath>
#include <numeric>

#include "io/encoded_text.h"
#include "kinds/list.h"
#include "model/vector_tables.h"

namespace firth {
namespace {

constexpr Id kTheDocument = kDropped;  // No word's key.
constexpr std::size_t kRowsAtOnce = 64;

DocOptions options_for_inference(const ModelFile& model) {
  const ModelOptions stored = stored_options(model);
  if (!std::holds_alternative<DocOptions>(stored))
    fail<DataError>("{} is a model of {}, and not of docs", model.name(), model.kind());
  DocOptions options = std::get<DocOptions>(stored);
  if (!options.negative || !options.subsample || !options.rate || !options.optimizer)
    model.fail_damaged("its options are incomplete");
  options.dim = vector_table(model).width();
  return options;
}

Hyperparameters averaged(Hyperparameters hyper) {
  hyper.average = true;
  return hyper;
}

std::span<const float> frozen_rows(const ModelFile& model, const std::string& name,
                                   std::size_t rows) {
  if (rows == 0) return {};
  const TensorView<float> table = model.table<float>(name, rows);
  if (table.width() != vector_table(model).width())
    model.fail_damaged("its tables differ in dimension");
  return table.all();
}

}  // namespace

void fail_inference_diverged() { fail<Error>("inference diverged; train with a lower --rate"); }

DocInference::DocInference(const ModelFile& model)
    : DocInference(model, options_for_inference(model)) {}

DocInference::DocInference(const ModelFile& model, const DocOptions& options)
    : hyper_(averaged({options, options})),
      with_words_(options.method == DocMethod::kDm),
      frequencies_(model.words().counts().all()),
      windows_(frequencies_, hyper_),
      objective_(frequencies_, frequencies_, hyper_, Group()),
      words_(frozen_rows(model, kWordsTensor, with_words_ ? model.words().size() : 0)),
      outputs_(frozen_rows(model, kOutputTensor, objective_.word_rows())),
      tree_(frozen_rows(model, kTreeTensor, objective_.tree_rows())) {}

std::vector<float> DocInference::infer(std::span<const Id> words, std::uint64_t seed) const {
  const std::size_t dim = hyper_.dim;
  const std::size_t most_in_step =
      2 * hyper_.window + 1 + hyper_.negative + LogisticObjective::kLongestPath;
  const bool adagrad = hyper_.adagrad;
  Matrix<float> rows(1 + kRowsAtOnce + most_in_step, padded<float>(dim) * (adagrad ? 2 : 1),
                     Backing::kAsUsed);
  ExampleBatch batch;
  const auto epochs = static_cast<double>(hyper_.epochs);
  for (std::size_t epoch = 0; epoch < hyper_.epochs; ++epoch) {
    Random random(seed, Stream::kBlock, epoch);
    batch.inputs.assign(words.begin(), words.end());
    windows_.make_examples(batch, {0, words.size()}, std::span(&kTheDocument, 1), with_words_,
                           random);
    objective_.choose_outputs(batch, random);
    const auto done = static_cast<double>(epoch);
    run(batch, done / epochs, (done + 1) / epochs, rows);
  }
  return {rows[0].begin(), rows[0].begin() + dim};
}

// The kernel updates every row that it is given. So each use of a frozen row gets a scratch copy of
// its own, whose update is thrown away.
void DocInference::run(const ExampleBatch& batch, double start, double end,
                       Matrix<float>& rows) const {
  const std::size_t dim = hyper_.dim;
  const auto rate_at = [&](std::size_t step) {
    const double share = static_cast<double>(step) / static_cast<double>(batch.steps.size());
    return hyper_.rate_at(start + (end - start) * share);
  };
  std::size_t next_output = 0;
  std::vector<Slot> inputs;
  std::vector<Slot> outputs;
  std::vector<Step> steps;
  for (std::size_t first = 0; first < batch.steps.size(); first += steps.size()) {
    Slot used = 0;
    const auto copy = [&](std::span<const float> table, std::size_t row) {
      std::ranges::copy(table.subspan(row * dim, dim), rows[++used].begin());
      return used;
    };
    inputs.assign(1, 0);  // The kernel needs a centre, and skips it. This one serves every step.
    outputs.clear();
    steps.clear();
    while (used < kRowsAtOnce && first + steps.size() < batch.steps.size()) {
      const Step& step = batch.steps[first + steps.size()];
      const auto at = static_cast<std::uint32_t>(inputs.size());
      for (const Id key : std::span(batch.inputs).subspan(step.first, step.inputs()))
        inputs.push_back(key == kTheDocument ? 0 : copy(words_, key));
      for (const Id key : std::span(batch.outputs).subspan(next_output, step.outputs)) {
        const std::size_t leaves = objective_.word_rows();
        outputs.push_back(key < leaves ? copy(outputs_, key) : copy(tree_, key - leaves));
      }
      next_output += step.outputs;
      steps.push_back({at, 0, at + step.inputs(), step.outputs});
    }
    const Rows memory = {rows.data(), rows.stride()};
    const double loss = train_windows(
        {.dim = dim,
         .input_rows = memory,
         .output_rows = memory,
         .inputs = inputs,
         .outputs = outputs,
         .signs = std::span(batch.signs).subspan(next_output - outputs.size(), outputs.size()),
         .steps = steps,
         .average = true,
         .adagrad = hyper_.adagrad,
         .first_rate = rate_at(first),
         .last_rate = rate_at(first + steps.size())});
    if (std::isnan(loss)) fail_inference_diverged();
  }
}

}  // namespace firth
