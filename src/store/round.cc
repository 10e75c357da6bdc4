#include "store/round.h"

#include <algorithm>

namespace firth {

Sync run_round(std::span<TablePart> tables, const Communicator& comm, Sync own, bool flush,
               Traffic& traffic) {
  std::vector<Writer> writers(comm.size());
  const auto read_each = [&](const std::vector<std::string>& messages, const auto& read) {
    for (std::size_t rank = 0; rank < messages.size(); ++rank) {
      Reader message(messages[rank]);
      for (TablePart& table : tables) read(table, rank, message);
    }
  };

  for (Writer& writer : writers) writer.value(own);
  for (TablePart& table : tables) {
    table.cache.write_requests(writers, flush);
    for (std::size_t home = 0; home < writers.size(); ++home)
      table.requests.write(home, writers[home]);
  }
  const std::vector<std::string> requests = comm.all_to_all(writers);
  std::vector<Sync> syncs;
  for (std::size_t rank = 0; rank < requests.size(); ++rank) {
    Reader message(requests[rank]);
    syncs.push_back(message.value<Sync>());
    for (TablePart& table : tables) table.home.read_requests(rank, message);
  }

  for (TablePart& table : tables) table.home.write_recalls(writers, flush);
  read_each(comm.all_to_all(writers), [&](TablePart& table, std::size_t home, Reader& message) {
    table.cache.answer_recalls(home, message, writers[home]);
  });

  const std::vector<std::string> changes = comm.all_to_all(writers);
  read_each(changes, [](TablePart& table, std::size_t rank, Reader& message) {
    table.home.read_changes(rank, message);
  });

  for (TablePart& table : tables) table.home.write_rows(writers, traffic);
  read_each(comm.all_to_all(writers), [](TablePart& table, std::size_t home, Reader& message) {
    table.cache.read_rows(message);
    table.requests.read_results(home, message);
  });
  for (TablePart& table : tables) table.cache.end_round();

  const auto [least, most] = std::ranges::minmax(syncs);
  return least == Sync::kNone ? least : most;
}

}  // namespace firth
