#include "kinds/topics/held_out_tokens.h"

#include <cmath>

#include "base/fail.h"
#include "base/random.h"
#include "corpus/text_partition.h"
#include "topics/chain.h"
#include "topics/inference.h"

namespace firth {

namespace {

// Chooses about a share of the documents that have two tokens or more. The gaps between them are
// random, in case the input has a period of its own.
class DocumentChoice {
 public:
  explicit DocumentChoice(double share) : share_(share) {}

  bool is_chosen() const { return due_ >= 1; }
  void next() { due_ += 2 * share_ * random_.fine_uniform() - (is_chosen() ? 1 : 0); }

 private:
  double share_;
  double due_ = 1;
  Random random_{0, Stream::kHoldOut};
};

}  // namespace

// Every document keeps its row, and the first of its tokens. The draw depends on neither the seed
// nor the ranks, so all models of one text are scored on the same tokens.
void hold_out_tokens(Corpus& corpus, bool counts_are_own, const ReadContext& context) {
  constexpr double kEnoughTokens = 1e6;  // In the chosen documents, however large the text.
  const Communicator comm(context.group);
  DocumentChoice choice(std::min(0.1, kEnoughTokens / static_cast<double>(corpus.tokens())));
  const std::uint64_t candidates =
      std::ranges::count_if(document_lengths(corpus.text), [](auto length) { return length > 1; });
  for (std::uint64_t before = comm.exclusive_scan(candidates); before > 0; --before) choice.next();

  File rest = File::scratch(context.scratch);
  std::uint64_t position = 0;
  std::vector<std::uint64_t> withheld(corpus.vocabulary.size());
  corpus.text.for_each_piece([&](std::span<Id> ids) {
    std::size_t kept = 0;
    for (const Id id : ids) {
      const bool held = id != kEndOfRecord && position++ % 2 == 1 && choice.is_chosen();
      if (!held) ids[kept++] = id;
      if (held || id == kEndOfRecord) corpus.held_out.push_back(id);
      if (held) ++withheld[id];
      if (id == kEndOfRecord && std::exchange(position, 0) > 1) choice.next();
    }
    rest.write(bytes_of(ids.first(kept)));
  });
  corpus.text = EncodedText(std::move(rest));
  if (comm.size() > 1)
    corpus.text = scatter_text(corpus.text, Split::kBetweenRecords, context.scratch, comm);
  comm.gather([&] { return Writer().list(std::exchange(corpus.held_out, {})).take(); },
              [&](Reader theirs) {
                std::ranges::copy(theirs.list<Id>(), std::back_inserter(corpus.held_out));
              });

  comm.all_reduce(withheld);
  for (Id id = 0; counts_are_own && id < withheld.size(); ++id) {
    corpus.frequencies[id] -= withheld[id];
    corpus.vocabulary.counts[id] -= withheld[id];
  }
  corpus.account.dropped["held_out"] = std::reduce(withheld.begin(), withheld.end());
  if (corpus.account.dropped["held_out"] == 0)
    fail<DataError>("no document has two kept words, so there is nothing to hold out");
}

// By document completion: the half that was trained on gives a document's proportions.
std::map<std::string, double> score_tokens(const ModelFile& model, const Corpus& corpus) {
  const TopicTables tables(model);
  double sum = 0;
  double tokens = 0;
  double documents = 0;
  std::optional<WordProbability> probability;
  std::size_t document = 0;
  for (const Id word : corpus.held_out) {
    if (word >= model.size() || document >= tables.document_count()) {
      probability.reset();
      ++document;
      continue;
    }
    if (!probability) {
      probability.emplace(tables, tables.proportions(document));
      ++documents;
    }
    sum += std::log((*probability)(word));
    ++tokens;
  }
  return {{"documents", documents},
          {"tokens", tokens},
          {"perplexity", std::exp(-sum / std::max(1.0, tokens))}};
}

}  // namespace firth
