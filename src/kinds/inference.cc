#include "kinds/inference.h"

#include <algorithm>

#include "base/fail.h"
#include "base/progress.h"
#include "base/stopwatch.h"
#include "base/workers.h"
#include "formats/bag_of_words.h"
#include "formats/input_part.h"
#include "json/json.h"
#include "kinds/list.h"
#include "kinds/text_options.h"
#include "model/topic_export.h"
#include "options/option_lists.h"

namespace firth {

std::vector<std::string> Inferrer::headings() const {
  std::vector<std::string> all(width);
  for (std::size_t i = 0; i < width; ++i) all[i] = fmt::format("{}_{}", column, i);
  return all;
}

NewDocuments read_new_documents(const ModelFile& model, const Lexicon& lexicon,
                                const std::vector<Path>& inputs, const Path& output,
                                InferOptions options, const Monitor& monitor) {
  check(options_of(options));
  TextOptions text{options};
  for (const Path& input : files_read(inputs, text)) check_distinct(output, input);
  resolve_input_format(inputs, options, kind_of(model).info.input == InputType::kTextsOrCounts);
  check_word_numbers(options, model);
  if (!options.vocab.empty() && !holds_bags(options.input_format))
    fail<OptionError>(
        "the model has its own words, so --vocab is only for counted documents; see "
        "--input-format");
  const auto read = [&](const InputOptions& how) {
    return read_documents(inputs, how, lexicon, thread_count(options.threads),
                          default_scratch(output), monitor);
  };

  // Tables keep the model's --id-column, if they have it too.
  InputOptions before;
  options_from_json(model.section("options"), input_options(before));
  const auto is_table_file = [&](const Path& path) {
    const auto format = options.input_format ? options.input_format : format_by_name(path);
    return format > InputFormat::kFiles && !holds_bags(format) &&
           std::filesystem::is_regular_file(path);
  };
  if (!options.id_column.empty() || before.id_column.empty() ||
      !std::ranges::all_of(inputs, is_table_file))
    return read(options);
  InputOptions with_ids = options;
  with_ids.id_column = before.id_column;
  try {
    return read(with_ids);
  } catch (const DataError& error) {
    NewDocuments numbered = read(options);
    warn(monitor, "the documents go by their numbers, and not by the model's --id-column: {}",
         error.what());
    return numbered;
  }
}

Account infer_rows(const ModelFile& model, Inferrer& inferrer, const std::vector<Path>& inputs,
                   const Path& output, const InferOptions& options, const Monitor& caller,
                   const TakeRows& take) {
  const Stopwatch stopwatch;
  const ProgressReporter reporter(caller, Progress::Stage::kInferring);
  const Monitor& monitor = reporter.monitor();
  for (const Path& input : files_named(inputs)) check_distinct(output, input);
  check_distinct(output, options.attributes);
  if (kind_of(model).info.input != InputType::kEdges &&
      !(options.source_column + options.target_column + options.weight_column +
        options.attributes.string())
           .empty()) {
    fail<OptionError>(
        "--source-column, --target-column, --weight-column and --attributes are for graphs, and {} "
        "is a model of {}",
        model.name(), model.kind());
  }
  if (std::optional<Account> account = inferrer.infer_keys(inputs, monitor, take)) {
    account->seconds.total = stopwatch.seconds();
    return *account;
  }
  NewDocuments read = read_new_documents(model, inferrer.lexicon, inputs, output, options, monitor);
  read.account.seconds.read = stopwatch.seconds();

  const Documents all = read.view();
  const std::size_t batch = inferrer.begin(all);
  for (std::size_t first = 0; first < all.size(); first += batch) {
    std::vector<InferredRow> rows(std::min(batch, all.size() - first));
    for (std::size_t i = 0; i < rows.size(); ++i)
      rows[i].id = read.ids[first + i].value_or(std::to_string(first + i + 1));
    inferrer.infer(all, first, rows);
    take(rows);

    const std::size_t done = first + rows.size();
    const double seconds = stopwatch.seconds() - read.account.seconds.read;
    const double fraction = static_cast<double>(done) / static_cast<double>(all.size());
    const Progress progress{.stage = Progress::Stage::kInferring,
                            .fraction = fraction,
                            .seconds_left = seconds * (1 - fraction) / fraction,
                            .tokens_per_second = static_cast<double>(all.offsets[done]) / seconds};
    if (monitor.on_progress && !monitor.on_progress(progress))
      fail<Interrupted>("stopped while inferring");
  }
  read.account.seconds.total = stopwatch.seconds();
  return read.account;
}

std::vector<float> infer_text(std::string_view text, Inferrer& inferrer) {
  const std::vector<Id> words = encode_document(text, inferrer.lexicon);
  const std::array<std::uint64_t, 2> offsets = {0, words.size()};
  const Documents one = {offsets, words};
  InferredRow row;
  inferrer.begin(one);
  inferrer.infer(one, 0, {&row, 1});
  return std::move(row.values);
}

Account infer_table(const ModelFile& model, const std::vector<Path>& inputs, const Path& output,
                    const InferOptions& options, const Monitor& monitor) {
  const std::unique_ptr<Inferrer> inferrer = kind_of(model).make_inferrer(model, options);
  check_distinct(output, model.name());
  Output file(output, Compression::kByName);
  DocumentTable table(file, inferrer->headings());
  Account account = infer_rows(model, *inferrer, inputs, output, options, monitor, [&](auto rows) {
    table.add_all(rows.size(), inferrer->threads, [&](std::size_t i) {
      return DocumentTable::Row{rows[i].id, rows[i].empty, rows[i].values};
    });
  });
  table.finish();
  file.commit();
  return account;
}

void refuse_gpu_inference(const InferOptions& options) {
  if (options.device == Device::kCuda)
    fail<OptionError>("--device cuda infers only document vectors; for this model, leave it out");
}

}  // namespace firth
