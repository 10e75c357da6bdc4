#include "topics/defaults.h"

#include "base/fail.h"
#include "json/json.h"
#include "model/topic_tables.h"
#include "options/option_lists.h"

namespace firth {
namespace {

std::string inherited_stop_words(const TopicOptions& before, const ModelFile& init) {
  const std::string& list = before.stop_words;
  if (std::error_code absent;
      list.empty() || list == "english" || list == "none" || std::filesystem::exists(list, absent))
    return list;
  fail<OptionError>("{} was trained without the words of {}, which is gone; give --stop-words",
                    init.name(), excerpt(list));
}

}  // namespace

void settle_options(TopicOptions& options, const ModelFile* init) {
  if (init != nullptr) {
    const auto topics = static_cast<std::int64_t>(TopicTables(*init).topics());
    if (options.topics.value_or(topics) != topics) {
      fail<OptionError>("--topics {} differs from the {} of {}; leave --topics out",
                        *options.topics, topics, init->name());
    }
    options.topics = topics;
    TopicOptions before;
    options_from_json(init->section("options"), options_of(before));
    options.fixed_priors = options.fixed_priors || before.fixed_priors;
    if (options.stop_words.empty()) options.stop_words = inherited_stop_words(before, *init);
    if (!options.max_doc_share) options.max_doc_share = before.max_doc_share;
  }
  if (!options.topics) fail<OptionError>("--topics is required: how many topics to find");
  if (init == nullptr) {
    options.alpha =
        options.alpha.value_or(std::min(0.5, 5.0 / static_cast<double>(*options.topics)));
    options.beta = options.beta.value_or(0.01);
  }
  if (options.stop_words.empty())
    options.stop_words = options.tokenizer == Tokenizer::kWords ? "english" : "none";
}

void check_resources(const TopicOptions& options, const Resources& resources) {
  if (options.hold_out && resources.group.size() > 1) {
    fail<OptionError>(
        "--hold-out, and several --topics, are for one process; start it without mpirun");
  }
  if (resources.placement != Placement::kAuto && resources.placement != Placement::kStatic)
    fail<OptionError>(
        "--placement is for vectors; the counts of topics always stay at their homes");
}

}  // namespace firth
