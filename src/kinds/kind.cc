#include "kinds/kind.h"

#include "base/fail.h"

namespace firth {

TextOptions Kind::key_rules(const ModelOptions& options) const {
  const auto* const text = options_as<const TextOptions>(options);
  return text == nullptr ? TextOptions() : *text;
}

std::unique_ptr<Inferrer> Kind::make_inferrer(const ModelFile& model,
                                              const InferOptions& /*options*/) const {
  fail<DataError>("{} is a model of {}; new texts need one of words, docs or topics", model.name(),
                  info.name);
}

Account Kind::recommend(const RecommendRequest& request, const TakeList& /*take*/) const {
  fail<DataError>("{} is a model of {}, which cannot recommend", request.model.name(), info.name);
}

std::map<std::string, double> Kind::score_events(const RecommendRequest& request) const {
  fail<DataError>("{} is a model of {}; events can score only one of items", request.model.name(),
                  info.name);
}

Account Kind::predict(const ModelFile& model, const std::vector<Path>& /*inputs*/,
                      const Path& /*output*/, const PredictOptions& /*options*/,
                      const Monitor& /*monitor*/) const {
  fail<DataError>("{} is a model of {}, and predicts nothing; labels for texts need a classifier",
                  model.name(), info.name);
}

Account Kind::predict_links(const ModelFile& model, const std::vector<Path>& /*inputs*/,
                            const PredictOptions& /*options*/, const Monitor& /*monitor*/,
                            const TakePrediction& /*take*/) const {
  fail<DataError>(
      "{} is a model of {}, which can label its own keys with --labels; labels for texts need a "
      "classifier, and links a graph",
      model.name(), info.name);
}

void refuse_search_options(const ExportOptions& options) {
  if (options.neighbours.top != SearchOptions().top || !options.neighbours.among.empty() ||
      options.neighbours.approximate || options.neighbours.recall)
    fail<OptionError>(
        "--approximate, --recall, --top and --among apply only to --format neighbours, of vectors; "
        "and --top to top-docs");
}

void refuse_inputs(const ExportOptions& options) {
  if (!options.inputs.empty() || !options.by.empty())
    fail<OptionError>(
        "an input and --by are only for the topics' top-docs, main-topics and topic-groups");
}

}  // namespace firth
