#include "kinds/topics/guides.h"

#include <fmt/ranges.h>

#include <cmath>
#include <set>

#include "corpus/design.h"
#include "model/stored_guides.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

// Spells a seed as reading spelled the text.
class SeedFinder {
 public:
  SeedFinder(const Corpus& corpus, const TopicOptions& options, const WordFilter& filter)
      : words_(corpus.vocabulary.keys),
        options_(options),
        phrases_(phrases_from_text(corpus.phrases)) {
    if (options.stemmer.empty()) return;
    stems_.emplace(options.stemmer, filter.stop_words());
    for (Id id = 0; id < words_.size(); ++id) stems_->add(words_[id]);
    for (const std::string_view word : phrase_parts(phrases_)) stems_->add(word);
  }

  // The words that a term stands for. Those of its parts that stand for none go to `missing`.
  std::vector<Id> find(const std::string& term, std::vector<std::string>& missing) const {
    std::vector<std::string_view> parts = split_spaces(term);
    if (const auto phrase = words_.find(spelled(fmt::to_string(fmt::join(parts, "_")))))
      return {*phrase};
    std::vector<Id> found;
    // The words of a phrase count one by one, unless the text's are joined.
    const bool has_prefix =
        std::ranges::any_of(parts, [](auto part) { return part.ends_with('*'); });
    if (const std::vector<Id> ids = encode(term);
        !has_prefix && ids.size() == 1 && words_[ids[0]].find('_') != std::string_view::npos)
      return ids;
    for (const std::string_view part : parts) {
      const std::vector<Id> ids = part.size() > 1 && part.ends_with('*')
                                      ? starting_with(spelled(part.substr(0, part.size() - 1)))
                                      : encode(part);
      if (ids.empty()) missing.push_back(excerpt(part));
      found.insert(found.end(), ids.begin(), ids.end());
    }
    return found;
  }

 private:
  std::string spelled(std::string_view text) const {
    return options_.tokenizer_version ? normalized_word(text, *options_.tokenizer_version)
                                      : std::string(text);
  }

  std::vector<Id> encode(std::string_view text) const {
    return encode_document(text,
                           {.tokenizer = options_.tokenizer.value(),
                            .phrases = phrases_,
                            .find = [this](std::string_view word) { return words_.find(word); },
                            .tokenizer_version = options_.tokenizer_version.value_or(1),
                            .stems = stems_ ? &*stems_ : nullptr});
  }

  std::vector<Id> starting_with(std::string_view prefix) const {
    std::vector<Id> ids;
    for (Id id = 0; id < words_.size(); ++id) {
      if (words_[id].starts_with(prefix)) ids.push_back(id);
    }
    return ids;
  }

  const KeyTable& words_;
  const TopicOptions& options_;
  Phrases phrases_;
  std::optional<Stems> stems_;
};

// The others need only the numbers, since the root writes the model.
void broadcast_guides(TopicGuides& guides, const Communicator& comm) {
  if (comm.size() == 1) return;
  Design& design = guides.design;
  Writer own;
  own.list(guides.seeds).list(design.rows).list(design.values).list(design.profile_of);
  own.value(design.covariates.size());
  for (const Covariate& each : design.covariates) own.value(each.type).value(each.levels.size());
  const std::string message = comm.broadcast(own.take());
  if (comm.is_root()) return;
  Reader from_root(message);
  guides.seeds = from_root.vector<Seed>();
  design.rows = from_root.vector<Id>();
  design.values = from_root.vector<float>();
  design.profile_of = from_root.vector<Id>();
  design.covariates.resize(from_root.value<std::size_t>());
  for (Covariate& each : design.covariates) {
    each.type = from_root.value<Covariate::Type>();
    each.levels.resize(from_root.value<std::size_t>());
  }
}

}  // namespace

void rename_topics(std::vector<std::string>& names, const Path& path, const Monitor& monitor) {
  for (const auto& [topic, name] : read_topic_names(path, names.size(), monitor))
    names[topic] = name;
}

GuideReader::GuideReader(const TopicOptions& options, const ReadRequest& request)
    : options_(options), request_(request), columns_{covariate_columns(options.covariates)} {
  if (request.context.group.rank() > 0) return;
  const Monitor& monitor = request.context.monitor;
  if (request.init != nullptr) names_ = topic_names(TopicTables(*request.init));
  names_.resize(options.topics.value());
  if (!options.seed_words.empty()) lists_ = read_seed_lists(options.seed_words, monitor);
  check_seeded_topics(lists_.size(), names_.size());
  for (std::size_t topic = 0; topic < lists_.size(); ++topic) names_[topic] = lists_[topic].name;
  if (!options.names.empty()) rename_topics(names_, options.names, monitor);
}

void check_seeded_topics(std::size_t lists, std::size_t topics) {
  if (lists > topics)
    fail<OptionError>("--seed-words has {} lists, so --topics must be {} or more", lists, lists);
}

std::vector<Seed> GuideReader::find_seeds(const Corpus& corpus) const {
  if (lists_.empty()) return {};
  const SeedFinder finder(corpus, options_, request_.filter);
  std::vector<Seed> seeds;
  for (std::uint32_t topic = 0; topic < lists_.size(); ++topic) {
    std::set<Id> words;
    std::vector<std::string> missing;
    for (const std::string& term : lists_[topic].terms) {
      for (const Id word : finder.find(term, missing)) words.insert(word);
    }
    for (const Id word : words) {
      const double weight =
          options_.seed_weight.value() * static_cast<double>(corpus.vocabulary.counts[word]);
      seeds.push_back({word, topic,
                       static_cast<std::uint32_t>(
                           std::clamp<double>(std::round(weight), 1, Seed::kMostWeight))});
    }
    if (missing.empty()) continue;
    warn(request_.context.monitor,
         "the texts lack these seed words of {}, or a filter dropped them: {}{}",
         excerpt(lists_[topic].name), fmt::join(missing, ", "),
         words.empty() ? "; it has no other, so nothing ties that topic to its name" : "");
  }
  if (seeds.empty()) fail<DataError>("the texts have none of the words of --seed-words");
  return seeds;
}

void GuideReader::add_to(Corpus& corpus) {
  const Communicator comm(request_.context.group);
  TopicGuides guides;
  if (comm.is_root()) {
    guides = {std::move(names_), find_seeds(corpus),
              make_design(options_.covariates, columns_.values, request_.context.monitor)};
  }
  corpus.account.columns.erase("covariate");
  for (const Covariate& each : guides.design.covariates)
    corpus.account.covariates[each.name] =
        Covariate::kTypeNames[static_cast<std::size_t>(each.type)];
  broadcast_guides(guides, comm);
  corpus.of_kind = std::make_shared<const TopicGuides>(std::move(guides));
}

}  // namespace firth
