#include "api/infer.h"

#include <algorithm>

#include "api/settings.h"
#include "base/fail.h"
#include "base/stopwatch.h"
#include "base/workers.h"
#include "formats/bag_of_words.h"
#include "kinds/docs/gpu_inference.h"
#include "model/topic_export.h"
#include "model/vector_tables.h"
#include "options/option_lists.h"
#include "topics/inference.h"

namespace firth {
namespace {

struct Inferrer {
  std::size_t batch;  // The most documents that it takes at once.
  std::function<void(std::size_t first, std::span<InferredRow> rows)> fill;
};

Inferrer topic_inferrer(const ModelFile& model, Documents all, std::size_t threads) {
  return {256 * threads, [=, tables = TopicTables(model)](std::size_t first, auto rows) {
            for_each_index(rows.size(), threads, [&](std::size_t i) {
              const std::vector<double> proportions = infer_proportions(tables, all[first + i]);
              rows[i].values.assign(proportions.begin(), proportions.end());
              rows[i].empty = all[first + i].empty();
            });
          }};
}

void set_vector(InferredRow& row, std::span<const float> vector) {
  row.values.assign(vector.begin(), vector.end());
  row.empty = std::ranges::all_of(vector, [](float value) { return value == 0; });
}

Inferrer vector_inferrer(const ModelFile& model, Documents all, std::size_t threads,
                         std::uint64_t seed, const std::shared_ptr<gpu::Device>& device) {
  const auto on_host = std::make_shared<const DocInference>(model);
  if (!device) {
    return {256 * threads, [=](std::size_t first, auto rows) {
              for_each_index(rows.size(), threads, [&](std::size_t i) {
                set_vector(rows[i], on_host->infer(all[first + i], seed));
              });
            }};
  }
  const auto on_gpu = std::make_shared<GpuInference>(*on_host, all, seed, device);
  return {on_gpu->batch(),
          [on_gpu, dim = vector_table(model).width()](std::size_t first, auto rows) {
            const Matrix<float> vectors = on_gpu->infer({first, first + rows.size()});
            for (std::size_t i = 0; i < rows.size(); ++i)
              set_vector(rows[i], vectors[i].first(dim));
          }};
}

}  // namespace

void check_topic_device(const InferOptions& options) {
  if (options.device == Device::kCuda)
    fail<OptionError>("--device cuda infers only document vectors; for topics, leave it out");
}

NewDocuments read_new_documents(const ModelFile& model, const std::vector<Path>& inputs,
                                const Path& output, InferOptions options, const Monitor& monitor) {
  check(options_of(options));
  TextOptions text{options};
  for (const Path& input : files_read(inputs, text)) check_distinct(output, input);
  settle_input(inputs, options, model.kind() == kTopicsKind);
  check_word_numbers(options, model);
  if (!options.vocab.empty() && !holds_bags(options.input_format))
    fail<OptionError>(
        "the model has its own words, so --vocab is only for counted documents; see "
        "--input-format");
  return read_documents(inputs, options, model.lexicon(), thread_count(options.threads),
                        default_scratch(output), monitor);
}

Account infer_rows(const ModelFile& model, const std::vector<Path>& inputs, const Path& output,
                   const InferOptions& options, const Monitor& monitor,
                   const std::function<void(std::span<const InferredRow>)>& take) {
  const Stopwatch stopwatch;
  const std::size_t threads = checked_threads(options.threads);
  const bool of_topics = model.kind() == kTopicsKind;
  if (of_topics) check_topic_device(options);
  const auto device = options.device == Device::kCuda ? gpu::open_device() : nullptr;
  NewDocuments read = read_new_documents(model, inputs, output, options, monitor);
  read.account.seconds.read = stopwatch.seconds();

  const Documents all = read.view();
  const Inferrer inferrer = of_topics ? topic_inferrer(model, all, threads)
                                      : vector_inferrer(model, all, threads, options.seed, device);
  for (std::size_t first = 0; first < all.size(); first += inferrer.batch) {
    std::vector<InferredRow> rows(std::min(inferrer.batch, all.size() - first));
    for (std::size_t i = 0; i < rows.size(); ++i)
      rows[i].id = read.ids[first + i].value_or(std::to_string(first + i + 1));
    inferrer.fill(first, rows);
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

Account infer_table(const ModelFile& model, const std::vector<Path>& inputs, const Path& output,
                    const InferOptions& options, const Monitor& monitor,
                    const std::string& header) {
  check_distinct(output, model.name());
  Output table(output, Compression::kByName);
  table.write(header);
  const std::size_t threads = checked_threads(options.threads);
  Account account = infer_rows(model, inputs, output, options, monitor, [&](auto rows) {
    std::vector<std::string> lines(rows.size());
    for_each_index(rows.size(), threads, [&](std::size_t i) {
      lines[i] = document_row(rows[i].id, rows[i].empty, rows[i].values);
    });
    for (const std::string& line : lines) table.write(line);
  });
  table.commit();
  return account;
}

}  // namespace firth
