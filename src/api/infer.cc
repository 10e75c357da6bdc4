#include "api/infer.h"

#include "api/settings.h"
#include "base/fail.h"
#include "base/option_lists.h"
#include "base/stopwatch.h"
#include "base/workers.h"
#include "io/csv.h"

namespace firth {

Account infer_table(const ModelFile& model, const std::vector<Path>& inputs, const Path& output,
                    InferOptions options, const Monitor& monitor, const std::string& header,
                    const std::function<Inferrer(Documents)>& make_inferrer) {
  const Stopwatch stopwatch;
  check(options_of(options));
  const std::size_t workers = thread_count(options.threads);
  for (const Path& input : files_read(inputs, {})) check_distinct(output, input);
  check_distinct(output, model.name());
  Output table(output, Packing::kByName);
  warn_of_unread_table(inputs, options, monitor);
  NewDocuments read = read_documents(inputs, model.tokenizer(), word_finder(model), workers,
                                     default_scratch(output), monitor, options);
  read.account.seconds.read = stopwatch.seconds();

  const Documents all = read.view();
  const auto id_of = [&ids = read.ids](std::size_t document) {
    return ids.of_record.empty() ? std::to_string(document + 1)
                                 : csv_id(ids.keys[ids.of_record[document]]);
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
