// Targets for the readers of users' input: text, tables, events, graphs and lists.

#include <array>
#include <fstream>
#include <sstream>

#include "corpus/chunk_encoder.h"
#include "corpus/design.h"
#include "firth/firth.h"
#include "formats/chunk_reader.h"
#include "formats/dates.h"
#include "formats/topic_lists.h"
#include "kinds/graph/graph_corpus.h"
#include "kinds/items/item_corpus.h"
#include "options/interval.h"
#include "options/option_lists.h"
#include "present/flags.h"
#include "report/groups.h"
#include "samples.h"
#include "table_pieces.h"
#include "targets.h"

namespace firth {
namespace {

// A few compressed bytes or a large count can stand for any amount of text, so this stops early.
void encode_start(const Path& file, const TextOptions& options) {
  const InputPart part = whole_input({&file, 1}, options);
  InputWarnings warnings;
  ChunkReader reader(part, options, warnings);
  Chunk chunk;
  if (!reader.next(chunk)) return;
  ChunkEncoder(options.tokenizer.value_or(Tokenizer::kWords),
               options.tokenizer_version.value_or(kTokenizerVersion), true)
      .encode(std::string_view(chunk.text).substr(0, 1 << 13));
}

template <class Options>
void choose_dialect(Options& options, unsigned mode) {
  options.separator = std::array{"", "::", "space"}[mode % 3];
  options.quoting = static_cast<Quoting>(mode / 3 % 3);
  if (mode >= 9) options.header = mode % 2 == 0;
}

void parse_text(const Path& file, unsigned mode) {
  TextOptions options{.tokenizer = mode % 2 == 0 ? Tokenizer::kWords : Tokenizer::kWhitespace};
  options.input_format = mode / 2 % 2 == 0 ? InputFormat::kLines : InputFormat::kFiles;
  options.encoding = std::array{"", "windows-1252", "shift_jis", "utf-16be"}[mode / 4 % 4];
  if (mode / 16 % 2 == 1) options.tokenizer_version = 1;
  encode_start(file, options);
}

void parse_table(const Path& file, unsigned mode) {
  TextOptions options;
  options.input_format = InputFormat::kCsv;
  options.text_column = std::array{"", "2", "post.body"}[mode % 3];
  options.id_column = std::array{"", "1", "id", "id"}[mode % 4];
  choose_dialect(options, mode / 12);
  encode_start(file, options);
}

// What follows a '|' is the list of words.
void parse_bags(const Path& file, unsigned mode) {
  using enum InputFormat;
  TextOptions options;
  options.input_format = std::array{kUci, kLdaC, kMatrixMarket, kIds}[mode % 4];
  const std::string bytes = bytes_in_file(file);
  if (const std::size_t bar = bytes.find('|'); bar != std::string::npos) {
    options.vocab = file.parent_path() / "words";
    std::ofstream(options.vocab) << bytes.substr(bar + 1);
    std::ofstream(file) << bytes.substr(0, bar);
  }
  encode_start(file, options);
}

void parse_events(const Path& file, unsigned mode) {
  ItemOptions options;
  if (mode % 2 == 1) options.date_order = DateOrder::kMonthFirst;
  options.hold_out = mode / 2 % 2 == 1;
  options.time_format = std::array{"", "ms", "%d.%m.%y %I:%M:%S%f %p%Z"}[mode / 4 % 3];
  choose_dialect(options, mode / 12);
  read_items({&file, 1}, options, 1800, WordFilter({}, {}, {}), {.scratch = file.parent_path()});
}

void parse_baskets(const Path& file, unsigned mode) {
  static const VectorModel kModel(kSampleRecommender);
  RecommendOptions options;
  options.threads = 1;
  options.repeats = mode % 2 == 1;
  if (mode / 2 % 2 == 1) options.weight_column = "n";
  choose_dialect(options, mode / 12);
  if (mode / 4 % 3 == 0) {
    kModel.recommend_to({file}, "/dev/null", options);
  } else if (mode / 4 % 3 == 1) {
    kModel.score_events({file}, options);
  } else {
    ItemOptions update;
    update.init = kSampleRecommender;
    update.epochs = 1;
    update.negative = 2;
    update.hold_out = options.repeats;
    update.weight_column = options.weight_column;
    train_items({file}, update, {.threads = 1, .scratch = file.parent_path()});
  }
}

void parse_attributes(const Path& file, unsigned mode) {
  static const VectorModel kModel(kSampleRecommender);
  InferOptions options{.threads = 1};
  choose_dialect(options, mode);
  kModel.infer_to({file}, "/dev/null", options);
}

// The text before a '|' is the format.
void parse_dates(const Path& file, unsigned /*mode*/) {
  const std::string bytes = bytes_in_file(file);
  const std::size_t bar = bytes.find('|');
  if (bar == std::string::npos ? !parse_date(bytes).day_first
                               : !parse_time(bytes.substr(bar + 1), bytes.substr(0, bar)))
    fail<DataError>("no date");
}

void parse_graph(const Path& file, unsigned mode) {
  GraphOptions options;
  options.walk_length = 3;
  options.weighted = mode % 3 == 1;
  options.directed = mode / 3 % 2 == 1;
  if (mode % 3 == 2) options.input_format = GraphFormat::kAdjacency;
  if (mode / 6 % 2 == 1) {
    options.source_column = "b";
    options.target_column = "1";
  }
  choose_dialect(options, mode / 12);
  WordFilter filter({}, {}, {});
  read_graph({{&file, 1}, filter, nullptr, {.scratch = file.parent_path()}}, options);
}

// Threads that share a table must read what one thread reads.
void parse_in_pieces(const Path& file, unsigned mode) {
  const auto compare = [&](auto options) {
    choose_dialect(options, mode / 12);
    const std::string whole = describe_reading(file, options, 1, kOnePiece);
    if (describe_reading(file, options, 2, 8 << mode / 3 % 4) != whole)
      throw std::logic_error("reading in pieces changed the result");
    if (whole.starts_with("error: ")) fail<DataError>("the table is unsound");
  };
  EdgeFormat edges;
  edges.weighted = edges.directed = mode % 3 == 1;
  mode % 3 == 2 ? compare(ItemOptions()) : compare(edges);
}

// What a trained graph reads: pairs, new edges, a list of nodes, attributes and labels.
void parse_for_graph(const Path& file, unsigned mode) {
  static const Model kModel(kSampleUpdate);
  if (mode % 5 == 0) {
    kModel.predict_to({file}, "/dev/null", {.threads = 1});
  } else if (mode % 5 == 1) {
    kModel.infer_to({file}, "/dev/null");
  } else if (mode % 5 == 2) {
    kModel.recommend_to({file}, "/dev/null", {{.threads = 1}});
  } else if (mode % 5 == 3) {
    kModel.infer_to({"/dev/null"}, "/dev/null", {.attributes = file});
  } else {
    kModel.predict_to({}, "/dev/null", {.threads = 1, .labels = file});
  }
}

void parse_list(const Path& file, unsigned mode) {
  static const VectorModel kModel(kSampleModels / "words.firth");
  TextOptions text;
  ModelOptions words = WordOptions();
  const OptionList flags = kind_flags(words);
  switch (mode % 8) {
    case 0:
      text.vocab = file;
      break;
    case 1:
      text.stop_words = file;
      break;
    case 2:
      kModel.score_pairs(file);
      break;
    case 3:
      kModel.score_analogies(file, 100, 1);
      break;
    case 4:
      kModel.score_labels(file, 1);
      break;
    case 5:
      kModel.export_to("/dev/null", "neighbours", {.neighbours = {.among = file, .threads = 1}});
      break;
    case 6:
      parse_interval("checkpoint-every", bytes_in_file(file), true);
      break;
    default:
      flags[mode / 8 % flags.size()].set(bytes_in_file(file));
  }
  const WordFilter filter(text, {}, {});
}

void parse_topic_list(const Path& file, unsigned mode) {
  if (mode % 2 == 0) {
    read_seed_lists(file, {});
  } else {
    read_topic_names(file, 5, {});
  }
}

// The first line lists the covariates between commas, and each other is a cell of all their
// columns.
void parse_covariate_cells(const Path& file, unsigned /*mode*/) {
  std::istringstream lines(bytes_in_file(file));
  std::string first;
  std::getline(lines, first);
  std::istringstream names(first);
  std::vector<std::string> list;
  for (std::string name; std::getline(names, name, ',');) list.push_back(name);
  ColumnValues column;
  for (std::string cell; std::getline(lines, cell);) column.push_back(cell);
  make_groups(column);
  make_design(list, std::vector(covariate_columns(list).size(), column), {});
}

void parse_labelled(const Path& file, unsigned mode) {
  static const Classifier kModel(kNewerModels / "classifier.firth");
  PredictOptions options;
  options.threads = 1;
  if (mode % 2 == 1) options.input_format = InputFormat::kCsv;
  if (mode / 2 % 2 == 1) options.keep = {"tree"};
  choose_dialect(options, mode % 2 == 1 ? mode / 4 : 0);
  if (mode % 2 == 0) options.quoting.reset();
  if (Input(file).is_converted())
    fail<DataError>("a few compressed bytes can stand for any amount of text");
  if (options.keep.empty()) {
    kModel.score({file}, options);
  } else {
    kModel.predict_to({file}, "/dev/null", options);
  }
}

}  // namespace

std::vector<FuzzTarget> input_targets() {
  using std::string_view_literals::operator""sv;
  return {
      {"text",
       parse_text,
       {seed_of(0,
                "\xEF\xBB\xBF"
                "Don't, 3.14\r\n山川 é\xFF\n"),
        seed_of(3, "\xFF\xFEo\0k\0\n\0"sv), seed_of(8, "\x8E\x52 \x81\n"),
        seed_of(0, "\x28\xB5\x2F\xFD\x20\x03\x19\0\0ok\n"sv),
        seed_of(0, "\x1F\x8B\x08\0\0\0\0\0\0\x03\x03\0\0\0\0\0\0\0\0\0"sv)}},
      {"table",
       parse_table,
       {seed_of(3, "Title\n\nID;Text\r\n1;\"oak\n\"\"elm\"\"\"\n;\n2;cod\n"),
        seed_of(1, "a\toak\nb\t\"elm\n"), seed_of(3, "\"id\" \"text\"\n\"1\" 7 NA\n"),
        seed_of(0, R"({"a": -1e400} {"text": "\ud83d \ud83d\ude00"})"),
        seed_of(48, "text::b\n\"a\\\"\"::c\n"), seed_of(0, R"([{"text": null}, {"a": 1e3}])"),
        seed_of(2, R"({"id": 7, "post": {"body": ["oak", "\u00e9", {"a": NaN}]}})")}},
      {"bags",
       parse_bags,
       {seed_of(0, "2\n2\n2\n1 1 2\n2 2 1\n|oak\nelm\n"),
        seed_of(1, "2 0:3 1:1\n0\n|9\n1\toak\t2\n0\telm\t1\n"),
        seed_of(2, "%%MatrixMarket matrix coordinate pattern symmetric\n%\n2 2 1\n2 1\n"),
        seed_of(2, "%%MatrixMarket matrix array real general\n2 1\n1.0\n2e0\n|oak 5\nelm 3\n"),
        seed_of(3, "0 1 1\n\n2\n")}},
      {"events",
       parse_events,
       {seed_of(0,
                "user,item,time\na,x,2024-01-31T10:00:00+01:00\na,y,\"Wed, 3rd of Jan 24 at 3 "
                "p.m.\"\n"),
        seed_of(3, "User;Item;Date\na;x;01/02/2024\na;y;Wed Oct 10 20:19:24 +0000 2018\n"),
        seed_of(
            2,
            R"({"user":1,"item":2,"time":20240131} {"user":1,"item":3,"time":20240131235900})")}},
      {"baskets",
       parse_baskets,
       {seed_of(2, "user,order,item,n,time\nu1,a,g0w1,2,9\n,b,g0w2,0.5,9\n,b,new,-1,8\n"),
        seed_of(5, "user,item\nu1,g0w1\nu2,g1w3\n"),
        seed_of(9, "basket,item\na,g0w1\na,g0w2\nb,g0w1\n")}},
      {"attributes",
       parse_attributes,
       {seed_of(0, "item;kind;title\nx;g0|g1;\"Red Föx\"\n;;\ny;;\n"),
        seed_of(0, R"({"id": 1, "kind": ["g0"]} {"id": 2, "more": {"a": null}})")}},
      {"dates",
       parse_dates,
       {seed_of(0, "Tue Oct 31 23:32:47.5 PDT 2017"), seed_of(0, "2024年1月31日 10:00 GMT+1"),
        seed_of(0, "%y%j %I:%M:%S%f %p%Z|24031 1:02:03,4 pm -07:00")}},
      {"graph",
       parse_graph,
       {seed_of(0, "# Nodes\n1 2\n2 3\n"), seed_of(0, "% bip\n1 1\n"), seed_of(18, "a::b\n1::2\n"),
        seed_of(4, "%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 0.5\n"),
        seed_of(1, "Source,Target,Weight\n\"a, b\",c,2.5\n"),
        seed_of(4, "a b {'weight': np.float64(2.5)}\n"), seed_of(2, "a: b, c\nd:\n"),
        seed_of(1, R"({"source":1,"target":"b","weight":2} {"node":3})")}},
      {"pieces",
       parse_in_pieces,
       {seed_of(3, "a b\r\n# \"\nb c d\n\"c\" a\rd e\ne f\n"),
        seed_of(4, "source;target;weight\na;b;1,5\n\"b\n\";c;2\n;d;1\nd;e;0,5\n"),
        seed_of(11,
                "user,item,time\na,x,01/02/2024\nb,\"y\"\"\",13/02/2024\na,,\nb,x,2024-01-01\n")}},
      {"links",
       parse_for_graph,
       {seed_of(0, "source,target,label\n1,2,1\n9,x,0\n"), seed_of(1, "x 1 2\nx y 1\nv w 1\n"),
        seed_of(2, "1\n2\n"), seed_of(3, "node;tags\nx;a|b\n1;b\n"),
        seed_of(4, "1 a\n2 b\n3 a b\n")}},
      {"lists",
       parse_list,
       {seed_of(0, "word;count\n\"oak\";5\n"), seed_of(1, "# Mine\nthe,of\n"),
        seed_of(2, "oak\telm\t3.5\ncod eel 1\n"), seed_of(3, ": trees\noak elm cod eel\n"),
        seed_of(4, "key,label\noak,1\nelm,1\ncod,2\neel,2\n"), seed_of(5, "oak\nelm\n"),
        seed_of(6, "1h 30 min"), seed_of(15, "1e2")}},
      {"topic-lists",
       parse_topic_list,
       {seed_of(0, "Title\nname;words\n\"a; b\";oak;\"elm, yew\"\n"), seed_of(0, "fish cod eel*\n"),
        seed_of(1, "name;topic\noak;1\n"), seed_of(1, "Mine\n0,trees\n1. Fish, eels\n2\t\n")}},
      {"covariates",
       parse_covariate_cells,
       {seed_of(0, "a,b:category\n1.5\nNA\n-2e3\n"), seed_of(0, "a:date\n31/01/2024\n01/02/2024\n"),
        seed_of(0, "\"a,b\"\noak\n\nelm\n")}},
      {"labelled",
       parse_labelled,
       {seed_of(0, "__label__a oak __label__b\r\n\nelm\n"),
        seed_of(1, "text;label\noak;\"['a', 'b']\"\nelm;a|b\n"),
        seed_of(1, R"({"text": "oak", "labels": ["a", 2]})"),
        seed_of(3, "id,text\n1,\"oak\nelm\"\n")}},
  };
}

}  // namespace firth
