// From --seed-words, --names and --covariates to the `TopicGuides` of a corpus.
#pragma once

#include "corpus/topic_guides.h"
#include "formats/topic_lists.h"
#include "kinds/kind.h"

namespace firth {

// Only the root reads the lists. It does so before the text, so that a fault in them shows at once.
class GuideReader {
 public:
  // The arguments must outlive it.
  GuideReader(const TopicOptions& options, const ReadRequest& request);

  RecordColumns& columns() { return columns_; }  // For `read_corpus` to fill.
  // Gives every rank's corpus the same guides.
  void add_to(Corpus& corpus);

 private:
  std::vector<Seed> find_seeds(const Corpus& corpus) const;

  const TopicOptions& options_;
  const ReadRequest& request_;
  std::vector<SeedList> lists_;
  std::vector<std::string> names_;
  RecordColumns columns_;
};

void check_seeded_topics(std::size_t lists, std::size_t topics);

// Changes the names that the file gives, and keeps the others.
void rename_topics(std::vector<std::string>& names, const Path& path, const Monitor& monitor);

}  // namespace firth
