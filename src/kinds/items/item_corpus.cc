#include "kinds/items/item_corpus.h"

#include "formats/events.h"

namespace firth {
namespace {

template <class Visit>
void for_each_user(std::span<const Event> events, Visit visit) {
  while (!events.empty()) {
    const auto end = std::ranges::upper_bound(events, events[0].user, {}, &Event::user);
    visit(events.first(end - events.begin()));
    events = {end, events.end()};
  }
}

void fill_items(Corpus& corpus, std::span<const Path> inputs, const ItemOptions& options,
                double gap, const WordFilter& filter, const ReadContext& place) {
  RowTally tally(place.monitor);
  const std::vector<Event> events = read_events(inputs, options, tally);
  const auto holds_out = [&](std::span<const Event> own) {
    return options.hold_out && own.size() > 1;
  };
  for_each_user(events, [&](std::span<const Event> own) {
    if (holds_out(own)) --tally.scan.words.counts[own.back().item];
  });
  Selection selection = filter.select(tally.scan.words);
  const std::vector<Id>& ids = selection.new_ids;

  Account& account = corpus.account = tally.scan.account;
  std::vector<Id> text;
  std::uint64_t& longest = account.events["longest_sequence"];
  std::uint64_t& sequences = account.events["sequences"];
  for_each_user(events, [&](std::span<const Event> own) {
    const std::size_t kept = own.size() - (holds_out(own) ? 1 : 0);
    for (std::size_t i = 0, start = text.size(); i < kept; ++i) {
      if (ids[own[i].item] != kDropped) text.push_back(ids[own[i].item]);
      if (i + 1 < kept && own[i + 1].time - own[i].time <= gap) continue;
      // An item learns nothing from meeting only itself.
      if (std::adjacent_find(text.begin() + start, text.end(), std::not_equal_to()) == text.end())
        text.resize(std::min(text.size(), start + 1));
      longest = std::max<std::uint64_t>(longest, text.size() - start);
      ++sequences;
      text.push_back(kEndOfRecord);
      start = text.size();
    }
    if (!holds_out(own)) return;
    for (const Event& event : own) corpus.held_out.push_back(ids[event.item]);
    corpus.held_out.push_back(kEndOfRecord);
  });
  corpus.records = sequences;
  account.events["users"] = events.back().user + 1;
  account.vocabulary = selection.vocabulary.size();
  account.dropped = std::move(selection.dropped);

  File file = File::scratch(place.scratch);
  file.write(bytes_of(std::span(text)));
  corpus.text = EncodedText(std::move(file));
  corpus.sample = sample_text(corpus.text, selection.vocabulary.keys, {});
  corpus.vocabulary = std::move(selection.vocabulary);
  corpus.frequencies = std::move(selection.frequencies);
  corpus.sources = std::move(tally.scan.sources);
}

}  // namespace

Corpus read_items(std::span<const Path> inputs, const ItemOptions& options, double gap,
                  const WordFilter& filter, const ReadContext& place) {
  return read_on_root(
      place, [&](Corpus& corpus) { fill_items(corpus, inputs, options, gap, filter, place); });
}

}  // namespace firth
