#include "kinds/topics/held_out_tokens.h"

#include <cmath>

#include "base/fail.h"
#include "base/random.h"
#include "topics/inference.h"

namespace firth {

// Every document keeps its row, and the first of its tokens. The draw does not depend on the seed,
// so all models of one text are scored on the same tokens.
void hold_out_tokens(Corpus& corpus, bool counts_are_own) {
  constexpr double kEnoughTokens = 1e6;  // In the chosen documents, however large the text.
  const double share = std::min(0.1, kEnoughTokens / static_cast<double>(corpus.tokens()));
  double due = 1;
  Random random(0, Stream::kHoldOut);
  std::uint64_t position = 0;
  std::uint64_t withheld = 0;
  corpus.text.rewrite([&](std::span<Id> ids) {
    std::size_t kept = 0;
    for (const Id id : ids) {
      const bool held = id != kEndOfRecord && position++ % 2 == 1 && due >= 1;
      if (!held) ids[kept++] = id;
      if (held || id == kEndOfRecord) corpus.held_out.push_back(id);
      if (held) ++withheld;
      if (held && counts_are_own) {
        --corpus.frequencies[id];
        --corpus.vocabulary.counts[id];
      }
      // The gaps between chosen documents are random, in case the input has a period of its own.
      if (id == kEndOfRecord && std::exchange(position, 0) > 1)
        due += 2 * share * random.fine_uniform() - (due >= 1 ? 1 : 0);
    }
    return ids.first(kept);
  });
  if (withheld == 0)
    fail<DataError>("no document has two kept words, so there is nothing to hold out");
  corpus.account.dropped["held_out"] = withheld;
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
