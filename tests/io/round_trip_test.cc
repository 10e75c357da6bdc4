// What a plain writer puts into each format, its reader gives back.
#include <fmt/chrono.h>

#include "formats/dates.h"
#include "formats/table.h"
#include "json/json.h"
#include "kinds/graph/graph_corpus.h"
#include "support/support.h"
#include "vocab/vocabulary_file.h"

namespace firth {
namespace {

const std::vector<std::string> kAwkwardPieces = {"a",  "é",  " ",    ",",  ";", "\t",
                                                 "\"", "\n", "\r\n", "\\", "{", "NA"};

std::string in_quotes(std::string_view text) {
  std::string cell = "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::vector<std::string> cells_of(std::string_view bytes) {
  const Folder folder;
  const InputFile named = {folder.write("in", bytes)};
  OpenFile file(named);
  file.text()->begin_text();
  InputWarnings warnings;
  Account account;
  std::vector<std::string> cells;
  for (Table table(file, {{.asked = "id"}, {.asked = "text"}}, {}, {warnings, account});
       table.next();) {
    cells.emplace_back(table.text(0));
    cells.emplace_back(table.text(1));
  }
  return cells;
}

TEST(RoundTrip, Tables) {
  check_texts(kAwkwardPieces, [](const std::string& text) {
    const std::vector<std::string> expected = {"1", text, text + "2", "oak"};
    const auto delimited = [&](char separator) {
      return fmt::format("id{0}text\n1{0}{1}\r\n{2}{0}oak", separator, in_quotes(text),
                         in_quotes(text + "2"));
    };
    const Json records = {{{"id", 1}, {"text", text}}, {{"text", "oak"}, {"id", text + "2"}}};
    return cells_of(delimited(',')) == expected && cells_of(delimited(';')) == expected &&
           cells_of(records.dump(2)) == expected &&
           cells_of(records[0].dump(-1, ' ', true) + "\n" + records[1].dump()) == expected;
  });
}

TEST(RoundTrip, Utf16) {
  const Folder folder;
  check_texts({"a", "\n", "ü", "𝄞"}, [&](const std::string& text) {
    const std::u16string units =
        u"\uFEFF" + Path(std::u8string(text.begin(), text.end())).u16string();
    Input input(folder.write("in", gzipped(bytes_of(std::span(units)))));
    input.begin_text();
    return input.peek(1 << 20) == text;
  });
}

TEST(RoundTrip, Dates) {
  Random random(1, Stream::kTest);
  for (int trial = 0; trial < 200; ++trial) {
    const auto seconds = static_cast<std::time_t>(random.below(3'000'000'000));
    for (const std::string format :
         {"%Y-%m-%dT%H:%M:%SZ", "%Y/%m/%d %H:%M:%S", "%d.%m.%Y %H.%M.%S", "%d/%m/%y %I:%M:%S %p",
          "%a, %d %b %Y %H:%M:%S GMT", "%A, %B %d, %Y at %I:%M:%S %p", "%a %b %e %H:%M:%S %Y",
          "%a %b %d %H:%M:%S +0000 %Y", "%Y%m%dT%H%M%S", "%Y%m%d%H%M%S", "%d-%b-%Y %H:%M:%S,000"}) {
      const std::string text = fmt::format(fmt::runtime("{:" + format + "}"), fmt::gmtime(seconds));
      ASSERT_EQ(parse_date(text).day_first, seconds) << text;
    }
  }
}

class RandomMatrix : public testing::Test {
 protected:
  void draw() {
    rows.assign(2 + random.below(5), std::vector<int>(7));
    for (auto& row : rows) std::ranges::generate(row, [&] { return random.below(5) / 2; });
    rows[0][1] = 1;
  }

  // Calls `line(row, column, count)` for each count above zero, and joins the results.
  std::string entries(const std::function<std::string(std::size_t, std::size_t, int)>& line,
                      const std::function<std::string(std::size_t)>& start = {}) const {
    std::string text;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (start) text += start(row);
      for (std::size_t column = 0; column < 7; ++column)
        text += rows[row][column] > 0 ? line(row, column, rows[row][column]) : "";
      if (start) text += '\n';
    }
    return text;
  }

  Random random{1, Stream::kTest};
  Folder folder;
  std::vector<std::vector<int>> rows;
};

TEST_F(RandomMatrix, IsTheSameDocumentsInEveryFormat) {
  const auto decoded = [&](InputFormat format, const std::string& bytes) {
    TextOptions options;
    options.input_format = format;
    options.vocab = folder.write("words", "a\nb\nc\nd\ne\nf\ng\n");
    const Corpus corpus =
        read_corpus({{folder.write("in", bytes)}}, options, WordFilter(options, {}, {}),
                    Split::kBetweenRecords, {.scratch = folder.path()});
    std::string text;
    corpus.text.for_each_piece([&](std::span<Id> ids) {
      for (const Id id : ids) text += id == kEndOfRecord ? "\n" : corpus.vocabulary.keys[id];
    });
    return text;
  };
  for (int trial = 0; trial < 15; ++trial) {
    draw();
    const auto nothing = [](std::size_t) { return ""; };
    const std::string expected =
        entries([](auto, auto word, int n) { return std::string(n, 'a' + word); }, nothing);
    std::vector<std::string> triples;
    entries([&](auto d, auto w, int n) {
      return triples.emplace_back(fmt::format("{} {} {}\n", d + 1, w + 1, n));
    });
    random.shuffle(triples);
    const std::string body = fmt::to_string(fmt::join(triples, ""));
    EXPECT_EQ(
        decoded(InputFormat::kUci, fmt::format("{}\n7\n{}\n{}", rows.size(), triples.size(), body)),
        expected);
    EXPECT_EQ(decoded(InputFormat::kMatrixMarket,
                      fmt::format("%%MatrixMarket matrix coordinate integer general\n{} 7 {}\n{}",
                                  rows.size(), triples.size(), body)),
              expected);
    EXPECT_EQ(decoded(InputFormat::kLdaC,
                      entries([](auto, auto w, int n) { return fmt::format(" {}:{}", w, n); },
                              [&](auto d) {
                                return std::to_string(7 - std::ranges::count(rows[d], 0));
                              })),
              expected);
    EXPECT_EQ(
        decoded(InputFormat::kIds,
                entries([](auto, auto w, int n) { return repeated(fmt::format("{} ", w), n); },
                        nothing)),
        expected);
  }
}

TEST_F(RandomMatrix, IsTheSameGraphAsEdgesAndAsNeighbours) {
  const auto arcs = [&](GraphFormat format, const std::string& bytes) {
    GraphOptions options;
    options.input_format = format;
    options.directed = true;
    options.walk_length = 2;
    WordFilter filter({}, {}, {});
    const Corpus corpus = read_graph(
        {{{folder.write("in", bytes)}}, filter, nullptr, {.scratch = folder.path()}}, options);
    std::vector<std::string> found;
    for (Id node = 0; node < corpus.graph.nodes(); ++node) {
      for (const Id to : corpus.graph[node])
        found.push_back(
            fmt::format("{} {}\n", corpus.vocabulary.keys[node], corpus.vocabulary.keys[to]));
    }
    std::ranges::sort(found);
    return fmt::to_string(fmt::join(found, ""));
  };
  for (int trial = 0; trial < 15; ++trial) {
    draw();
    const std::string edges =
        entries([](auto a, auto b, int) { return a == b ? "" : fmt::format("{} {}\n", a, b); });
    EXPECT_EQ(arcs(GraphFormat::kEdges, edges), edges);
    for (const std::string marks : {"  ", "\t\t", ",,", ": "}) {
      const std::string lists =
          entries([&](auto, auto b, int) { return marks[1] + std::to_string(b); },
                  [&](auto a) { return std::to_string(a) + marks[0]; });
      EXPECT_EQ(arcs(GraphFormat::kAdjacency, lists), edges) << lists;
    }
  }
}

TEST(RoundTrip, VocabulariesAndPhrases) {
  const Folder folder;
  check_texts({"a", "é", ",", ";", "\"", "#", "7"}, [&](const std::string& word) {
    Vocabulary vocabulary;
    vocabulary.add(word + "x", 5'000'000'000);
    write_vocabulary_file(vocabulary, folder / "words");
    const Vocabulary back = read_vocabulary_file(folder / "words", Tokenizer::kWhitespace, {});
    Phrases phrases(2);
    phrases[0].add(word + "x y");
    phrases[1].add(word + "x_y z");
    const Phrases again = phrases_from_text(phrases_to_text(phrases));
    return back.keys.bytes() == word + "x" && back.counts == vocabulary.counts &&
           again.size() == 2 && again[0].bytes() == phrases[0].bytes() &&
           again[1].bytes() == phrases[1].bytes();
  });
}

}  // namespace
}  // namespace firth
