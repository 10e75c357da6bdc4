// Counted documents as text, with each word as often as it occurs.
#pragma once

#include "formats/bag_of_words.h"
#include "formats/chunk.h"

namespace firth {

// The word of each id. Spaces within one become '_'.
std::vector<std::string> read_word_list(const Path& path, const std::string& encoding);

class BagChunks final : public FileChunks {
 public:
  // Without a list, a word is its id as the file has it. The list must outlive this.
  BagChunks(Input& input, InputFormat format, const std::vector<std::string>& list,
            InputWarnings& warnings);

  bool fill(Chunk& chunk) override;

 private:
  const std::vector<std::string>& list_;
  bool is_matrix_;
  std::unique_ptr<BagOfWordsReader> bags_;
  bool in_document_ = false;
  std::string word_;
  std::uint32_t repeats_left_ = 0;
};

}  // namespace firth
