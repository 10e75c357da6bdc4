// A checkpoint is a model with its trainer's state, and the encoded text in a file beside it.
//
// That file's name holds its fingerprint. A new run can therefore write its text while an old
// checkpoint of the same name is still whole, and remove the old text only once it is not needed.
#pragma once

#include <optional>

#include "corpus/corpus.h"
#include "model/model_file.h"

namespace firth {

class CheckpointWriter {
 public:
  // The corpus must outlive the writer.
  CheckpointWriter(const Corpus& corpus, RunOptions run) : corpus_(corpus), run_(std::move(run)) {}

  // `ids` streams the encoded text of all the ranks.
  void write(ModelDraft draft, const ByteStream& ids, const Path& path);

 private:
  const Corpus& corpus_;
  RunOptions run_;
  std::optional<std::uint64_t> fingerprint_;
  Path text_written_;
};

bool is_checkpoint(const ModelFile& file);

// The options that the stopped run was given. The output is empty unless it was a file.
RunOptions stored_run_options(const ModelFile& checkpoint, const Path& path);

// `split` says where the text may be divided among ranks; without it, the corpus has no text.
// Throws if the encoded text, or an input that is still there, has changed.
Corpus stored_corpus(const ModelFile& checkpoint, const Path& path, std::optional<Split> split,
                     const Group& group, const Path& scratch);

}  // namespace firth
