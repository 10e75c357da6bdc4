#include "kinds/topics/further.h"

#include "kinds/training.h"
#include "model/topic_tables.h"
#include "train/checkpoint.h"

namespace firth {
namespace {

// Each rank writes the documents that start in its even part of the text.
EncodedText text_of_documents(const Documents& documents, const ReadContext& context) {
  const std::uint64_t size = documents.words.size() + documents.size();
  const auto position = [&](std::size_t document) {
    return documents.offsets[document] + document;
  };
  const Range part = even_part(size, context.group.rank(), context.group.size());
  std::size_t document = 0;
  while (position(document) < part.first) ++document;
  const std::uint64_t first = position(document);

  File file = File::scratch(context.scratch);
  std::vector<Id> ids;
  for (; position(document) < part.last; ++document) {
    std::ranges::copy(documents[document], std::back_inserter(ids));
    ids.push_back(kEndOfRecord);
    if (ids.size() < 1 << 16) continue;
    file.write(bytes_of(std::span(ids)));
    ids.clear();
  }
  file.write(bytes_of(std::span(ids)));
  return {std::move(file), first, size, {first, position(document)}};
}

Corpus corpus_of_model(const ModelFile& model, const ReadContext& context) {
  const Documents documents = TopicTables(model).documents();
  Corpus corpus{.vocabulary = model.words().vocabulary(),
                .frequencies = std::vector<std::uint64_t>(model.size()),
                .text = text_of_documents(documents, context),
                .account = model.account(),
                .phrases = std::string(model.phrase_text()),
                .records = documents.size(),
                .unstemmed = std::string(model.unstemmed_text())};
  for (const Id word : documents.words) ++corpus.frequencies[word];
  const auto restore = [&](const std::string& name, std::vector<Id>& ids) {
    if (model.has(name)) std::ranges::copy(model.view<Id>(name).all(), std::back_inserter(ids));
  };
  restore(kHeldOutTensor, corpus.held_out);
  restore(kDocumentIdsTensor, corpus.document_rows);
  if (has_document_ids(model)) corpus.documents = StoredKeys(model, kIdsPrefix).vocabulary();
  if (!corpus.account.held_out.empty() && corpus.held_out.empty()) {
    warn(context.monitor, "{} does not hold its held-out tokens, so the result has no perplexity",
         model.name());
  }
  return corpus;
}

}  // namespace

std::shared_ptr<const ModelFile> sample_further(const Group& group, const Path& path,
                                                std::int64_t sweeps, RunOptions run,
                                                const Monitor& monitor) {
  std::optional<std::int64_t> goal = sweeps;
  check({sweeps_option(goal)});
  auto model = open_model(path);
  ModelOptions any = stored_options(*model);
  auto* const options = std::get_if<TopicOptions>(&any);
  if (options == nullptr)
    fail<OptionError>("--sweeps is for topics, and {} is a model of {}", model->name(),
                      model->kind());
  if (std::cmp_less_equal(sweeps, model->account().sweeps)) {
    fail<OptionError>("--sweeps counts from the start, and {} has had {}; give more than that",
                      model->name(), model->account().sweeps);
  }
  options->sweeps = sweeps;
  options->until_level = false;
  if (is_checkpoint(*model))
    return resume_checkpoint(group, std::move(model), std::move(any), run, monitor);

  if (run.output.empty()) run.output = path;
  Driver driver(group, run, monitor, {}, path);
  driver.lock_checkpoint();
  const Corpus corpus = corpus_of_model(*model, driver.read_context());
  return continue_training(std::move(model), std::move(any), corpus, run, driver);
}

}  // namespace firth
