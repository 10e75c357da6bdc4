#include "classify/settings.h"

#include "json/json.h"
#include "options/option_lists.h"

namespace firth {

ClassifierSettings ClassifierSettings::of(const ModelFile& model) try {
  if (!model.has_labels())
    fail<DataError>("{} is a model of {}, and no classifier", model.name(),
                    printable(model.kind()));
  const Json stored = model.section("classifier");
  const auto number = [&](const char* name, double least, double most) {
    const auto value = stored.at(name).get<double>();
    if (value < least || value > most) model.fail_damaged("its settings are out of range");
    return value;
  };
  const auto whole = [&](const char* name, std::int64_t most) {
    return static_cast<std::uint32_t>(number(name, 0, static_cast<double>(most)));
  };
  const ClassifierSettings settings = {
      .dim = whole("dim", kMaxDim),
      .linear = stored.at("linear"),
      .one_vs_all = stored.at("one_vs_all"),
      .tree = stored.at("tree"),
      .word_ngrams = whole("word_ngrams", kLongestWordNgram),
      .hasher = {whole("min_n", kLongestNgram), whole("max_n", kLongestNgram),
                 whole("buckets", kMostClassifierBuckets), false},
      .mean = stored.at("mean"),
      .imported = stored.at("imported"),
      .calibration = {static_cast<float>(number("scale", 0, 1e3)),
                      static_cast<float>(number("shift", -1e3, 1e3))}};
  if (settings.linear ? settings.tree : settings.dim == 0)
    model.fail_damaged("its settings contradict each other");
  return settings;
} catch (const Json::exception&) {
  model.fail_damaged("its metadata is malformed");
}

void ClassifierSettings::save(ModelDraft& draft) const {
  draft.require_version(2);
  draft.set("classifier", {{"dim", dim},
                           {"linear", linear},
                           {"one_vs_all", one_vs_all},
                           {"tree", tree},
                           {"word_ngrams", word_ngrams},
                           {"min_n", hasher.min_n},
                           {"max_n", hasher.max_n},
                           {"buckets", hasher.buckets},
                           {"mean", mean},
                           {"imported", imported},
                           {"scale", calibration.scale},
                           {"shift", calibration.shift}});
}

}  // namespace firth
