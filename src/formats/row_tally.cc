#include "formats/row_tally.h"

#include <atomic>

#include "base/ordered_loop.h"
#include "formats/chunk.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

constexpr std::uint64_t kRowsBetweenReports = 1 << 18;

}  // namespace

// Some rows of a delimited table, and what reading them gave.
class RowTally::Piece {
 public:
  Piece(const Table& whole, InputPiece text, const ReadPiece& read, const SharedKeys& keys,
        bool in_turn)
      : tally_(silent_),
        file_(whole.file(), std::move(text)),
        table_(whole, file_, whole.delimited()->source_of(file_, in_turn), tally_.log()),
        add_rows_(read(table_, tally_, in_turn)),
        ids_(keys.find_all(tally_.scan.words.keys)) {}

  bool add_to(RowTally& whole, const Table& table, SharedKeys& keys) {
    return table.delimited()->absorb(*table_.delimited()) &&
           whole.add(tally_, add_rows_, keys, ids_);
  }

 private:
  Monitor silent_;
  RowTally tally_;
  OpenFile file_;
  Table table_;
  AddPiece add_rows_;
  std::vector<Id> ids_;
};

void RowTally::read_files(const InputPart& part, const std::string& encoding,
                          const std::function<void(OpenFile&)>& read) {
  encoding_ = encoding;
  scan.warnings = part.warnings;
  for (const InputFile& each : part.files) {
    OpenFile file(each);
    Input* const input = file.text();
    if (input != nullptr) input->begin_text(encoding);
    if (input == nullptr || !each.in_folder || !input->peek(1).empty()) read(file);
    scan.account.bytes += file.position() - file.first_position();
    file.add_stamp_to(scan.sources);
  }
}

// The calling thread reads the first rows, so that a small table starts no threads, and then any
// that cannot be cut off without being read.
void RowTally::read_pieces(Table& table, const ReadPiece& read) {
  const std::size_t rows_at_once = divide_up(piece_bytes_, 128);
  const bool divides = threads_ > 1 && table.delimited() != nullptr;
  const Monitor silent;
  SharedKeys keys(scan.words.keys);
  for (;;) {
    RowTally own(silent);
    Table rows(table, rows_at_once, own.log());
    const AddPiece add_rows = read(rows, own, true);
    std::vector<Id> ids = keys.find_all(own.scan.words.keys);
    const std::uint64_t reports = scan.account.records / kRowsBetweenReports;
    add(own, add_rows, keys, ids);
    if (scan.account.records / kRowsBetweenReports > reports) report_progress(scan.account.tokens);
    if (rows.is_exhausted()) return;
    if (divides) read_side_by_side(table, read, keys);
  }
}

void RowTally::read_side_by_side(Table& table, const ReadPiece& read, SharedKeys& keys) {
  constexpr std::size_t kMostReaders = 16;  // More would only wait for their turn.
  std::atomic<std::uint64_t> tokens = scan.account.tokens;
  const auto work = [&](OrderedLoop& loop) {
    InputPiece text;
    const auto take = [&] {
      text = table.delimited()->take_rows(piece_bytes_);
      return !text.bytes.empty();
    };
    while (loop.take(take)) {
      std::shared_ptr<Piece> piece;
      try {
        piece = std::make_shared<Piece>(table, text, read, keys, false);
      } catch (const DataError&) {
        piece = nullptr;  // An earlier row of it may contradict other pieces, which comes first.
      }
      InOrder add_piece = [&, piece = std::move(piece), text = std::exchange(text, {})] {
        if (!piece || !piece->add_to(*this, table, keys))
          Piece(table, text, read, keys, true).add_to(*this, table, keys);
        tokens = scan.account.tokens;
      };
      if (!loop.hand_on_later(std::move(add_piece))) return;
    }
  };
  OrderedLoop::run(std::min(threads_, kMostReaders), work, [&] { report_progress(tokens); });
}

bool RowTally::add(const RowTally& piece, const AddPiece& add_rows, SharedKeys& keys,
                   std::span<Id> ids) {
  const Scan& later = piece.scan;
  keys.add_absent(later.words.keys, ids);
  if (!add_rows(ids)) return false;
  scan.words.counts.resize(scan.words.keys.size());
  for (std::size_t i = 0; i < ids.size(); ++i) scan.words.counts[ids[i]] += later.words.counts[i];
  Account& account = scan.account;
  if (account.undecodable == 0) scan.first_undecodable = later.first_undecodable;
  account.undecodable += later.account.undecodable;
  account.records += later.account.records;
  account.tokens += later.account.tokens;
  for (const auto& [reason, rows] : later.account.dropped_rows)
    account.dropped_rows[reason] += rows;
  for (const auto& [kind, tally] : later.warnings.kinds)
    scan.warnings.note(kind, tally.first_place, tally.count);
  return true;
}

Id RowTally::add_key(std::string_view text, std::string_view role, const OpenFile& file) {
  ++scan.account.tokens;
  const bool ascii = is_ascii(text);
  if (!ascii && !is_utf8(text) && scan.account.undecodable++ == 0)
    scan.first_undecodable = file.place();
  const bool is_sound = ascii && !text.empty() && text.size() <= kMaxTokenBytes;
  return is_sound ? scan.words.add(text, 1) : scan.words.add(checked_key(text, role, file), 1);
}

void RowTally::end_row() {
  if (++scan.account.records % kRowsBetweenReports == 0) report_progress(scan.account.tokens);
}

void RowTally::report_progress(std::uint64_t tokens) const {
  const double rate = static_cast<double>(tokens) / stopwatch_.seconds();
  if (monitor_.on_progress && !monitor_.on_progress({.tokens_per_second = rate}))
    fail<Interrupted>("stopped while reading; nothing was written");
}

void RowTally::report_warnings() const {
  TextOptions options{.tokenizer = Tokenizer::kWhitespace};
  options.encoding = encoding_;
  firth::report_warnings(scan, options, monitor_);
}

}  // namespace firth
