// The settings of a run. Each field is the flag of the same name; `--help` gives their
// meanings and ranges. An unset `optional` takes a default that depends on the other settings.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace firth {

using Path = std::filesystem::path;

enum class Tokenizer : std::uint8_t { kWords, kWhitespace };
// Whether numbers, single letters and encoded data are dropped. kAuto spares a text of ids.
enum class Cleaning : std::uint8_t { kYes, kNo, kAuto };
enum class WordMethod : std::uint8_t { kSkipgram, kCbow };
enum class DocMethod : std::uint8_t { kDbow, kDm };
enum class GraphMethod : std::uint8_t { kDeepwalk, kNode2vec, kLine, kNode2vecPlus };
enum class ItemMethod : std::uint8_t { kHistory, kSkipgram };
enum class Order : std::uint8_t { kFirst, kSecond, kBoth };
enum class Loss : std::uint8_t { kSoftmax, kOneVsAll };
enum class Optimizer : std::uint8_t { kSgd, kAdagrad };

enum class Device : std::uint8_t { kCpu, kCuda };
// Where the rows of a model lie on a cluster. docs/cluster.md compares them.
enum class Placement : std::uint8_t { kAuto, kAdaptive, kReplicate, kRelocate, kStatic, kColumns };

enum class Sampling : std::uint8_t {
  kExact,   // Every draw is independent.
  kPooled,  // Each draw is used five times.
  kLocal,   // Pooled, and a rank draws only those rare keys that are at home on it.
};

enum class InputFormat : std::uint8_t {
  kLines,  // Each line is a record.
  kFiles,  // Each file is one, and its path is its id.
  kCsv,
  kTsv,
  kJsonl,
  // Documents that are already counted, for topics.
  kUci,
  kLdaC,
  kMatrixMarket,
  kIds,
};
enum class GraphFormat : std::uint8_t { kEdges, kAdjacency };
enum class DateOrder : std::uint8_t { kDayFirst, kMonthFirst };
// How a quoted cell of a table writes a quote: as "", or as \" in Spark's way; or quotes are text.
enum class Quoting : std::uint8_t { kDouble, kBackslash, kNone };

// How files become records of text. docs/input.md describes the formats.
struct InputOptions {
  std::optional<InputFormat> input_format;
  std::string encoding;
  // A column of a table, by its name, or by its number from 1 if there is no header.
  std::string text_column;
  std::string id_column;
  Path vocab;
  std::string separator;
  std::optional<bool> header;
  std::optional<Quoting> quoting;
  // For a classifier's labelled texts.
  std::string label_column;
  std::string label_separator;
};

// How text becomes keys.
struct TextOptions : InputOptions {
  std::optional<Tokenizer> tokenizer;
  std::optional<std::int64_t> min_count;
  std::optional<std::int64_t> max_vocab;
  std::optional<std::int64_t> max_tokens;
  std::string stop_words;  // Several lists are the lines of this.
  bool phrases = false;
  std::optional<double> phrase_threshold;
  std::optional<std::int64_t> tokenizer_version;  // No flag: training sets it, by `init` if given.
  std::optional<std::int64_t> min_length;
  std::string token_pattern;
  std::optional<std::int64_t> min_docs;
  std::string stemmer;  // A language, such as "english".
  std::optional<Cleaning> clean;
};

// Where any kind of model starts from, and whether it must always end at the same place.
struct StartOptions {
  std::int64_t seed = 1;
  bool deterministic = false;
  Path init;
};

// How vectors are learned.
struct VectorOptions {
  // As the `epochs` of words or documents, it gives a small text more of them. The command and
  // Python do that by default.
  static constexpr std::int64_t kEpochsBySize = -1;

  std::optional<std::int64_t> dim;
  std::int64_t window = 5;
  std::optional<std::int64_t> negative;
  double negative_power = 0.75;
  bool hierarchical = false;
  std::optional<double> subsample;
  std::int64_t epochs = 5;
  std::optional<double> rate;
  std::optional<Optimizer> optimizer;
  Sampling sampling = Sampling::kPooled;
};

struct WordOptions : TextOptions, StartOptions, VectorOptions {
  WordMethod method = WordMethod::kSkipgram;
  bool subwords = false;
  std::optional<std::int64_t> min_n;
  std::optional<std::int64_t> max_n;
  std::optional<std::int64_t> buckets;
  bool floret = false;
  std::optional<double> init_rate;
  std::optional<bool> postprocess;
};

struct DocOptions : TextOptions, StartOptions, VectorOptions {
  DocOptions() {
    epochs = 20;
    sampling = Sampling::kExact;
  }

  DocMethod method = DocMethod::kDbow;
  bool train_words = false;
};

struct InferOptions : InputOptions {
  std::int64_t seed = 1;
  std::optional<std::int64_t> threads;
  Device device = Device::kCpu;
  // For a graph's new edges.
  std::string source_column;
  std::string target_column;
  std::string weight_column;
  Path attributes;
};

struct GraphOptions : StartOptions, VectorOptions {
  GraphOptions() {
    epochs = 1;
    sampling = Sampling::kExact;
  }

  GraphMethod method = GraphMethod::kDeepwalk;
  std::optional<GraphFormat> input_format;
  std::string encoding;
  bool directed = false;
  bool weighted = false;
  std::optional<std::int64_t> walks;
  std::optional<std::int64_t> walk_length;
  std::optional<double> p;
  std::optional<double> q;
  std::optional<Order> order;
  std::optional<std::int64_t> edge_samples;
  bool hold_out = false;
  std::string source_column;
  std::string target_column;
  std::string weight_column;
  std::string separator;
  std::optional<bool> header;
  std::optional<Quoting> quoting;
  bool bipartite = false;
  Path attributes;
  std::string node_column;
  std::optional<bool> keep_edges;
};

struct ItemOptions : StartOptions, VectorOptions {
  static constexpr std::int64_t kWholeSequence = -1;  // As the window, it is `--window all`.

  ItemOptions() {
    epochs = 10;
    sampling = Sampling::kExact;
  }

  std::string encoding;
  std::string user_column;
  std::string item_column;
  std::string time_column;
  std::optional<DateOrder> date_order;
  std::string gap;  // Such as "30m".
  std::int64_t min_count = 5;
  std::optional<std::int64_t> max_vocab;
  bool hold_out = false;
  std::string time_format;
  std::string separator;
  std::optional<bool> header;
  std::optional<Quoting> quoting;
  std::optional<ItemMethod> method;  // If unset, the other settings choose it.
  std::string basket_column;
  std::string weight_column;
  std::string name_column;
  Path attributes;
};

struct TopicOptions : TextOptions, StartOptions {
  std::optional<std::int64_t> topics;
  std::int64_t sweeps = 1000;
  std::optional<double> alpha;
  std::optional<double> beta;
  bool fixed_priors = false;
  std::optional<double> max_doc_share;
  std::optional<std::int64_t> staleness;
  bool hold_out = false;
  Path seed_words;
  std::optional<double> seed_weight;
  std::vector<std::string> covariates;  // Columns of the input, such as "year:category".
  Path names;
  bool until_level = false;
};

// Of the `TextOptions` it takes the tokeniser, `min_count` and `max_vocab`.
struct ClassifierOptions : TextOptions, StartOptions {
  ClassifierOptions() { min_count = 1; }

  std::optional<Loss> loss;
  bool hierarchical = false;
  std::optional<std::int64_t> word_ngrams;
  bool subwords = false;
  std::optional<std::int64_t> min_n;
  std::optional<std::int64_t> max_n;
  std::optional<std::int64_t> buckets;
  std::optional<std::int64_t> dim;
  std::optional<std::int64_t> epochs;
  std::optional<double> rate;
  bool fasttext = false;
  bool hold_out = false;
};

// The options of any kind of model. Their type says which kind.
using ModelOptions = std::variant<WordOptions, DocOptions, GraphOptions, ItemOptions, TopicOptions,
                                  ClassifierOptions>;

struct PredictOptions : InputOptions {
  std::optional<std::int64_t> top;
  std::optional<double> threshold;
  std::vector<std::string> keep;
  std::optional<std::int64_t> threads;
  Path labels;  // For any vectors: a file that labels some keys. The others are then predicted.
  // For a graph's pairs of nodes.
  std::string source_column;
  std::string target_column;
};

struct ReportOptions : InputOptions {
  std::string by;  // A column of the input, whose values group the documents.
  // Tests to score vectors on, as in `VectorModel`.
  Path analogies;
  Path pairs;
  Path labels;
  std::optional<std::int64_t> threads;
  std::string time_column;
};

struct SearchOptions {
  std::int64_t top = 10;
  Path among;  // A file that lists the only keys that may be answers.
  std::optional<std::int64_t> threads;
  bool approximate = false;
  std::optional<double> recall;  // The share of the exact answers that `approximate` must find.
};

struct RecommendOptions : SearchOptions {
  bool repeats = false;
  // One list, in place of those for a table of events: for this user, for a basket that is being
  // filled, or for both.
  std::string user;
  std::vector<std::string> basket;

  // How the events are written. Columns that are not named are found as in training.
  std::string encoding;
  std::string user_column;
  std::string item_column;
  std::string time_column;
  std::string basket_column;
  std::string weight_column;
  std::string time_format;
  std::optional<DateOrder> date_order;
  std::string separator;
  std::optional<bool> header;
  std::optional<Quoting> quoting;
};

struct ExportOptions {
  std::string table = "vectors";
  SearchOptions neighbours;
  Path keys;  // A file that lists the keys to write. With subwords, they may be any words.
  // For the tables of topics: what the model was trained on, how to read it if not as training did,
  // and the column that groups its documents.
  std::vector<Path> inputs;
  InputOptions reading;
  std::string by;
};

// How a run uses the machine. These may change between a stop and a resume.
struct RunOptions {
  Path output;  // If empty, the model lives in a scratch file until it is saved.
  std::optional<std::int64_t> threads;
  Path checkpoint;
  std::string checkpoint_every;  // Such as "10m" or "1epoch".
  bool keep_epochs = false;
  std::string max_time;  // Such as "90s" or "2h".
  Path scratch;
  std::optional<Placement> placement;
  std::optional<std::int64_t> look_ahead;
  std::optional<Device> device;
};

}  // namespace firth
