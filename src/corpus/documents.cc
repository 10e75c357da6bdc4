#include "corpus/documents.h"

#include "corpus/chunk_encoder.h"
#include "corpus/scan.h"

namespace firth {

NewDocuments read_documents(std::span<const Path> inputs, Tokenizer tokenizer, const FindWord& find,
                            std::size_t threads, const Path& scratch, const Monitor& monitor,
                            const DocColumns& columns) {
  File ids = File::scratch(scratch);
  const TextOptions options{.tokenizer = tokenizer};
  InputPart part = whole_input(inputs);
  part.columns = columns;
  Scan scan = scan_text(part, options, threads, &ids, monitor);
  warn_of_undecodable(scan, options, monitor);
  NewDocuments documents{.ids = std::move(scan.record_ids), .account = scan.account};
  std::vector<Id> new_ids(scan.words.size());
  for (Id id = 0; id < new_ids.size(); ++id) {
    new_ids[id] = find(scan.words.keys[id]).value_or(kDropped);
    if (new_ids[id] == kDropped) {
      documents.account.dropped["unknown"] += scan.words.counts[id];
    } else {
      ++documents.account.vocabulary;
    }
  }
  EncodedText(std::move(ids)).for_each_piece([&](std::span<Id> piece) {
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

std::vector<Id> encode_document(std::string_view text, Tokenizer tokenizer, const FindWord& find) {
  ChunkEncoder encoder(tokenizer);
  encoder.encode(text);
  std::vector<Id> words;
  for (const Id id : encoder.ids()) {
    if (const auto word = id == kEndOfRecord ? std::nullopt : find(encoder.keys()[id]))
      words.push_back(*word);
  }
  return words;
}

}  // namespace firth
