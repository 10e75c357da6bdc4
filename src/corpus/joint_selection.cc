#include "corpus/joint_selection.h"

#include <numeric>

namespace firth {
namespace {

void write_vocabulary_to(Writer& message, const Vocabulary& vocabulary) {
  message.list(vocabulary.keys.bytes()).list(vocabulary.keys.offsets()).list(vocabulary.counts);
}

// Returns the id of each of the message's words.
std::vector<Id> add_vocabulary_from(Reader& message, Vocabulary& vocabulary) {
  const std::string_view bytes = message.text();
  const auto offsets = message.list<std::uint64_t>();
  const auto counts = message.list<std::uint64_t>();
  std::vector<Id> ids(counts.size());
  for (std::size_t i = 0; i < ids.size(); ++i)
    ids[i] = vocabulary.add(bytes.substr(offsets[i], offsets[i + 1] - offsets[i]), counts[i]);
  return ids;
}

std::string describe(const Scan& scan, const Spread& spread, std::uint64_t first_record) {
  Writer message;
  write_vocabulary_to(message, scan.words);
  message.list(spread.of_word).value(spread.records).list(scan.first_undecodable);
  message.value(scan.sources.size());
  for (const InputStamp& source : scan.sources) {
    message.list(source.path).value(source.size).value(source.modified);
    message.value(source.first).value(source.bytes_read).value(source.digest);
  }
  message.value(scan.warnings.kinds.size());
  for (const auto& [kind, tally] : scan.warnings.kinds)
    message.list(kind).list(tally.first_place).value(tally.count);
  message.value(first_record).value(scan.record_ids.end());
  for (std::uint64_t i = 0; i < scan.record_ids.end(); ++i)
    message.list(scan.record_ids[i].value_or(""));
  return message.take();
}

std::vector<Id> absorb(Reader message, Scan& scan, Spread& spread) {
  std::vector<Id> ids = add_vocabulary_from(message, scan.words);
  const auto records = message.list<std::uint64_t>();
  if (!records.empty()) spread.of_word.resize(scan.words.size());
  for (std::size_t i = 0; i < records.size(); ++i) spread.of_word[ids[i]] += records[i];
  spread.records += message.value<std::uint64_t>();
  const std::string_view undecodable = message.text();
  if (scan.first_undecodable.empty()) scan.first_undecodable = undecodable;
  for (auto sources = message.value<std::size_t>(); sources > 0; --sources) {
    scan.sources.push_back({std::string(message.text()), message.value<std::uint64_t>(),
                            message.value<std::int64_t>(), message.value<std::uint64_t>(),
                            message.value<std::uint64_t>(), message.value<std::uint64_t>()});
  }
  scan.sources.resize(std::min(scan.sources.size(), kMostStamps));
  for (auto kinds = message.value<std::size_t>(); kinds > 0; --kinds) {
    const std::string kind(message.text());
    const std::string_view place = message.text();
    scan.warnings.note(kind, place, message.value<std::uint64_t>());
  }
  auto record = message.value<std::uint64_t>();
  for (auto named = message.value<std::uint64_t>(); named > 0; --named, ++record) {
    if (const std::string_view id = message.text(); !id.empty()) scan.record_ids.set(record, id);
  }
  return ids;
}

}  // namespace

void broadcast_from_root(Vocabulary& vocabulary, const Communicator& comm) {
  Writer own;
  write_vocabulary_to(own, vocabulary);
  const std::string message = comm.broadcast(own.take());
  if (Reader from_root(message); !comm.is_root()) add_vocabulary_from(from_root, vocabulary);
}

Selection select_jointly(Scan& scan, Spread spread, const WordFilter& filter,
                         const Communicator& comm) {
  if (comm.size() == 1) return filter.select(scan.words, spread);
  Account& account = scan.account;
  const std::uint64_t first_record = comm.exclusive_scan(account.records);
  for (auto* count : {&account.bytes, &account.records, &account.tokens, &account.undecodable})
    *count = comm.all_reduce_sum(*count);

  const std::size_t own_words = scan.words.size();
  std::vector<std::vector<Id>> ids_of_rank(1);
  comm.gather([&] { return describe(scan, spread, first_record); },
              [&](Reader message) { ids_of_rank.push_back(absorb(message, scan, spread)); });
  Selection selection = comm.is_root() ? filter.select(scan.words, spread) : Selection();
  if (!comm.is_root()) scan.words = {};
  broadcast_from_root(selection.vocabulary, comm);
  broadcast_from_root(selection.frequencies, comm);

  if (comm.is_root()) {
    for (std::size_t rank = 1; rank < comm.size(); ++rank) {
      for (Id& id : ids_of_rank[rank]) id = selection.new_ids[id];
      comm.send(rank, Writer().list(ids_of_rank[rank]).take());
    }
    selection.new_ids.resize(own_words);
    return selection;
  }
  const std::string new_ids = comm.receive(0);
  selection.new_ids = Reader(new_ids).vector<Id>();
  return selection;
}

}  // namespace firth
