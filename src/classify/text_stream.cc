#include "classify/text_stream.h"

#include <condition_variable>

#include "base/interruption.h"
#include "base/workers.h"
#include "formats/chunk_reader.h"
#include "json/json.h"
#include "options/option_lists.h"

namespace firth {
namespace {

class OrderedLabelling {
 public:
  OrderedLabelling(const TextStream& stream, std::span<const LabelChoice> choices)
      : stream_(stream),
        choices_(choices),
        options_{stream.options},
        warnings_(stream.part.warnings),
        reader_(stream.part, options_, warnings_) {
    options_.tokenizer = stream.predictor.tables.model.tokenizer();
  }

  void work(Labeller& labeller, const std::stop_token& stop,
            const std::function<TextStream::InOrder(const LabelledChunk&)>& prepare) {
    Chunk chunk;
    std::vector<std::string_view> texts;
    while (!stop.stop_requested()) {
      const auto first_record = take(chunk);
      if (!first_record) return;
      texts.clear();
      for (std::size_t start = 0; const std::size_t end : chunk.ends)
        texts.emplace_back(chunk.text.begin() + std::exchange(start, end),
                           chunk.text.begin() + end);
      LabelledChunk labelled = {stream_.part.files[chunk.file], chunk, *first_record, texts,
                                choices_.size()};
      Account own;
      labeller.label(texts, own, [&](std::size_t, LabelRanker& ranker) {
        for (const LabelChoice choice : choices_) {
          ranker.rank(choice, labelled.labels);
          labelled.ends.push_back(labelled.labels.size());
        }
      });
      const TextStream::InOrder in_order = prepare(labelled);

      std::unique_lock lock(handing_on_);
      if (!turn_changed_.wait(lock, stop, [&] { return account_.records == *first_record; }))
        return;
      in_order();
      account_.records += texts.size();
      account_.bytes += chunk.bytes;
      account_.empty_records += own.empty_records;
      account_.undecodable += own.undecodable;
      tokens_ += own.tokens;
      turn_changed_.notify_all();
    }
  }

  Progress progress() const {
    Progress progress{.stage = Progress::Stage::kInferring};
    if (const double fraction = fraction_; fraction > 0) {
      progress.fraction = fraction;
      progress.seconds_left = stopwatch_.seconds() * (1 - fraction) / fraction;
    }
    progress.tokens_per_second = static_cast<double>(tokens_) / stopwatch_.seconds();
    return progress;
  }

  Account finish(const Monitor& monitor) {
    warnings_.report(monitor);
    if (account_.undecodable > 0)
      warn(monitor, "text that is not UTF-8 in {} places; see --encoding", account_.undecodable);
    account_.tokens = tokens_;
    account_.vocabulary = stream_.predictor.tables.model.size();
    account_.columns = reader_.account().columns;
    account_.dropped_rows = reader_.account().dropped_rows;
    account_.seconds.total = stopwatch_.seconds();
    return account_;
  }

 private:
  // Reads the next chunk, and returns the number of records before it.
  std::optional<std::uint64_t> take(Chunk& chunk) {
    const std::scoped_lock lock(reading_);
    // It stays ended if the reader throws, so that no other thread reads on.
    if (std::exchange(ended_, true) || !reader_.next(chunk)) return std::nullopt;
    ended_ = false;
    fraction_ = reader_.fraction().value_or(0);
    return std::exchange(records_taken_, records_taken_ + chunk.ends.size());
  }

  const TextStream& stream_;
  std::span<const LabelChoice> choices_;
  Stopwatch stopwatch_;
  std::atomic<double> fraction_ = 0;
  std::atomic<std::uint64_t> tokens_ = 0;

  std::mutex reading_;
  TextOptions options_;
  InputWarnings warnings_;
  ChunkReader reader_;
  std::uint64_t records_taken_ = 0;
  bool ended_ = false;

  std::mutex handing_on_;
  std::condition_variable_any turn_changed_;
  Account account_;
};

}  // namespace

TextStream::TextStream(const Predictor& classifier, std::span<const Path> inputs,
                       PredictOptions given, RecordRules rules)
    : predictor(classifier), part(whole_input(inputs, given)), options(std::move(given)) {
  part.split = Split::kBetweenRecords;
  InputOptions trained;
  options_from_json(predictor.tables.model.section("options"),
                    input_options(trained) + label_options(trained));
  if (options.label_separator.empty()) options.label_separator = trained.label_separator;
  rules.text_column = trained.text_column;
  rules.label_column = trained.label_column;
  part.rules = std::move(rules);
}

Account TextStream::run(std::span<const LabelChoice> choices, const Monitor& monitor,
                        const std::function<InOrder(const LabelledChunk&)>& prepare) const {
  OrderedLabelling labelling(*this, choices);
  const auto work = [&](std::size_t, const std::stop_token& stop) {
    // A thread that waits for a silent pipe must stop too.
    const Interruption stopped([&] {
      if (stop.stop_requested()) fail<Interrupted>("stopped while predicting");
    });
    predictor.with_labeller([&](Labeller& labeller) { labelling.work(labeller, stop, prepare); });
  };
  run_workers(thread_count(options.threads), work, [&] {
    if (monitor.on_progress && !monitor.on_progress(labelling.progress()))
      fail<Interrupted>("stopped while predicting");
    return true;
  });
  return labelling.finish(monitor);
}

}  // namespace firth
