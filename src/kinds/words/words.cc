// Word embeddings by word2vec: skip-gram or CBOW.

#include "embed/examples/text_examples.h"
#include "kinds/vector_kind.h"

namespace firth {
namespace {

class WordsKind final : public VectorKind {
 public:
  WordsKind()
      : VectorKind({.name = "words",
                    .defaults = WordOptions(),
                    .summary = "Learn word vectors from text",
                    .example = "firth train words corpus.txt.gz -o words.firth --dim 300",
                    .input_help = "Text with a sentence or a paragraph on each line, or a table",
                    .title = "Word vectors",
                    .key_noun = "words"}) {}

  OptionList flags(ModelOptions& any) const override {
    auto& options = std::get<WordOptions>(any);
    const OptionList method = {choice("method", options.method, {"skipgram", "cbow"},
                                      "Predict a word from each context word, or from their mean")};
    return method + vector_options(options, "128", kTextSubsampleHelp) + text_options(options) +
           start_options(options);
  }

  void resolve_defaults(ModelOptions& any, const ModelFile* init) const override {
    auto& options = std::get<WordOptions>(any);
    check_init(init);
    resolve_vector_defaults(options, init, 128,
                            options.method == WordMethod::kCbow ? kCbowRates : kSkipgramRates);
  }

  Corpus read(ModelOptions& any, const ReadRequest& request) const override {
    auto& options = std::get<WordOptions>(any);
    Corpus corpus = read_corpus(request.inputs, options, request.filter, Split::kBetweenTokens,
                                request.context);
    if (!options.subsample) options.subsample = default_subsample(corpus, kTextSubsample);
    return corpus;
  }

  ModelSpec describe(const ModelOptions& any, const Corpus& corpus,
                     const Group& group) const override {
    const auto& options = std::get<WordOptions>(any);
    Hyperparameters hyper(options, options);
    hyper.average = options.method == WordMethod::kCbow;
    ModelSpec spec = word2vec_spec(corpus, hyper, group);
    spec.examples = std::make_unique<TextExamples>(corpus, hyper);
    spec.why_untrained = "words never met another word on a line, or --subsample removed them";
    spec.why_nothing = "no line has two kept words; put a sentence on each line";
    return spec;
  }
};

}  // namespace

const Kind& kind_for(const WordOptions& /*options*/) {
  static const WordsKind kKind;
  return kKind;
}

}  // namespace firth
