#include "corpus/hashed_counts.h"

#include <algorithm>
#include <numeric>

namespace firth {
namespace {

// Words on their way to another rank.
class WordList {
 public:
  struct Entry {
    std::uint64_t count;
    std::uint64_t records;  // That have the word, if the filter asks.
    std::uint64_t arrival;  // The first rank that read it, and then its id there.
    std::uint64_t end;      // Of its bytes.
  };

  void add(std::string_view word, Entry entry) {
    bytes_ += word;
    entry.end = bytes_.size();
    entries_.push_back(entry);
  }
  std::string take() {
    return Writer().list(std::exchange(bytes_, {})).list(std::exchange(entries_, {})).take();
  }

  template <class Visit>
  static void read(const std::string& list, const Visit& visit) {
    Reader message(list);
    const std::string_view bytes = message.text();
    for (std::uint64_t start = 0; const Entry& entry : message.list<Entry>()) {
      visit(bytes.substr(start, entry.end - start), entry);
      start = entry.end;
    }
  }

 private:
  std::string bytes_;
  std::vector<Entry> entries_;
};

// The key table places a word by the high half of its hash.
std::size_t owner_of(std::string_view word, const Communicator& comm) {
  return static_cast<std::uint32_t>(hash(word)) % comm.size();
}

WordFilter filter_of_root(WordFilter filter, const Communicator& comm) {
  filter.visit_rules([&]<class Rule>(Rule& rule) {
    if constexpr (std::is_same_v<Rule, Vocabulary>) {
      if (!comm.is_root()) rule = {};
      broadcast_from_root(rule, comm);
    } else if constexpr (std::is_same_v<Rule, std::optional<Vocabulary>>) {
      if (!comm.is_root()) rule.reset();
      if (comm.any(rule.has_value())) broadcast_from_root(rule ? *rule : rule.emplace(), comm);
    } else if constexpr (std::is_same_v<Rule, KeyTable>) {
      Vocabulary words;
      if (comm.is_root()) words = {rule, std::vector<std::uint64_t>(rule.size())};
      broadcast_from_root(words, comm);
      rule = std::move(words.keys);
    } else {
      rule = comm.all_gather(rule)[0];
    }
  });
  return filter;
}

std::map<std::string, std::uint64_t> sum_on_root(std::map<std::string, std::uint64_t> counts,
                                                 const Communicator& comm) {
  const auto write = [&] {
    Writer message;
    message.value(counts.size());
    for (const auto& [name, count] : counts) message.list(name).value(count);
    return message.take();
  };
  comm.gather(write, [&](Reader message) {
    for (auto names = message.value<std::size_t>(); names > 0; --names) {
      const std::string name(message.text());
      counts[name] += message.value<std::uint64_t>();
    }
  });
  return counts;
}

// What a rank knows of the words that it owns, which are numbered in order of arrival.
struct OwnedWords {
  std::vector<std::vector<Id>> sent_by;  // The words that each rank sent, in its order.
  std::vector<bool> survives;
  std::string survivors;  // As a `WordList`.
  std::map<std::string, std::uint64_t> dropped;
};

OwnedWords count_owned(std::vector<std::string> lists, Spread spread, const WordFilter& filter) {
  OwnedWords owned;
  Vocabulary words;
  std::vector<std::uint64_t> arrivals;
  for (std::string& list : lists) {
    std::vector<Id>& ids = owned.sent_by.emplace_back();
    WordList::read(list, [&](std::string_view word, const WordList::Entry& entry) {
      ids.push_back(words.add(word, entry.count));
      if (arrivals.size() < words.size()) arrivals.push_back(entry.arrival);
      spread.of_word.resize(words.size());
      spread.of_word[ids.back()] += entry.records;
    });
    std::string().swap(list);
  }
  const std::vector<const char*> reasons = filter.reasons_to_drop(words, spread);
  WordList survivors;
  for (Id id = 0; id < words.size(); ++id) {
    owned.survives.push_back(reasons[id] == nullptr);
    if (reasons[id] == nullptr) {
      survivors.add(words.keys[id], {words.counts[id], spread.of_word[id], arrivals[id]});
    } else if (words.counts[id] > 0) {
      owned.dropped[reasons[id]] += words.counts[id];
    }
  }
  owned.survivors = survivors.take();
  return owned;
}

// On the root. Replaces each owner's list of survivors by their new ids.
Selection select_survivors(std::vector<std::string>& lists, Spread spread,
                           std::map<std::string, std::uint64_t> dropped, const WordFilter& filter) {
  struct Survivor {
    std::uint64_t arrival;
    std::string_view word;
    const WordList::Entry* entry;
  };
  std::vector<Survivor> survivors;
  for (const std::string& list : lists) {
    WordList::read(list, [&](std::string_view word, const WordList::Entry& entry) {
      survivors.push_back({entry.arrival, word, &entry});
    });
  }
  std::ranges::sort(survivors, {}, &Survivor::arrival);
  Vocabulary words;
  for (const Survivor& each : std::exchange(survivors, {})) {
    words.add(each.word, each.entry->count);
    spread.of_word.push_back(each.entry->records);
  }
  Selection selection = filter.select(words, spread, std::move(dropped));
  for (std::string& list : lists) {
    std::vector<Id> new_ids;
    WordList::read(list, [&](std::string_view word, const WordList::Entry&) {
      new_ids.push_back(selection.new_ids[words.keys.find(word).value()]);
    });
    list = Writer().list(new_ids).take();
  }
  return selection;
}

}  // namespace

void broadcast_from_root(Vocabulary& vocabulary, const Communicator& comm) {
  Writer own;
  own.list(vocabulary.keys.bytes()).list(vocabulary.keys.offsets()).list(vocabulary.counts);
  const std::string whole = comm.broadcast(own.take());
  if (comm.is_root()) return;
  Reader message(whole);
  const std::string_view bytes = message.text();
  const auto offsets = message.list<std::uint64_t>();
  const auto counts = message.list<std::uint64_t>();
  for (std::size_t i = 0; i < counts.size(); ++i)
    vocabulary.add(bytes.substr(offsets[i], offsets[i + 1] - offsets[i]), counts[i]);
}

Selection select_by_hash(const Vocabulary& words, Spread spread, const WordFilter& filter,
                         const Communicator& comm) {
  if (comm.size() == 1) return filter.select(words, spread);
  spread.of_word.resize(words.size());
  std::vector<WordList> to_owners(comm.size());
  for (Id id = 0; id < words.size(); ++id) {
    to_owners[owner_of(words.keys[id], comm)].add(
        words.keys[id],
        {words.counts[id], spread.of_word[id], std::uint64_t{comm.rank()} << 32 | id});
  }
  std::vector<std::string> lists(comm.size());
  std::ranges::transform(to_owners, lists.begin(), &WordList::take);
  // What holds for the whole text. Its list is filled for the words that arrive.
  const Spread whole{.records = comm.all_reduce_sum(spread.records), .cleaning = spread.cleaning};
  const WordFilter rules = filter_of_root(filter, comm);
  OwnedWords owned = count_owned(comm.all_to_all(std::move(lists)), whole, rules);

  lists.assign(comm.size(), "");
  lists[0] = std::move(owned.survivors);
  lists = comm.all_to_all(std::move(lists));
  auto dropped = sum_on_root(std::move(owned.dropped), comm);
  Selection selection =
      comm.is_root() ? select_survivors(lists, whole, std::move(dropped), filter) : Selection();
  broadcast_from_root(selection.vocabulary, comm);
  broadcast_from_root(selection.frequencies, comm);

  // The new ids go back the way that the words came: to their owners, and on to their readers.
  const std::string from_root = std::move(comm.all_to_all(std::move(lists))[0]);
  const Id* of_survivor = Reader(from_root).list<Id>().data();
  std::vector<Id> of_owned;
  of_owned.reserve(owned.survives.size());
  for (const bool survives : owned.survives)
    of_owned.push_back(survives ? *of_survivor++ : kDropped);
  std::vector<Writer> answers(comm.size());
  for (std::size_t rank = 0; rank < comm.size(); ++rank) {
    for (Id& id : owned.sent_by[rank]) id = of_owned[id];
    answers[rank].list(owned.sent_by[rank]);
  }
  const std::vector<std::string> from_owners = comm.all_to_all(answers);
  std::vector<const Id*> next;
  next.reserve(comm.size());
  for (const std::string& message : from_owners) next.push_back(Reader(message).list<Id>().data());
  selection.new_ids.resize(words.size());
  for (Id id = 0; id < words.size(); ++id)
    selection.new_ids[id] = *next[owner_of(words.keys[id], comm)]++;
  return selection;
}

}  // namespace firth
