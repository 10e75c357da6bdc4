// Document embeddings by doc2vec: DBOW or DM. The keys are the documents' ids.

#include "corpus/document_ids.h"
#include "corpus/joint_selection.h"
#include "embed/examples/document_examples.h"
#include "kinds/docs/doc_inference.h"
#include "kinds/vector_kind.h"
#include "model/vector_tables.h"

namespace firth {
namespace {

constexpr Rates kDbowRates = {0.04, 0.05, 0.1};
constexpr EpochRule kDocEpochs = {.usual = 20, .enough_tokens = 1'000'000};

class DocsKind final : public VectorKind {
 public:
  DocsKind()
      : VectorKind({.name = "docs",
                    .defaults = with_epochs_by_size(DocOptions()),
                    .keys = KeyType::kIds,
                    .summary = "Learn document embeddings (doc2vec)",
                    .example = "firth train docs reviews.tsv -o docs.firth --id-column id",
                    .input_help = "Text with a document on each line, or a table",
                    .title = "Document vectors",
                    .key_noun = "documents"}) {}

  OptionList flags(ModelOptions& any) const override {
    auto& options = std::get<DocOptions>(any);
    const OptionList own = {
        choice("method", options.method, {"dbow", "dm"},
               "Predict each word from its document, or from the mean of that and its context"),
        option("train-words", options.train_words,
               "With dbow, also learn word vectors by skip-gram"),
    };
    return own + text_vector_options(options, "100", kDocEpochs) + text_options(options) +
           start_options(options);
  }

  void resolve_defaults(ModelOptions& any, const ModelFile* init) const override {
    auto& options = std::get<DocOptions>(any);
    check_init(init, true);
    const bool dm = options.method == DocMethod::kDm;
    options.train_words = options.train_words && !dm;  // DM trains them anyway.
    if (init != nullptr && init->has(kWordsTensor) && !dm && !options.train_words)
      fail<OptionError>("the word vectors of {} would be lost; add --train-words or --method dm",
                        init->name());
    resolve_vector_defaults(options, init, 100, dm ? kCbowRates : kDbowRates);
  }

  // Column placement scores a whole minibatch before it updates. A document's examples are
  // consecutive, so all its gradients would come from one stale vector.
  void check_run(const ModelOptions& /*options*/, const RunOptions& /*run*/,
                 const Resources& resources) const override {
    if (resources.placement == Placement::kColumns)
      fail<OptionError>("train docs cannot use --placement columns; adaptive suits many documents");
  }

  Corpus read(ModelOptions& any, const ReadRequest& request) const override {
    auto& options = std::get<DocOptions>(any);
    const Communicator comm(request.context.group);
    RecordIds ids;
    Corpus corpus = read_corpus(request.inputs, options, request.filter, Split::kBetweenRecords,
                                request.context, &ids);
    corpus.account.empty_records =
        corpus.records - comm.all_reduce_sum(corpus.text.count_filled_records());
    if (comm.is_root()) {
      if (request.init != nullptr) corpus.documents = request.init->keys().vocabulary();
      if (const std::vector<Id> repeats = name_documents(corpus, ids); !repeats.empty()) {
        warn(request.context.monitor,
             "{} an id, such as {}; rows with the same id share one vector",
             plural(repeats.size(), "row repeats", "rows repeat"),
             excerpt(corpus.documents.keys[repeats[0]]));
      }
    }
    if (comm.size() > 1) {
      broadcast_from_root(corpus.documents, comm);
      broadcast_from_root(corpus.document_rows, comm);
    }
    resolve_text_vector_defaults(options, corpus, request.init, kDocEpochs);
    return corpus;
  }

  std::optional<Split> text_split() const override { return Split::kBetweenRecords; }

  ModelSpec describe(const ModelOptions& any, const Corpus& corpus,
                     const Group& group) const override {
    const auto& options = std::get<DocOptions>(any);
    const bool with_words = options.method == DocMethod::kDm || options.train_words;
    Hyperparameters hyper(options, options);
    // In plain DBOW a step has one input, and averaging it is the faster path of the kernel.
    hyper.average = !options.train_words;
    ModelSpec spec = word2vec_spec(corpus, hyper, group);
    spec.keys = &corpus.documents;

    TableSpec& inputs = spec.tables[kInputTable];
    inputs.steps_per_use = 1;
    inputs.tensors[0].name = kWordsTensor;
    if (!with_words) inputs.tensors.clear();
    // Where words break the symmetry, a document's noise would only hide what little it learns.
    const float spread = initial_spread(hyper.dim, false) / (with_words ? 100.0F : 1);
    inputs.tensors.push_back({kVectorsTensor, corpus.documents.size(), spread, &corpus.documents});

    spec.examples =
        std::make_unique<DocumentExamples>(corpus, hyper, with_words, Communicator(group));
    spec.add_tensors = [&corpus](ModelDraft& draft, const OpenTensor&) {
      std::ranges::move(key_tensors(corpus.vocabulary, kWordsPrefix),
                        std::back_inserter(draft.tensors));
    };
    spec.why_untrained = advice("documents have no kept word, or --subsample removed them all");
    return spec;
  }

  std::unique_ptr<Inferrer> make_inferrer(const ModelFile& model,
                                          const InferOptions& options) const override {
    return make_doc_inferrer(model, options);
  }
};

}  // namespace

const Kind& kind_for(const DocOptions& /*options*/) {
  static const DocsKind kKind;
  return kKind;
}

}  // namespace firth
