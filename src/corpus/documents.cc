#include "corpus/documents.h"

#include "corpus/chunk_encoder.h"
#include "corpus/text_scanner.h"
#include "formats/bag_of_words.h"
#include "formats/labels.h"
#include "vocab/stop_words.h"

namespace firth {

NewDocuments read_documents(std::span<const Path> inputs, const InputOptions& options,
                            const Lexicon& lexicon, std::size_t threads, const Path& scratch,
                            const Monitor& monitor) {
  File ids = File::scratch(scratch);
  TextOptions text_options{options, lexicon.tokenizer};
  text_options.tokenizer_version = lexicon.tokenizer_version;
  if (lexicon.drops_encoded) text_options.clean = Cleaning::kYes;
  InputPart part = whole_input(inputs, options);
  if (lexicon.ignores_labels) part.rules = {RecordRules::Labels::kErase};
  Scan scan = scan_text(part, text_options, threads, &ids, monitor);
  report_warnings(scan, text_options, monitor);
  EncodedText text(std::move(ids));
  if (lexicon.stems != nullptr) text.renumber(lexicon.stems->merge(scan.words));
  // The neighbours of a word in a bag are there by chance.
  for (std::size_t i = 0; i < lexicon.phrases.size() && !holds_bags(options.input_format); ++i)
    scan.account.joined += join_pairs(lexicon.phrases[i], text, scan.words);
  NewDocuments documents{.ids = std::move(scan.record_ids), .account = scan.account};
  text_options.stop_words = lexicon.stop_words;
  const KeyTable stop_words = remaining_stop_words(text_options);
  std::vector<Id> new_ids(scan.words.size());
  for (Id id = 0; id < new_ids.size(); ++id) {
    if (scan.words.counts[id] == 0) continue;
    new_ids[id] = lexicon.find(scan.words.keys[id]).value_or(kDropped);
    if (new_ids[id] == kDropped) {
      const bool is_stop_word = stop_words.find(scan.words.keys[id]).has_value();
      documents.account.dropped[is_marked(scan.words.keys[id]) ? "encoded"
                                : is_stop_word                 ? "stop_words"
                                               : "unknown"] += scan.words.counts[id];
    } else {
      ++documents.account.vocabulary;
    }
  }
  text.for_each_piece([&](std::span<Id> piece) {
    for (const Id id : piece) {
      if (id == kEndOfRecord) {
        if (documents.offsets.back() == documents.words.size()) ++documents.account.empty_records;
        documents.offsets.push_back(documents.words.size());
      } else if (new_ids[id] != kDropped) {
        documents.words.push_back(new_ids[id]);
      }
    }
  });
  return documents;
}

std::vector<Id> encode_document(std::string_view text, const Lexicon& lexicon) {
  ChunkEncoder encoder(lexicon.tokenizer, lexicon.tokenizer_version, lexicon.drops_encoded);
  std::string copy(text);
  if (lexicon.ignores_labels) erase_labels(copy);
  encoder.encode(copy);
  Vocabulary own{encoder.keys(), {encoder.counts().begin(), encoder.counts().end()}};
  std::vector<Id>& ids = encoder.ids();
  std::erase(ids, kEndOfRecord);
  if (lexicon.stems != nullptr) {
    const std::vector<Id> new_ids = lexicon.stems->merge(own);
    for (Id& id : ids) id = new_ids[id];
  }
  ids.push_back(kEndOfRecord);
  for (const KeyTable& pairs : lexicon.phrases) join_pairs(pairs, ids, own);
  ids.pop_back();

  std::vector<Id> words;
  for (const Id id : ids) {
    if (const auto word = lexicon.find(own.keys[id])) words.push_back(*word);
  }
  return words;
}

}  // namespace firth
