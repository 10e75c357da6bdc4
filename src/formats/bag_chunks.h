// Counted documents as text, with each word as often as it occurs.
#pragma once

#include "formats/bag_of_words.h"
#include "formats/chunk.h"

namespace firth {

struct BagVocabulary {
  std::vector<std::string> words;  // By id. Spaces within one become '_'.
  bool may_have_header = false;    // The first line is such as "word".
};

BagVocabulary read_word_list(const Path& path, const std::string& encoding);

class BagChunks final : public FileChunks {
 public:
  // Without a list, a word is its id as the file has it. The list must outlive this.
  BagChunks(Input& input, InputFormat format, const BagVocabulary& list, InputWarnings& warnings);

  bool fill(Chunk& chunk) override;

 private:
  const std::vector<std::string>& list_;
  bool doubts_header_;  // Until the last word is used, which a header would make one too many.
  bool is_matrix_;
  std::unique_ptr<BagOfWordsReader> bags_;
  bool in_document_ = false;
  std::string word_;
  std::uint32_t repeats_left_ = 0;
};

}  // namespace firth
