#include "classify/text_stream.h"

#include "base/workers.h"
#include "formats/chunk_reader.h"
#include "json/json.h"
#include "options/option_lists.h"

namespace firth {
namespace {

std::vector<std::string_view> texts_of(const Chunk& chunk) {
  std::vector<std::string_view> texts;
  texts.reserve(chunk.ends.size());
  for (std::size_t start = 0; const std::size_t end : chunk.ends)
    texts.emplace_back(chunk.text.begin() + std::exchange(start, end), chunk.text.begin() + end);
  return texts;
}

// Returns the account of the chunk's texts.
Account label_chunk(Labeller& labeller, std::span<const std::string_view> texts,
                    std::span<const LabelChoice> choices, LabelledChunk& labelled) {
  Account own;
  labeller.label(texts, own, [&](std::size_t, LabelRanker& ranker) {
    for (const LabelChoice choice : choices) {
      ranker.rank(choice, labelled.labels);
      labelled.ends.push_back(labelled.labels.size());
    }
  });
  return own;
}

}  // namespace

TextStream::TextStream(const Predictor& classifier, std::span<const Path> inputs,
                       PredictOptions given, RecordRules rules)
    : predictor(classifier), part(whole_input(inputs, given)), options(std::move(given)) {
  if (!options.vocab.empty())
    fail<OptionError>("--vocab is for an input of word counts, which a classifier cannot read");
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
  const Stopwatch stopwatch;
  TextOptions text_options{options};
  text_options.tokenizer = predictor.tables.model.tokenizer();
  InputWarnings warnings = part.warnings;
  ChunkReader reader(part, text_options, warnings);
  std::uint64_t records_taken = 0;
  std::atomic<std::uint64_t> tokens = 0;
  Account account;

  const auto work = [&](OrderedLoop& loop, Labeller& labeller) {
    Chunk chunk;
    std::uint64_t first_record = 0;
    const auto next = [&] {
      const bool more = reader.next(chunk);
      first_record = std::exchange(records_taken, records_taken + chunk.ends.size());
      return more;
    };
    while (loop.take(next)) {
      const std::vector<std::string_view> texts = texts_of(chunk);
      LabelledChunk labelled = {part.files[chunk.file], chunk, first_record, texts, choices.size()};
      const Account own = label_chunk(labeller, texts, choices, labelled);
      const auto add = [&, in_order = prepare(labelled)] {
        in_order();
        account.records += texts.size();
        account.bytes += chunk.bytes;
        account.empty_records += own.empty_records;
        account.undecodable += own.undecodable;
        tokens = account.tokens += own.tokens;
      };
      if (!loop.hand_on(add)) return;
    }
  };
  OrderedLoop::run(
      thread_count(options.threads),
      [&](OrderedLoop& loop) { predictor.with_labeller([&](Labeller& own) { work(loop, own); }); },
      [&] {
        Progress progress = reader.progress(tokens);
        progress.stage = Progress::Stage::kInferring;
        if (monitor.on_progress && !monitor.on_progress(progress))
          fail<Interrupted>("stopped while predicting");
      });

  warnings.report(monitor);
  if (account.undecodable > 0)
    warn(monitor, "text that is not UTF-8 in {}; see --encoding",
         plural(account.undecodable, "place"));
  account.columns = reader.account().columns;
  account.dropped_rows = reader.account().dropped_rows;
  account.seconds.total = stopwatch.seconds();
  return account;
}

}  // namespace firth
