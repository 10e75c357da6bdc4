#include "base/option_lists.h"

namespace firth {
namespace {

OptionList start_options(StartOptions& o) {
  return {
      option("seed", o.seed, {0}, "Seed of every random choice"),
      option(
          "deterministic", o.deterministic,
          "Give the same model for the same seed at any thread count; slower, and for one process"),
      option("init", o.init, "MODEL", "Start from this model, keep its words and add the new ones"),
  };
}

OptionList vector_options(VectorOptions& o) {
  return {
      option("dim", o.dim, {1, kMaxDim}, "Numbers per vector (default: 128, or as in --init)"),
      option("window", o.window, {1, 10'000},
             "Farthest context word on each side; each position draws its reach from 1 to N"),
      option("negative", o.negative, {0, 1'000},
             "Negative samples per example (default: 5, or 0 with --hierarchical)"),
      option("negative-power", o.negative_power, {-100, 100},
             "Negatives are drawn in proportion to their counts raised to this power"),
      option("hierarchical", o.hierarchical,
             "Use hierarchical softmax; with --negative N, use both"),
      option("subsample", o.subsample, {0, 1},
             "Thin out words with a larger share of the text than this; 0 keeps all "
             "(default: 0.0001, or 100 / tokens if that is more)"),
      option("epochs", o.epochs, {1, 1'000'000}, "Passes over the text"),
      option("rate", o.rate, {1e-12, 1e12},
             "Learning rate at the start (default: by method and optimizer, see docs/words.md)"),
      choice("optimizer", o.optimizer, {"sgd", "adagrad"},
             "SGD with a rate that falls linearly, or AdaGrad per coordinate"),
      choice("sampling", o.sampling, {"exact", "pooled", "local"},
             "Draw every negative afresh; use each five times; or also draw rare ones only from "
             "the rank's own rows"),
  };
}

}  // namespace

OptionList options_of(TextOptions& options) {
  return {
      choice("tokenizer", options.tokenizer, {"words", "whitespace"},
             "Unicode words, normalised and case-folded; or tokens exactly as written "
             "(default: words, or as in --init)"),
      option("min-count", options.min_count, {0},
             "Drop words that occur fewer times (default: 5, or 0 with --vocab)"),
      option("max-vocab", options.max_vocab, {1}, "Keep only this many of the most frequent words"),
      option("max-tokens", options.max_tokens, {1}, "Read only this many tokens from the start"),
      option("vocab", options.vocab, "FILE", "Take the words and counts from 'word count' lines"),
      option("stop-words", options.stop_words, "FILE|english|none",
             "Drop the words in this file, or those of the built-in English list (default: english "
             "for topics with the words tokenizer, else none)"),
  };
}

OptionList options_of(WordOptions& options) {
  const OptionList method = {choice("method", options.method, {"skipgram", "cbow"},
                                    "Predict a word from each context word, or from their mean")};
  return method + vector_options(options) + options_of(static_cast<TextOptions&>(options)) +
         start_options(options);
}

OptionList options_of(TopicOptions& options) {
  const OptionList own = {
      option("topics", options.topics, {1, kMaxTopics},
             "How many topics to find (required, but for --init)"),
      option("sweeps", options.sweeps, {1, 1'000'000}, "Passes of Gibbs sampling over the text"),
      option("alpha", options.alpha, {kLeastPrior, kMostPrior},
             "Prior weight of each topic in a document, at the start (default: 5 / topics, at most "
             "0.5)"),
      option("beta", options.beta, {kLeastPrior, kMostPrior},
             "Prior weight of each word in a topic, at the start (default: 0.01)"),
      option("fixed-priors", options.fixed_priors,
             "Keep alpha and beta as given, instead of learning them"),
      option("max-doc-share", options.max_doc_share, {0, 1},
             "Drop words found in more than this share of the documents (default: 0.5 with the "
             "words tokenizer and 100 documents or more, else 1)"),
      option("staleness", options.staleness, {1, 1'000},
             "On a cluster, exchange counts only every so many sweeps (default: several times a "
             "sweep)"),
  };
  return own + options_of(static_cast<TextOptions&>(options)) + start_options(options);
}

Option threads_option(std::optional<std::int64_t>& threads) {
  return option("threads", threads, {1, 4'096},
                "Threads to run (default: the cores that the process may use)");
}

OptionList options_of(RunOptions& options) {
  return {
      option("output", options.output, "MODEL", "Where to write the model"),
      threads_option(options.threads),
      option("checkpoint", options.checkpoint, "FILE",
             "Keep a checkpoint here (default: MODEL.checkpoint, and only if the run stops early)"),
      option(
          "checkpoint-every", options.checkpoint_every, "TIME",
          "How often, such as 90s, 10m, 2h, 1epoch or 100sweeps (default: 10m with --checkpoint)"),
      option("keep-epochs", options.keep_epochs, "Also keep the model after each epoch or sweep"),
      option(
          "max-time", options.max_time, "TIME",
          "Stop training this long after the start, and write the model so far and a checkpoint"),
      option("scratch", options.scratch, "DIR",
             "Folder for the encoded text, 4 bytes a token (default: the model's folder)"),
      choice("placement", options.placement, kPlacementNames,
             "Where vectors lie on a cluster, see docs/cluster.md (default: auto)"),
      option("look-ahead", options.look_ahead, {0, 1'000},
             "On a cluster, ask for a block's vectors this many blocks early (default: 64)"),
  };
}

}  // namespace firth
