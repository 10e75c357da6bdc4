#include "classify/predictor.h"

#include "base/progress.h"
#include "base/workers.h"
#include "io/input.h"

namespace firth {

Labeller::Labeller(const ClassifierTables& tables)
    : pooler_(tables.space.settings.mean ? make_mean_pooler(tables) : make_tf_idf_pooler(tables)),
      ranker_(tables),
      pooled_(padded<float>(tables.rows_to_score().width)) {}

void Predictor::with_labeller(const std::function<void(Labeller&)>& work) const {
  std::unique_ptr<Labeller> labeller;
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    labeller = std::move(idle_.back());
    idle_.pop_back();
  }
  if (!labeller) labeller = std::make_unique<Labeller>(tables);
  work(*labeller);
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(labeller));
}

LabelLists Predictor::predict(std::span<const std::string_view> texts,
                              const PredictOptions& options) const {
  constexpr std::size_t kPieceBytes = 1 << 19;
  const LabelChoice choice = LabelChoice::of(options);
  std::vector<Range> pieces;
  for (std::size_t i = 0, bytes = kPieceBytes; i < texts.size(); bytes += texts[i++].size() + 16) {
    if (texts[i].size() > kMaxRecordBytes)
      fail<DataError>("text {} is longer than the limit of {} bytes", i + 1, kMaxRecordBytes);
    if (bytes >= kPieceBytes) {
      pieces.push_back({i, i});
      bytes = 0;
    }
    ++pieces.back().last;
  }
  LabelLists lists(texts.size());
  ProgressCounter progress(Progress::Stage::kInferring, pieces.size());
  const auto label_piece = [&](std::size_t index) {
    const Range piece = pieces[index];
    with_labeller([&](Labeller& labeller) {
      Account unused;
      labeller.label(
          texts.subspan(piece.first, piece.size()), unused,
          [&](std::size_t i, LabelRanker& ranker) { ranker.rank(choice, lists[piece.first + i]); });
    });
    progress.add();
  };
  for_each_index(pieces.size(), thread_count(options.threads), label_piece);
  return lists;
}

}  // namespace firth
