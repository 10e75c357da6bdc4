#include "model/vector_import.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/fail.h"
#include "base/parse.h"
#include "io/lines.h"
#include "io/signatures.h"
#include "json/json.h"
#include "model/fasttext_import.h"
#include "model/vector_tables.h"
#include "options/option_lists.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

constexpr std::size_t kMaxKeyBytes = 1 << 16;

// Through a double, so that a number too small for a float becomes zero instead of an error.
std::optional<float> parse_float(std::string_view text) {
  if (const auto exact = parse_number<float>(text)) return exact;
  const auto wide = parse_number<double>(text);
  if (!wide) return std::nullopt;
  return std::abs(*wide) < 1 ? 0 : std::numeric_limits<float>::infinity();
}

class RowReader {
 public:
  explicit RowReader(Input& input) : input_(input), lines_(input_) {
    if (const auto kind = foreign_kind(input_.peek(kSignatureBytes)))
      fail<DataError>("{} is {}", input_.name(), *kind);
    input_.try_text();  // Binary rows are not, and need not be.
    const Fields first = next_fields();
    const auto rows = first.size() == 2 ? parse_integer(first[0]) : std::nullopt;
    const auto dim = first.size() == 2 ? parse_integer(first[1]) : std::nullopt;
    rows&& dim ? start_below_header(*rows, *dim) : start_at_row(first);
  }

  // Fills `key` and `values`. False after the last row.
  bool next() {
    ++row_;
    const bool found = binary_ ? next_binary() : next_text();
    if (rows_ && found != (row_ <= rows_)) {
      fail<DataError>("{}: the header promises {}, but {}", place(), plural(*rows_, "row"),
                      found ? "there are more" : fmt::format("the file ends after {}", row_ - 1));
    }
    if (found && !std::ranges::all_of(values, [](float x) { return std::isfinite(x); })) {
      fail<DataError>("{}: the vector of {} holds NaN or infinity", place(), excerpt(key));
    }
    return found;
  }

  std::string place() const {
    return binary_ ? fmt::format("{}, row {}", input_.name(), row_) : lines_.place();
  }

  std::string key;
  std::vector<float> values;

 private:
  using Fields = std::vector<std::string_view>;

  void start_below_header(std::int64_t rows, std::int64_t dim) {
    if (rows < 1 || dim < 1 || dim > kMaxDim) {
      fail<DataError>("{}: the header {} must give at least one row, and a dimension from 1 to {}",
                      lines_.place(), excerpt(line_), kMaxDim);
    }
    rows_ = rows;
    values.resize(dim);
    binary_ = !looks_like_text();
    if (input_.lacks_room(rows, (binary_ ? 4 : 2) * dim + 1)) {
      fail<DataError>(
          "{}: the header promises {} rows of {} numbers, and the file is too short for them",
          lines_.place(), rows, dim);
    }
  }

  void start_at_row(const Fields& fields) {
    std::size_t dim = 0;
    while (dim + 1 < fields.size() && parse_float(fields[fields.size() - 1 - dim])) ++dim;
    if (dim == 0 || dim > kMaxDim) {
      fail<DataError>(
          "{}: expected word2vec's header, or a key and up to {} numbers like -0.25 with spaces "
          "between, not {}",
          lines_.place(), kMaxDim, excerpt(line_));
    }
    values.resize(dim);
    waiting_ = fields;
  }

  // Of the next line that is not blank; none at the end.
  Fields next_fields() {
    while (const auto line = lines_.next()) {
      line_ = *line;
      if (Fields fields = split_spaces(line_); !fields.empty()) return fields;
    }
    line_ = "";
    return {};
  }

  // Either the first row is plainly numbers, or it is malformed and yet nothing near it is binary.
  bool looks_like_text() {
    std::string_view start = input_.peek(kMaxKeyBytes + 32 * values.size());
    while (!start.empty() && is_space(start.front())) start.remove_prefix(1);
    const Fields fields = split_spaces(start.substr(0, start.find_first_of("\r\n")));
    if (fields.empty()) return true;
    const auto numbers = std::span(fields).last(std::min(fields.size() - 1, values.size()));
    if (numbers.size() == values.size() && numbers.size() > 1 &&
        std::ranges::all_of(
            numbers, [](std::string_view field) { return parse_float(field).has_value(); })) {
      return true;
    }
    const auto is_control = [](char c) {
      return static_cast<unsigned char>(c) < ' ' && !is_space(c);
    };
    return std::ranges::none_of(start, is_control) && std::ranges::all_of(numbers, is_ascii);
  }

  bool next_text() {
    const Fields fields = waiting_.empty() ? next_fields() : std::exchange(waiting_, {});
    if (fields.empty()) return false;
    // GloVe's own files have keys such as ". . .", but a number there could be one too many.
    const std::size_t parts = fields.size() - std::min(fields.size(), values.size());
    if (parts == 0 || (parts > 1 && parse_float(fields[parts - 1]))) {
      fail<DataError>("{}: the {} {} numbers a row, but {} is followed by {}", place(),
                      rows_ ? "header promises" : "file begins with", values.size(),
                      excerpt(fields[0]), fields.size() - 1);
    }
    key.assign(fields[0].begin(), fields[parts - 1].end());
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto value = parse_float(fields[parts + i]);
      if (!value)
        fail<DataError>("{}: {} is not a number like -0.25", place(), excerpt(fields[parts + i]));
      values[i] = *value;
    }
    return true;
  }

  bool next_binary() {
    while (input_.peek(1) == "\n" || input_.peek(1) == "\r")
      input_.skip(1);  // Only some writers add one.
    if (input_.peek(1).empty()) return false;
    std::size_t key_bytes = input_.peek(256).find(' ');
    if (key_bytes == std::string_view::npos) key_bytes = input_.peek(kMaxKeyBytes).find(' ');
    const std::size_t value_bytes = values.size() * sizeof(float);
    if (key_bytes == 0 || key_bytes == std::string_view::npos ||
        input_.peek(key_bytes + 1 + value_bytes).size() <= key_bytes + value_bytes) {
      fail<DataError>(
          "{}: expected a key, a space and {} binary floats; the file is cut short or damaged",
          place(), values.size());
    }
    const std::string_view row = input_.peek(key_bytes + 1 + value_bytes);
    key = row.substr(0, key_bytes);
    std::memcpy(values.data(), row.data() + key_bytes + 1, value_bytes);
    input_.skip(row.size());
    return true;
  }

  Input& input_;
  Lines lines_;
  std::string_view line_;
  bool binary_ = false;
  Fields waiting_;
  std::optional<std::int64_t> rows_;
  std::int64_t row_ = 0;
};

}  // namespace

std::shared_ptr<const ModelFile> import_vector_file(Input& input, const KindInfo& kind,
                                                    const Path& output, const Path& scratch,
                                                    const Monitor& monitor) {
  if (is_fasttext(input)) return import_fasttext(input, kind, output, scratch);
  RowReader reader(input);
  Vocabulary vocabulary;
  Account account;
  Output waiting(File::scratch(scratch));
  std::string first_repeat;
  while (reader.next()) {
    ++account.records;
    const std::size_t known = vocabulary.size();
    if (vocabulary.add(reader.key, 0) == known) {
      waiting.write(bytes_of(std::span(reader.values)));
    } else if (account.dropped["repeated_key"]++ == 0) {
      first_repeat = fmt::format("{}: the key {} is repeated", reader.place(), excerpt(reader.key));
    }
  }
  waiting.commit();
  if (!first_repeat.empty()) {
    warn(monitor, "{}; the first row of each key was kept, and {} dropped", first_repeat,
         plural(account.dropped["repeated_key"], "later one was", "later ones were"));
  }

  const std::vector<std::uint8_t> trained(vocabulary.size(), 1);
  const auto stream_rows = [&](const Sink& sink) {
    std::vector<float> row(reader.values.size());
    for (std::size_t id = 0; id < vocabulary.size(); ++id) {
      waiting.file().read_at(id * row.size(), std::span(row));
      sink(bytes_of(std::span(row)));
    }
  };
  ModelDraft draft(vocabulary);
  draft.set_kind(kind);
  draft.account = account;
  draft.account.vocabulary = vocabulary.size();
  draft.set("options", {{"dim", reader.values.size()}});
  draft.tensors.push_back(tensor_of(flags_name(kVectorsTensor), std::span(trained)));
  draft.tensors.push_back(streamed_tensor<float>(
      kVectorsTensor, {vocabulary.size(), reader.values.size()}, stream_rows));
  return save_model(draft, output, scratch);
}

}  // namespace firth
