#include "store/round.h"

#include <algorithm>

namespace firth {

template <class Read>
void Round::read_each(const std::vector<std::string>& messages, const Read& read) {
  for (std::size_t rank = 0; rank < messages.size(); ++rank) {
    Reader message(messages[rank]);
    for (TablePart& table : tables_) read(table, rank, message);
  }
}

void Round::write_requests(RankStatus own) {
  for (Writer& writer : writers_) writer.value(own.sync).value(own.ticks).value(own.dirty_bytes);
  for (TablePart& table : tables_) {
    table.cache.write_requests(writers_, slice_);
    for (std::size_t home = 0; home < writers_.size(); ++home)
      table.requests.write(home, writers_[home]);
  }
}

RankStatus Round::exchange_requests() {
  requests_ = comm_.all_to_all(writers_);
  RankStatus all;
  std::vector<Sync> syncs;
  for (std::size_t rank = 0; rank < requests_.size(); ++rank) {
    Reader message(requests_[rank]);
    syncs.push_back(message.value<Sync>());
    all.ticks += message.value<std::uint64_t>();
    all.dirty_bytes += message.value<std::uint64_t>();
    for (TablePart& table : tables_) table.home.read_requests(rank, message);
  }
  const auto [least, most] = std::ranges::minmax(syncs);
  all.sync = least == Sync::kNone ? least : most;

  for (TablePart& table : tables_) table.home.write_recalls(writers_, slice_);
  from_homes_ = comm_.all_to_all(writers_);
  return all;
}

void Round::answer_recalls() {
  read_each(from_homes_, [this](TablePart& table, std::size_t home, Reader& message) {
    table.cache.answer_recalls(home, message, writers_[home]);
  });
}

void Round::merge(Traffic& traffic) {
  std::vector<std::string> changes = comm_.all_to_all(writers_);
  read_each(changes, [](TablePart& table, std::size_t rank, Reader& message) {
    table.home.read_changes(rank, message);
  });
  for (TablePart& table : tables_) table.home.write_rows(writers_, traffic);
  changes.clear();
  requests_.clear();
  from_homes_ = comm_.all_to_all(writers_);
}

void Round::read_rows() {
  read_each(from_homes_, [](TablePart& table, std::size_t home, Reader& message) {
    table.cache.read_rows(message);
    table.requests.read_results(home, message);
  });
}

}  // namespace firth
