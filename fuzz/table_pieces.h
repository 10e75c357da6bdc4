// Reads a table of edges or events, and describes all that came of it, so that two readings can be
// compared.
#pragma once

#include <fmt/ranges.h>

#include <limits>

#include "formats/edges.h"
#include "formats/events.h"

namespace firth {

// As one thread reads a small file: all of it is one piece.
inline constexpr std::size_t kOnePiece = std::numeric_limits<std::int32_t>::max();

inline std::string describe_rows(const InputPart& part, const EdgeFormat& format, RowTally& tally) {
  Edges edges;
  read_edges(part, format, tally, edges);
  std::string text;
  for (const Edge& edge : edges) text += fmt::format("{} {} {}\n", edge.from, edge.to, edge.weight);
  return text;
}

inline std::string describe_rows(const InputPart& part, const ItemOptions& options,
                                 RowTally& tally) {
  const Events read = read_events(part, options, tally, Communicator(Group()));
  std::string text;
  for (const Event& event : read.events)
    text += fmt::format("{} {} {}\n", read.users[event.user], event.item, event.time);
  return text + fmt::format("{} {} {}\n", read.baskets, read.weights, fmt::join(read.names, "|"));
}

// The rows, the keys, the account and the warnings; or else the error.
template <class Options>
std::string describe_reading(const Path& file, const Options& options, std::size_t threads,
                             std::size_t piece_bytes) try {
  const Monitor monitor;
  RowTally tally(monitor, threads, piece_bytes);
  std::string text =
      describe_rows(divide_tables({&file, 1}, "", Communicator(Group())), options, tally);
  const Scan& scan = tally.scan;
  for (Id id = 0; id < scan.words.size(); ++id)
    text += fmt::format("{}: {}\n", scan.words.keys[id], scan.words.counts[id]);
  for (const auto& [kind, warning] : scan.warnings.kinds)
    text += fmt::format("{}, {} times: {}\n", warning.first_place, warning.count, kind);
  const Account& account = scan.account;
  return text + fmt::format("{} bytes, {} records, {} tokens, {} dropped, {} undecodable {}",
                            account.bytes, account.records, account.tokens, account.dropped_rows,
                            account.undecodable, scan.first_undecodable);
} catch (const DataError& error) {
  return std::string("error: ") + error.what();
}

}  // namespace firth
