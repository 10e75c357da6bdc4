#include "api/learn.h"

#include "api/start.h"
#include "corpus/document_ids.h"
#include "kinds/graph/graph_corpus.h"
#include "kinds/items/item_corpus.h"

namespace firth {
namespace {

template <class Options>
Saved learn_vectors(Start<Options>& start, const Corpus& corpus, Options& options,
                    const Assignment& job) {
  start.filter = {{}, {}, {}};
  fit_options(options, corpus);
  VectorTrainer trainer(corpus, plan_subject(corpus, options, start.driver),
                        start.driver.resources());
  if (start.init) trainer.warm_start(*start.init, job.monitor);
  if (start.init && !corpus.held_out.empty())
    warn(job.monitor, "the held-out scores are too high if the --init model has seen those rows");
  return start.finish(job, trainer, corpus);
}

}  // namespace

std::optional<ModelOptions> options_of_kind(std::string_view kind) {
  if (kind == kWordsKind) return WordOptions();
  if (kind == kDocsKind) return DocOptions();
  if (kind == kGraphKind) return GraphOptions();
  if (kind == kItemsKind) return ItemOptions();
  if (kind == kTopicsKind) return TopicOptions();
  return std::nullopt;
}

Saved learn(const Assignment& job, WordOptions options) {
  Start start(job, options);
  const Corpus corpus = read_corpus(job.inputs, options, start.filter, Split::kBetweenTokens,
                                    start.driver.read_context());
  return learn_vectors(start, corpus, options, job);
}

Saved learn(const Assignment& job, DocOptions options) {
  Start start(job, options);
  const Corpus corpus = read_docs(job.inputs, options, start.filter,
                                  start.init ? start.init->keys().vocabulary() : Vocabulary(),
                                  start.driver.read_context());
  return learn_vectors(start, corpus, options, job);
}

Saved learn(const Assignment& job, GraphOptions options) {
  Start start(job, options);
  const Corpus corpus = read_graph(job.inputs, options, start.filter, start.driver.read_context());
  return learn_vectors(start, corpus, options, job);
}

Saved learn(const Assignment& job, ItemOptions options) {
  Start start(job, options);
  const double gap = parse_interval("gap", options.gap, false).seconds;
  const Corpus corpus =
      read_items(job.inputs, options, gap, start.filter, start.driver.read_context());
  return learn_vectors(start, corpus, options, job);
}

Corpus read_topic_corpus(const Assignment& job, Start<TopicOptions>& start,
                         const TopicOptions& options) {
  if (options.max_doc_share) {
    start.filter.limit_record_share(*options.max_doc_share, 0);
  } else if (options.tokenizer == Tokenizer::kWords && options.vocab.empty()) {
    // Among few documents, any word is in a large share.
    start.filter.limit_record_share(0.5, 100);
  }
  Corpus corpus = read_for_topics(job.inputs, options, start.filter, start.driver.read_context());
  // New documents may be counted ones, and later texts must still be joined as the old were.
  if (start.init && corpus.phrases.empty()) corpus.phrases = start.init->phrase_text();
  return corpus;
}

Saved learn(const Assignment& job, TopicOptions options) {
  check_distinct(job.run.output, options.init);  // The new model lacks the old documents' rows.
  Start start(job, options);
  const Corpus corpus = read_topic_corpus(job, start, options);
  start.driver.plan_memory(footprint_of(options, corpus, start.driver.resources()));
  TopicTrainer trainer(corpus, options, start.driver.resources(), start.init.get());
  return start.finish(job, trainer, corpus);
}

}  // namespace firth
