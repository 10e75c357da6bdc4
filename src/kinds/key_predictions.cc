#include "kinds/key_predictions.h"

#include "base/stopwatch.h"
#include "base/workers.h"
#include "formats/table_writer.h"
#include "kinds/list.h"
#include "model/vector_tables.h"

namespace firth {

void check_prediction(const ModelFile& model, const std::vector<Path>& inputs,
                      PredictOptions options) {
  check(options_of(options));
  const bool names_ends = !options.source_column.empty() || !options.target_column.empty();
  if (options.labels.empty()) {
    if (inputs.empty()) fail<OptionError>("give an input, or --labels for a model of vectors");
    if (names_ends && kind_of(model).info.input != InputType::kEdges)
      fail<OptionError>("--source-column and --target-column are for a graph's pairs of nodes");
    return;
  }
  if (model.has_labels() || !model.has(kVectorsTensor))
    fail<OptionError>("--labels is for a model of vectors, and {} is not one", model.name());
  const auto is_set = [](const Option& each) { return !each.get().empty(); };
  if (!inputs.empty() || names_ends || !options.keep.empty() ||
      std::ranges::any_of(input_options(options), is_set)) {
    fail<OptionError>(
        "--labels predicts for the model's own keys, and takes no input, no flag of one, and no "
        "--keep");
  }
}

Account predict_for_keys(const ModelFile& model, const std::vector<Path>& inputs,
                         const PredictOptions& options, const Monitor& monitor,
                         const TakePrediction& take) {
  const Stopwatch stopwatch;
  const TakePrediction take_likely = [&](const KeyPrediction& each) {
    if (!options.threshold || each.probability >= static_cast<float>(*options.threshold))
      take(each);
  };
  Account account;
  if (options.labels.empty()) {
    account = kind_of(model).predict_links(model, inputs, options, monitor, take_likely);
  } else {
    const std::size_t top = options.top.value_or(options.threshold ? kMaxKeys : 1);
    predict_labels(model, options.labels, top, thread_count(options.threads), monitor, take_likely);
  }
  account.seconds.total = stopwatch.seconds();
  return account;
}

Account write_key_predictions(const ModelFile& model, const std::vector<Path>& inputs,
                              const Path& output, const PredictOptions& options,
                              const Monitor& monitor) {
  using enum TableWriter::Type;
  const bool of_labels = !options.labels.empty();
  std::vector<ColumnBuffer> columns = {{"source"}, {"target"}};
  if (of_labels) columns = {{"id"}, {"rank", kInteger}, {"label"}};
  columns.push_back({"probability", kFloat});
  Output file(output, Compression::kByName);
  TableWriter table(file, std::move(columns));
  Account account =
      predict_for_keys(model, inputs, options, monitor, [&](const KeyPrediction& row) {
        table.add_text(row.key);
        if (of_labels) table.add_integer(static_cast<std::int64_t>(row.rank));
        table.add_text(row.guess);
        table.add_float(row.probability);
      });
  table.finish();
  file.commit();
  return account;
}

}  // namespace firth
