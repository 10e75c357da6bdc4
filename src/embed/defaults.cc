// docs/performance.md gives the scores that these defaults reach.
#include "embed/defaults.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/vector_tables.h"

namespace firth {
namespace {

struct Rates {
  double sgd;
  double hierarchical;
  double adagrad;
};
constexpr Rates kSkipgramRates = {0.05, 0.025, 0.1};
constexpr Rates kBagRates = {0.14, 0.1, 0.2};
constexpr Rates kDocumentRates = {0.04, 0.05, 0.1};
constexpr Rates kItemRates = {0.025, 0.025, 0.1};
constexpr Rates kLineRates = {0.025, 0.025, 0.05};

void settle_vectors(VectorOptions& options, const ModelFile* init, std::int64_t dim, Rates rates) {
  options.negative = options.negative.value_or(options.hierarchical ? 0 : 5);
  if (options.negative == 0 && !options.hierarchical) {
    fail<OptionError>("--negative 0 would train nothing; raise it, or add --hierarchical");
  }
  if (init != nullptr) {
    dim = static_cast<std::int64_t>(vector_table(*init).width());
    if (options.dim.value_or(dim) != dim) {
      fail<OptionError>("--dim {} differs from the {} of {}; leave --dim out", *options.dim, dim,
                        init->name());
    }
  }
  options.dim = options.dim.value_or(dim);
  options.optimizer = options.optimizer.value_or(Optimizer::kSgd);
  options.rate = options.rate.value_or(options.optimizer == Optimizer::kAdagrad ? rates.adagrad
                                       : options.hierarchical                   ? rates.hierarchical
                                                                                : rates.sgd);
}

// Walks never run out, and a rate that suits a few of them overfits the graph with many.
Rates walk_rates(const GraphOptions& options) {
  const double visits = static_cast<double>(options.walks.value() * options.walk_length.value()) *
                        static_cast<double>(options.epochs);
  const double scale = std::clamp(std::pow(800 / visits, 0.75), 0.1, 2.0);
  return {std::min(0.04 * scale, 0.04), std::min(0.025 * scale, 0.025), 0.095 * scale};
}

// Only documents have two sets of keys.
void check_init(const ModelFile* init, bool of_docs) {
  if (init == nullptr || (init->kind() == kDocsKind) == of_docs) return;
  fail<OptionError>("--init {} is a model of {}, which cannot be trained into {}", init->name(),
                    printable(init->kind()), of_docs ? "one of docs" : "another kind");
}

void refuse_if(bool given, std::string_view flags, std::string_view method) {
  if (given) fail<OptionError>("{} only with --method {}", flags, method);
}

// In a small input every key exceeds the usual share, and most of it would be thrown away.
double subsample_for(const Corpus& corpus, double usual) {
  const double total = std::accumulate(corpus.frequencies.begin(), corpus.frequencies.end(), 0.0);
  return std::clamp(100 / total, usual, 1.0);
}

}  // namespace

void settle_options(WordOptions& options, const ModelFile* init) {
  check_init(init, false);
  settle_vectors(options, init, 128,
                 options.method == WordMethod::kCbow ? kBagRates : kSkipgramRates);
}

void settle_options(DocOptions& options, const ModelFile* init) {
  check_init(init, true);
  const bool mean = options.method == DocMethod::kDm;
  options.train_words = options.train_words && !mean;  // Which trains them anyway.
  if (init != nullptr && init->has(kWordsTensor) && !mean && !options.train_words) {
    fail<OptionError>("the word vectors of {} would be lost; add --train-words or --method dm",
                      init->name());
  }
  settle_vectors(options, init, 100, mean ? kBagRates : kDocumentRates);
}

void settle_options(GraphOptions& options, const ModelFile* init) {
  check_init(init, false);
  if (options.method == GraphMethod::kNode2vec) {
    options.p = options.p.value_or(1);
    options.q = options.q.value_or(1);
  } else {
    refuse_if(options.p || options.q, "--p and --q apply", "node2vec");
  }
  if (options.method != GraphMethod::kLine) {
    refuse_if(options.order || options.edge_samples, "--order and --edge-samples apply", "line");
    options.walks = options.walks.value_or(80);
    options.walk_length = options.walk_length.value_or(40);
    options.optimizer = options.optimizer.value_or(Optimizer::kAdagrad);
    settle_vectors(options, init, 128, walk_rates(options));
    return;
  }
  refuse_if(options.walks || options.walk_length || options.subsample > 0,
            "--walks, --walk-length and --subsample apply", "deepwalk or node2vec");
  settle_vectors(options, init, 128, kLineRates);
  options.subsample = 0;
  options.order = options.order.value_or(Order::kBoth);
  if (options.hierarchical && options.order != Order::kSecond)
    fail<OptionError>("LINE's first order has no hierarchical softmax; add --order 2");
  if (options.order == Order::kBoth && options.dim.value() % 2 != 0)
    fail<OptionError>("--order both halves the vector, so --dim must be even, not {}",
                      *options.dim);
}

void settle_options(ItemOptions& options, const ModelFile* init) {
  check_init(init, false);
  options.optimizer = options.optimizer.value_or(Optimizer::kAdagrad);
  settle_vectors(options, init, 64, kItemRates);
}

void fit_options(VectorOptions& options, const Corpus& corpus) {
  if (!options.subsample) options.subsample = subsample_for(corpus, 1e-4);
}

void fit_options(GraphOptions& options, const Corpus& corpus) {
  const auto nodes = static_cast<double>(corpus.account.graph.at("nodes"));
  if (!options.subsample) options.subsample = std::clamp(10 / nodes, 1e-3, 1.0);
  if (options.method == GraphMethod::kLine && !options.edge_samples)
    options.edge_samples = std::max<std::uint64_t>(100 * corpus.account.graph.at("edges"), 100'000);
}

void fit_options(ItemOptions& options, const Corpus& corpus) {
  if (!options.subsample) options.subsample = subsample_for(corpus, 1e-3);
}

void check_resources(const VectorOptions& options, const Resources& resources) {
  if (resources.placement == Placement::kColumns && options.sampling == Sampling::kLocal) {
    fail<OptionError>(
        "--sampling local cannot use --placement columns, where all ranks draw alike");
  }
}

// A minibatch would take all of one document's steps blind.
void check_resources(const DocOptions& /*options*/, const Resources& resources) {
  if (resources.placement == Placement::kColumns)
    fail<OptionError>("train docs cannot use --placement columns; adaptive suits many documents");
}

}  // namespace firth
