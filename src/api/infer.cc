#include "api/infer.h"

#include "api/settings.h"
#include "base/fail.h"
#include "base/option_lists.h"
#include "base/stopwatch.h"
#include "base/workers.h"
#include "corpus/bags.h"
#include "io/csv.h"
#include "model/topic_tables.h"

namespace firth {

NewDocuments read_new_documents(const ModelFile& model, const std::vector<Path>& inputs,
                                const Path& output, InferOptions options, const Monitor& monitor) {
  check(options_of(options));
  TextOptions text{options};
  for (const Path& input : files_read(inputs, text)) check_distinct(output, input);
  settle_input(inputs, options, model.kind() == kTopicsKind);
  if (!options.vocab.empty() && !holds_bags(options.input_format))
    fail<OptionError>(
        "the model has its own words, so --vocab is only for counted documents; see "
        "--input-format");
  return read_documents(inputs, options, model.lexicon(), thread_count(options.threads),
                        default_scratch(output), monitor);
}

Account infer_table(const ModelFile& model, const std::vector<Path>& inputs, const Path& output,
                    const InferOptions& options, const Monitor& monitor, const std::string& header,
                    const std::function<Inferrer(Documents)>& make_inferrer) {
  const Stopwatch stopwatch;
  const std::size_t workers = checked_threads(options.threads);
  check_distinct(output, model.name());
  Output table(output, Packing::kByName);
  NewDocuments read = read_new_documents(model, inputs, output, options, monitor);
  read.account.seconds.read = stopwatch.seconds();

  const Documents all = read.view();
  const auto id_of = [&ids = read.ids](std::size_t document) {
    return csv_id(ids[document].value_or(std::to_string(document + 1)));
  };
  table.write(header);
  const Inferrer inferrer = make_inferrer(all);
  const std::size_t batch = inferrer.batch > 0 ? inferrer.batch : 256 * workers;
  for (std::size_t first = 0; first < all.size(); first += batch) {
    std::vector<std::string> rows(std::min(batch, all.size() - first));
    if (inferrer.prepare) inferrer.prepare({first, first + rows.size()});
    for_each_index(rows.size(), workers,
                   [&](std::size_t i) { rows[i] = id_of(first + i) + inferrer.cells(first + i); });
    for (const std::string& row : rows) table.write(row);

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
  table.commit();
  read.account.seconds.total = stopwatch.seconds();
  return read.account;
}

}  // namespace firth
