#include "options/option_lists.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/workers.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

OptionList end_options(std::string& source_column, std::string& target_column) {
  return {option("source-column", source_column, "NAME",
                 "For a graph: the column of first nodes (default: as in training, or a usual "
                 "name; else 1)"),
          option("target-column", target_column, "NAME",
                 "For a graph: the column of second nodes (default: as in training, or a usual "
                 "name; else 2)")};
}

}  // namespace

OptionList start_options(StartOptions& o) {
  return {
      option("seed", o.seed, {0}, "Seed of every random choice"),
      option(
          "deterministic", o.deterministic,
          "Give the same model for the same seed at any thread count; slower, and for one process"),
      option("init", o.init, "MODEL", "Start from this model, keep its keys and add the new ones"),
  };
}

Option encoding_option(std::string& encoding) {
  return option(
      "encoding", encoding, "NAME",
      "The input's encoding, such as windows-1252 (default: UTF-8, or by its byte order mark)");
}

OptionList table_options(std::string& separator, std::optional<bool>& header,
                         std::optional<Quoting>& quoting) {
  Option has_header = choice("header", header, {"no", "yes"},
                             "Whether a table's first row names its columns (default: yes, unless "
                             "columns are given by number; for edges, if it looks like a header)");
  has_header.placeholder = "yes|no";
  return {
      option("separator", separator, "TEXT",
             "What separates a table's cells, such as ::, tab or space (default: as the first "
             "lines show)"),
      has_header,
      choice("quoting", quoting, {"double", "backslash", "none"},
             "How a quote is escaped within a quoted cell: doubled, or after a backslash as in "
             "Spark; with none, quotes are plain text (default: double)"),
  };
}

OptionList vector_options(VectorOptions& o, std::string_view dim, std::string_view subsample,
                          std::string_view optimizer) {
  Option epochs = option("epochs", o.epochs, {1, 1'000'000}, "Passes over the input");
  epochs.get = [&o, get = epochs.get] {
    return o.epochs == VectorOptions::kEpochsBySize ? "" : get();
  };
  return {
      option("dim", o.dim, {1, kMaxDim},
             fmt::format("Dimensions of each vector (default: {}, or as in --init)", dim)),
      option("window", o.window, {1, kMaxWindow},
             "The context window: up to N positions on each side, with the radius drawn anew for "
             "each position"),
      option("negative", o.negative, {0, 1'000},
             "Negative samples per example (default: 5, or 0 with --hierarchical)"),
      option("negative-power", o.negative_power, {-100, 100},
             "Negatives are drawn in proportion to their counts raised to this power"),
      option("hierarchical", o.hierarchical,
             "Use hierarchical softmax; with --negative N, use both"),
      option("subsample", o.subsample, {0, 1},
             fmt::format("Randomly skip occurrences of keys whose share of the input is above "
                         "this, as word2vec's -sample does; 0 keeps all (default: {})",
                         subsample)),
      epochs,
      option("rate", o.rate, {1e-12, 1e12},
             "Learning rate at the start (default: by method and optimizer)"),
      choice("optimizer", o.optimizer, {"sgd", "adagrad"},
             fmt::format(
                 "SGD with a rate that falls linearly, or AdaGrad per coordinate (default: {})",
                 optimizer)),
      choice("sampling", o.sampling, {"exact", "pooled", "local"},
             "How negative samples are drawn: exact draws each afresh; pooled uses each draw five "
             "times; local is pooled, and on a cluster draws rare keys only among those that the "
             "rank stores"),
  };
}

Option tokenizer_option(std::optional<Tokenizer>& tokenizer) {
  return choice("tokenizer", tokenizer, {"words", "whitespace"},
                "words splits at Unicode word boundaries, normalises and lower-cases; whitespace "
                "keeps tokens exactly as written (default: words, or as in --init)");
}

Option tokenizer_version_option(std::optional<std::int64_t>& version) {
  return option("tokenizer-version", version, {1, kTokenizerVersion}, "");
}

OptionList input_options(InputOptions& options) {
  Option format =
      choice("input-format", options.input_format,
             {"lines", "files", "csv", "tsv", "jsonl", "uci", "lda-c", "matrix-market", "ids"},
             "For text: lines (a record on each line) or files (a record in each file). For "
             "tables: csv, tsv or jsonl; Parquet is recognised by its content. For word counts, "
             "which only topics take: uci, lda-c, matrix-market or ids (default: by the file's "
             "name; else files for a folder, and lines otherwise)");
  format.placeholder = "FORMAT";
  const OptionList own = {
      format,
      encoding_option(options.encoding),
      option("text-column", options.text_column, "NAME",
             "Read a table, with the text in this column; a number, from 1, if there is "
             "no header (default: text, content or body)"),
      option("id-column", options.id_column, "NAME",
             "Take the documents' ids from this column (default: their numbers, from 1)"),
      option("vocab", options.vocab, "FILE",
             "For an input of word counts: the words, one on each line. For training on text: take "
             "the vocabulary from this file's 'word count' lines"),
  };
  return own + table_options(options.separator, options.header, options.quoting);
}

OptionList label_options(InputOptions& options) {
  return {option("label-column", options.label_column, "NAME",
                 "Read a table, with the labels in this column (default: label, labels, class, "
                 "category, tag or tags)"),
          option("label-separator", options.label_separator, "TEXT",
                 "What separates a text's labels within a cell, such as , or space (default: |)")};
}

OptionList text_options(TextOptions& options) {
  Option stop_words =
      option("stop-words", options.stop_words, "FILE|LANGUAGE|none",
             "Drop the words in this file, or those of a built-in list such as english, french or "
             "chinese; may be repeated "
             "(default: english for topics with the words tokenizer, else none)");
  stop_words.repeatable = true;
  return input_options(options) +
         OptionList{
             tokenizer_option(options.tokenizer),
             option("phrases", options.phrases, "Join words that go together, such as new_york"),
             option("phrase-threshold", options.phrase_threshold, {0, 1},
                    "The least normalised PMI of a pair that --phrases joins; higher joins fewer "
                    "(default: 0.5)"),
             option("min-count", options.min_count, {0},
                    "Drop words that occur fewer times (default: 5, or 0 with --vocab)"),
             option("max-vocab", options.max_vocab, {1},
                    "Keep only this many of the most frequent words"),
             option("max-tokens", options.max_tokens, {1},
                    "Read only this many tokens from the start"),
             stop_words,
             option("min-docs", options.min_docs, {1}, "Drop words found in fewer records"),
             option("min-length", options.min_length, {1}, "Drop words of fewer characters"),
             option("token-pattern", options.token_pattern, "REGEX",
                    "Keep only the words that match this regular expression as a whole"),
             choice("clean", options.clean, {"yes", "no", "auto"},
                    "Drop numbers, single letters, addresses and encoded data; auto does so unless "
                    "the text consists of ids (default: auto for topics with the words tokenizer, "
                    "else no)"),
             option("stemmer", options.stemmer, "LANGUAGE",
                    "Merge words that share a stem in this language, such as english, and spell "
                    "them as the commonest one (default: none, or as in --init)"),
         };
}

OptionList options_of(InferOptions& options) {
  return input_options(options) +
         OptionList{option("seed", options.seed, {0}, "For docs: seed of every random choice"),
                    threads_option(options.threads),
                    choice("device", options.device, {"cpu", "cuda"},
                           "For docs: infer on the processor's cores, or on an NVIDIA GPU")} +
         end_options(options.source_column, options.target_column) +
         OptionList{
             option("weight-column", options.weight_column, "NAME",
                    "For a graph: the column of the edges' weights, by name or by number from 1"),
             option("attributes", options.attributes, "FILE",
                    "For a graph: a table of the new nodes' attributes")};
}

OptionList choice_of_labels(PredictOptions& options) {
  return {option("top", options.top, {1},
                 "The most labels to give for each text (default: 1, or all with --threshold)"),
          option("threshold", options.threshold, {0, 1},
                 "Give only labels that have at least this probability")};
}

OptionList options_of(PredictOptions& options) {
  return choice_of_labels(options) +
         OptionList{
             option("keep", options.keep, "LABEL",
                    "Write the records that get this label, unchanged, in place of a table of "
                    "labels; may be repeated"),
             option("labels", options.labels, "FILE",
                    "For any vectors: learn from these keys' labels, and label the other keys"),
             threads_option(options.threads)} +
         without_option(input_options(options), "vocab") +
         end_options(options.source_column, options.target_column);
}

Option threads_option(std::optional<std::int64_t>& threads) {
  return option("threads", threads, {1, 4'096},
                "Threads to run (default: the cores that the process may use)");
}

std::size_t checked_threads(std::optional<std::int64_t> threads) {
  check({threads_option(threads)});
  return thread_count(threads);
}

Option by_option(std::string& by) {
  return option("by", by, "NAME",
                "Compare the documents by this column of the input, such as year; or, for files, "
                "by folder");
}

Option names_option(Path& names) {
  return option("names", names, "FILE", "Name the topics: a number and a name on each line");
}

Option sweeps_option(std::optional<std::int64_t>& sweeps) {
  return option("sweeps", sweeps, {1, kMaxSweeps},
                "For topics: go on to this many sweeps in all, also from a finished model");
}

OptionList options_of(ReportOptions& options) {
  const OptionList own = {
      by_option(options.by),
      option("time-column", options.time_column, "NAME",
             "For topics, show their shares over this column of dates or numbers"),
      option("analogies", options.analogies, "FILE",
             "For vectors, show the score on these analogies"),
      option("pairs", options.pairs, "FILE",
             "For vectors, show the score on these rated pairs of words"),
      option("labels", options.labels, "FILE",
             "For vectors, show the score on these keys' labels, and colour the map by them"),
      threads_option(options.threads)};
  return own + input_options(options) + label_options(options);
}

OptionList approximation_options(SearchOptions& options) {
  return {option("approximate", options.approximate,
                 "Miss a few of the best keys, to answer thousands of queries many times faster"),
          option("recall", options.recall, {0.5, 1},
                 fmt::format("Search approximately, and find at least this share of the exact "
                             "answers (default: {} with --approximate)",
                             kDefaultRecall))};
}

OptionList options_of(SearchOptions& options) {
  return OptionList{option("top", options.top, {1}, "Neighbours to find for each key"),
                    option("among", options.among, "FILE",
                           "Find only keys that this file lists, one a line")} +
         approximation_options(options) + OptionList{threads_option(options.threads)};
}

OptionList options_of(RunOptions& options) {
  return {
      option("output", options.output, "MODEL", "Where to write the model"),
      threads_option(options.threads),
      choice("device", options.device, {"cpu", "cuda"},
             "Train on the processor's cores, or on an NVIDIA GPU (default: cpu)"),
      option("checkpoint", options.checkpoint, "FILE",
             "Keep a checkpoint here (default: MODEL.checkpoint, and only if the run stops early)"),
      option("checkpoint-every", options.checkpoint_every, "TIME",
             "How often to write the checkpoint, such as 90s, 10m, 2h, 1epoch or 100sweeps "
             "(default: 10m with --checkpoint)"),
      option("keep-epochs", options.keep_epochs, "Also keep the model after each epoch or sweep"),
      option(
          "max-time", options.max_time, "TIME",
          "Stop training this long after the start, and write the model so far and a checkpoint"),
      option("scratch", options.scratch, "DIR",
             "Folder for the encoded text, 4 bytes a token (default: the model's folder)"),
      choice("placement", options.placement, kPlacementNames,
             "On a cluster, how the vectors are divided among the ranks; auto gives each a whole "
             "copy if the model is small (default: auto)"),
      option("look-ahead", options.look_ahead, {0, 1'000},
             "On a cluster, prefetch vectors this many blocks of input ahead (default: 64)"),
  };
}

}  // namespace firth
