#include "options/option_lists.h"

#include <fmt/format.h>

#include <algorithm>

namespace firth {
namespace {

OptionList start_options(StartOptions& o) {
  return {
      option("seed", o.seed, {0}, "Seed of every random choice"),
      option(
          "deterministic", o.deterministic,
          "Give the same model for the same seed at any thread count; slower, and for one process"),
      option("init", o.init, "MODEL", "Start from this model, keep its keys and add the new ones"),
  };
}

// Also takes "all".
Option whole_window_option(Option window, std::int64_t& field) {
  window.type = Option::Type::kText;
  window.placeholder = "N|all";
  window.help += "; all spans the whole sequence";
  window.get = [&field, get = window.get] {
    return field == ItemOptions::kWholeSequence ? "all" : get();
  };
  window.set = [&field, set = window.set](std::string_view text) {
    if (std::ranges::equal(text, std::string_view("all"), {}, [](char c) { return c | ' '; })) {
      field = ItemOptions::kWholeSequence;
    } else {
      set(text);
    }
  };
  return window;
}

Option encoding_option(std::string& encoding) {
  return option("encoding", encoding, "NAME",
                "The input's, such as windows-1252 (default: UTF-8, or as a byte order mark says)");
}

// The texts are the defaults that are set later.
OptionList vector_options(VectorOptions& o, std::string_view dim, std::string_view subsample,
                          std::string_view optimizer = "sgd") {
  return {
      option("dim", o.dim, {1, kMaxDim},
             fmt::format("Numbers per vector (default: {}, or as in --init)", dim)),
      option("window", o.window, {1, kMaxWindow},
             "Farthest neighbour on each side; each position draws its reach from 1 to N"),
      option("negative", o.negative, {0, 1'000},
             "Negative samples per example (default: 5, or 0 with --hierarchical)"),
      option("negative-power", o.negative_power, {-100, 100},
             "Negatives are drawn in proportion to their counts raised to this power"),
      option("hierarchical", o.hierarchical,
             "Use hierarchical softmax; with --negative N, use both"),
      option("subsample", o.subsample, {0, 1},
             fmt::format("Thin out keys with a larger share of the input than this; 0 keeps all "
                         "(default: {})",
                         subsample)),
      option("epochs", o.epochs, {1, 1'000'000}, "Passes over the input"),
      option("rate", o.rate, {1e-12, 1e12},
             "Learning rate at the start (default: by method and optimizer, see the manual)"),
      choice("optimizer", o.optimizer, {"sgd", "adagrad"},
             fmt::format(
                 "SGD with a rate that falls linearly, or AdaGrad per coordinate (default: {})",
                 optimizer)),
      choice("sampling", o.sampling, {"exact", "pooled", "local"},
             "Draw every negative afresh; use each five times; or also draw rare ones only from "
             "the rank's own rows"),
  };
}

constexpr std::string_view kTextSubsample = "0.0001, or 100 / tokens if that is more";

}  // namespace

Option tokenizer_option(std::optional<Tokenizer>& tokenizer) {
  return choice("tokenizer", tokenizer, {"words", "whitespace"},
                "Unicode words, normalised and case-folded; or tokens exactly as written "
                "(default: words, or as in --init)");
}

OptionList options_of(InputOptions& options) {
  Option format =
      choice("input-format", options.input_format,
             {"lines", "files", "csv", "tsv", "jsonl", "uci", "lda-c", "matrix-market", "ids"},
             "A record is a line or a whole file: lines, files. Tables: csv, tsv, jsonl. Counted "
             "documents, "
             "for topics: uci, lda-c, matrix-market, ids (default: by the file's name; else files "
             "in a folder, and otherwise lines)");
  format.placeholder = "FORMAT";
  return {
      format,
      encoding_option(options.encoding),
      option("text-column", options.text_column, "NAME",
             "Read a table, with the text in this column; a number, from 1, if there is "
             "no header (default: text, content or body)"),
      option("id-column", options.id_column, "NAME",
             "Take the documents' ids from this column (default: their numbers, from 1)"),
      option("vocab", options.vocab, "FILE",
             "For counted documents, their words, one a line. For training on text, take the words "
             "and counts from its 'word count' lines"),
  };
}

OptionList options_of(TextOptions& options) {
  return options_of(static_cast<InputOptions&>(options)) +
         OptionList{
             tokenizer_option(options.tokenizer),
             option("phrases", options.phrases, "Join words that go together, such as new_york"),
             option("min-count", options.min_count, {0},
                    "Drop words that occur fewer times (default: 5, or 0 with --vocab)"),
             option("max-vocab", options.max_vocab, {1},
                    "Keep only this many of the most frequent words"),
             option("max-tokens", options.max_tokens, {1},
                    "Read only this many tokens from the start"),
             option("stop-words", options.stop_words, "FILE|english|none",
                    "Drop the words in this file, or those of the built-in English list (default: "
                    "english "
                    "for topics with the words tokenizer, else none)"),
         };
}

OptionList options_of(WordOptions& options) {
  const OptionList method = {choice("method", options.method, {"skipgram", "cbow"},
                                    "Predict a word from each context word, or from their mean")};
  return method + vector_options(options, "128", kTextSubsample) +
         options_of(static_cast<TextOptions&>(options)) + start_options(options);
}

OptionList options_of(DocOptions& options) {
  const OptionList own = {
      choice("method", options.method, {"dbow", "dm"},
             "Predict each word from its document, or from the mean of that and its context"),
      option("train-words", options.train_words, "With dbow, also learn word vectors by skip-gram"),
  };
  return own + vector_options(options, "100", kTextSubsample) +
         options_of(static_cast<TextOptions&>(options)) + start_options(options);
}

OptionList options_of(InferOptions& options) {
  return options_of(static_cast<InputOptions&>(options)) +
         OptionList{option("seed", options.seed, {0}, "For docs: seed of every random choice"),
                    threads_option(options.threads),
                    choice("device", options.device, {"cpu", "cuda"},
                           "For docs: infer on the processor's cores, or on an NVIDIA GPU")};
}

OptionList options_of(GraphOptions& options) {
  const OptionList own = {
      choice("method", options.method, {"deepwalk", "node2vec", "line"},
             "Learn from uniform walks, from biased walks, or from single edges"),
      choice("input-format", options.input_format, {"edges", "adjacency"},
             "A line is an edge, or a node and all its neighbours (default: edges, but for "
             "*.adjlist)"),
      encoding_option(options.encoding),
      option("directed", options.directed, "An edge leads only from its first node to its second"),
      option("weighted", options.weighted, "The third column is the edge's weight"),
      option("walks", options.walks, {1, 1'000'000}, "Walks from each node (default: 80)"),
      option("walk-length", options.walk_length, {2, 100'000}, "Nodes in a walk (default: 40)"),
      option("p", options.p, {1e-6, 1e6}, "node2vec: a step back weighs 1/p (default: 1)"),
      option("q", options.q, {1e-6, 1e6}, "node2vec: a step away weighs 1/q (default: 1)"),
      choice(
          "order", options.order, {"1", "2", "both"},
          "LINE: nodes are alike if they are joined, or if their neighbours are; both gives each "
          "half of the vector (default: both)"),
      option("edge-samples", options.edge_samples, {1, 1e13},
             "LINE: edges drawn for each order (default: 100 for each edge, and 100,000 at least)"),
      option("hold-out", options.hold_out,
             "Train without a tenth of the edges, and report how well the vectors predict them"),
  };
  OptionList vectors = vector_options(options, "128", "0.001, or 10 / nodes if that is more",
                                      "adagrad, but sgd for line");
  std::ranges::find(vectors, "window", &Option::name)->help += "; line has none";
  return own + vectors + start_options(options);
}

OptionList options_of(ItemOptions& options) {
  const OptionList own = {
      encoding_option(options.encoding),
      option("user-column", options.user_column, "NAME",
             "The column of users or baskets; a number, from 1, if there is no header (default: a "
             "usual name, such as user_id)"),
      option("item-column", options.item_column, "NAME", "The column of items, likewise"),
      option("time-column", options.time_column, "NAME", "The column of times, likewise"),
      choice(
          "date-order", options.date_order, {"dmy", "mdy"},
          "Whether 01/02/2024 has its day or its month first (default: as the other dates show)"),
      option("gap", options.gap, "TIME",
             "Start a new sequence after a longer pause than this, such as 30m (default: never)"),
      option("min-count", options.min_count, {0}, "Drop items that occur fewer times"),
      option("max-vocab", options.max_vocab, {1}, "Keep only this many of the most frequent items"),
      option("hold-out", options.hold_out,
             "Train without each user's last event, and report how well the vectors predict it"),
  };
  OptionList vectors =
      vector_options(options, "64", "0.001, or 100 / events if that is more", "adagrad");
  Option& window = *std::ranges::find(vectors, "window", &Option::name);
  window = whole_window_option(window, options.window);
  return own + vectors + start_options(options);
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
      option("hold-out", options.hold_out,
             "Train without half the words of a tenth of the documents, and report the perplexity "
             "on them"),
  };
  return own + options_of(static_cast<TextOptions&>(options)) + start_options(options);
}

Option threads_option(std::optional<std::int64_t>& threads) {
  return option("threads", threads, {1, 4'096},
                "Threads to run (default: the cores that the process may use)");
}

OptionList options_of(ReportOptions& options) {
  const OptionList own = {
      option("by", options.by, "NAME",
             "Compare the documents by this column of the input, such as year"),
      option("analogies", options.analogies, "FILE",
             "For vectors, show the score on these analogies"),
      option("pairs", options.pairs, "FILE", "Likewise, on these rated pairs"),
      option("labels", options.labels, "FILE", "Likewise, on these keys' labels"),
      threads_option(options.threads)};
  return own + options_of(static_cast<InputOptions&>(options));
}

OptionList options_of(SearchOptions& options) {
  return {option("top", options.top, {1}, "Neighbours to find for each key"),
          option("among", options.among, "FILE", "Find only keys that this file lists, one a line"),
          threads_option(options.threads)};
}

OptionList options_of(RunOptions& options) {
  return {
      option("output", options.output, "MODEL", "Where to write the model"),
      threads_option(options.threads),
      choice("device", options.device, {"cpu", "cuda"},
             "Train on the processor's cores, or on an NVIDIA GPU (default: cpu)"),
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
