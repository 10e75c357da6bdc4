// An input made ready for training: its vocabulary, and its tokens as ids on disk or its graph.
#pragma once

#include <any>
#include <span>
#include <vector>

#include "firth/account.h"
#include "firth/forecast.h"
#include "firth/group.h"
#include "firth/monitor.h"
#include "formats/column_values.h"
#include "formats/input_part.h"
#include "formats/input_stamp.h"
#include "formats/record_ids.h"
#include "graph/graph.h"
#include "io/encoded_text.h"
#include "vocab/word_filter.h"

namespace firth {

struct Corpus {
  Vocabulary vocabulary;
  std::vector<std::uint64_t> frequencies;  // As in `Selection`.
  EncodedText text;
  Account account;  // Of reading. It is only passed on to the model: training goes by the rest.
  std::vector<InputStamp> sources;
  std::string phrases;                           // On the root, as `phrases_to_text` gives them.
  std::vector<std::vector<SampleToken>> sample;  // On the root: how the first records were read.

  std::uint64_t records = 0;  // In the text, on all ranks.
  Graph graph;
  Vocabulary documents;  // Their ids, and how many records have each. Topics have none if all go by
                         // number.
  std::vector<Id> document_rows;  // For each record.
  // On the root. For a graph, the ends of the held-out edges, and then of as many non-edges. For
  // items, see its readers. For topics, each document's held-out tokens, if any, and then
  // `kEndOfRecord`.
  std::vector<Id> held_out;
  // Whatever else the kind has read for its own trainer. The kind saves it, and takes it from the
  // checkpoint of a resumed run, in whose corpus this is empty.
  std::any of_kind;
  // Of a classifier. In `text` and `held_out`, label n is the id `vocabulary.size() + n`, and a
  // record's labels come before its words.
  Vocabulary labels;
  std::string unstemmed;  // On the root, with --stemmer: the stop words, one a line.

  std::uint64_t tokens() const { return text.size() - records; }  // Those that were kept.
};

// What a reader needs of the run that it serves.
struct ReadContext {
  std::size_t threads = 1;
  Path scratch;
  Monitor monitor;
  Group group = Group();  // NOLINT(*-member-init): its constructor is explicit.
};

inline constexpr std::size_t kSampleRecords = 5;

// The starts of the first records. `new_ids` tell which tokens are dropped, if any are.
std::vector<std::vector<SampleToken>> sample_text(const EncodedText& text, const KeyTable& keys,
                                                  std::span<const Id> new_ids);

// Further columns of the input, and on the root their values.
struct RecordColumns {
  std::vector<Column> wanted;
  std::vector<ColumnValues> values;
};

// Each rank parses one part of the input, and the corpus is the same as if one had read it all.
// Only the root's filter chooses the words, and only the root has the sources and the `ids`.
//
// With `labels`, the input is labelled texts. Each rank then keeps the part of the text that it has
// parsed, and gets the labels of those records.
Corpus read_corpus(std::span<const Path> inputs, const TextOptions& options,
                   const WordFilter& filter, Split split, const ReadContext& place,
                   RecordIds* ids = nullptr, RecordIds* labels = nullptr,
                   RecordColumns* columns = nullptr);

}  // namespace firth
