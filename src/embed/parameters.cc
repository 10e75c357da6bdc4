#include "embed/parameters.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/vector_tables.h"

namespace firth {
namespace {

const std::string kSquaresPrefix = "state.squares.";

}  // namespace

void fail_diverged(double rate) {
  fail<Error>("training diverged at --rate {}; use a lower rate", rate);
}

Parameters::Parameters(const Vocabulary& vocabulary, const Objective& objective,
                       const WordOptions& options, const Resources& resources)
    : vocabulary_(vocabulary),
      objective_(objective),
      dim_(options.dim.value()),
      rate_(options.rate.value()),
      adagrad_(options.optimizer == Optimizer::kAdagrad),
      channel_(resources.group),
      by_columns_(resources.placement == Placement::kColumns),
      columns_(by_columns_ ? share_of(dim_, channel_.rank(), channel_.size()) : Share{0, dim_}),
      tables_(make_tables(options)),
      store_(by_columns_ ? Group() : resources.group, tables_,
             {.placement = by_columns_ ? Placement::kAuto : resources.placement}),
      trained_(vocabulary.size()) {}

std::vector<TableOptions> Parameters::make_tables(const WordOptions& options) const {
  const std::size_t squares = adagrad_ ? padded<float>(own_dim()) : 0;
  std::vector tables(2, TableOptions{.width = adagrad_ ? 2 * squares : own_dim(),
                                     .merge = Merge::kDamped,
                                     .compact = true,
                                     .state_columns = squares});
  tables[kInputTable].rows = vocabulary_.size();
  tables[kInputTable].steps_per_use = 6;  // An input meets about so many outputs.
  tables[kOutputTable].rows = objective_.rows();

  // Averaging shrinks the noise that breaks the symmetry, so the members of a bag start larger.
  const auto dim = static_cast<float>(dim_);
  const float spread = options.method == WordMethod::kCbow ? 1.4F / std::sqrt(dim) : 2 / dim;
  tables[kInputTable].initial = [seed = options.seed, columns = columns_, spread](
                                    Key key, std::span<float> row) {
    Random random(seed, Stream::kInitialRow, key);
    random.skip(columns.first);
    for (float& value : row.first(columns.size())) value = (random.uniform() - 0.5F) * spread;
  };
  return tables;
}

std::vector<Parameters::Part> Parameters::parts() const {
  const std::size_t word_rows = objective_.word_rows();
  std::vector<Part> all = {
      {kVectorsTensor, kInputTable, 0, vocabulary_.size()},
      {kOutputTensor, kOutputTable, 0, word_rows},
      {kTreeTensor, kOutputTable, static_cast<Id>(word_rows), objective_.tree_rows()}};
  std::erase_if(all, [](const Part& part) { return part.rows == 0; });
  return all;
}

std::size_t Parameters::rows_at_once() const { return divide_up(1 << 19, dim_); }

void Parameters::load(const ModelFile& model, const Part& part, bool state,
                      std::span<const Id> new_ids) {
  const std::size_t count = new_ids.empty() ? part.rows : new_ids.size();
  std::vector views = {model.table<float>(part.tensor, count)};
  if (state && adagrad_) views.push_back(model.table<float>(kSquaresPrefix + part.tensor, count));
  for (const auto& view : views) {
    if (view.width() != dim_) model.fail_damaged("its tables differ in dimension");
  }

  const Share own =
      by_columns_ ? Share{0, count} : share_of(count, channel_.rank(), channel_.size());
  const TableOptions& table = tables_[part.table];
  Worker worker = store_.worker();
  std::vector<float> values(table.width);
  for (std::size_t row = own.first; row < own.last; ++row) {
    for (std::size_t i = 0; i < views.size(); ++i) {
      std::ranges::copy(views[i].row(row).subspan(columns_.first, columns_.size()),
                        values.begin() + i * table.state_columns);
    }
    const Key key = part.first_row + (new_ids.empty() ? static_cast<Id>(row) : new_ids[row]);
    worker.set(part.table, {&key, 1}, values);
  }
}

void Parameters::inherit(const ModelFile& model, const Monitor& monitor) {
  const Vocabulary old = model.vocabulary();
  std::vector<Id> new_ids(old.size());
  const auto was_trained = trained_flags(model).all();
  for (Id id = 0; id < old.size(); ++id) {
    new_ids[id] = vocabulary_.keys.find(old.keys[id]).value();
    trained_[new_ids[id]] = was_trained[id];
  }
  for (const Part& part : parts()) {
    if (!model.has(part.tensor)) {
      warn(monitor, "{} has no {} vectors, so those start from zero", model.name(), part.tensor);
    } else if (part.tensor != kTreeTensor) {
      load(model, part, false, new_ids);
    } else if (std::ranges::is_sorted(new_ids) && HuffmanTree(old.counts) == objective_.tree()) {
      load(model, part, false);
    } else {
      warn(monitor, "the new counts give a new Huffman tree, whose nodes start from zero");
    }
  }
  store_.flush();
}

void Parameters::restore(const ModelFile& checkpoint) {
  for (const Part& part : parts()) load(checkpoint, part, true);
  store_.flush();
  const auto flags = trained_flags(checkpoint).all();
  trained_.assign(flags.begin(), flags.end());
}

void Parameters::settle() {
  if (by_columns_) return;
  store_.flush();
  channel_.collect([this] { return Writer().list(trained_).take(); },
                   [this](Reader message) {
                     std::ranges::transform(trained_, message.list<std::uint8_t>(),
                                            trained_.begin(), std::bit_or());
                   });
}

ByteStream Parameters::stream_own(const Part& part, Share rows, std::size_t first_column) const {
  return [=, this](const Sink& sink) {
    Worker worker = store_.worker();
    for (std::size_t first = rows.first; first < rows.last; first += rows_at_once()) {
      std::vector<Key> keys(std::min(rows_at_once(), rows.last - first));
      std::iota(keys.begin(), keys.end(), part.first_row + first);
      const std::vector<float> pulled = worker.wait(worker.pull(part.table, keys));
      int faults = 0;
      for (const float value : pulled) faults |= std::isfinite(value) ? 0 : 1;
      if (faults != 0) fail_diverged(rate_);
      for (std::size_t at = first_column; at < pulled.size(); at += tables_[part.table].width)
        sink(bytes_of(std::span(pulled).subspan(at, columns_.size())));
    }
  };
}

ByteStream Parameters::stream_whole(const Part& part, std::size_t first_column,
                                    Funnel& funnel) const {
  if (!by_columns_) return stream_own(part, {0, part.rows}, first_column);
  std::vector<ByteStream> batches;  // Each has one rank's columns of some rows, then the next's.
  for (std::size_t first = 0; first < part.rows; first += rows_at_once()) {
    const Share rows = {first, std::min(part.rows, first + rows_at_once())};
    batches.push_back(funnel.join(stream_own(part, rows, first_column)));
  }
  return [batches, this](const Sink& sink) {
    for (const ByteStream& batch : batches) {
      std::string slices;
      batch([&](std::string_view bytes) { slices += bytes; });
      const std::size_t rows = slices.size() / (dim_ * sizeof(float));
      for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t rank = 0; rank < channel_.size(); ++rank) {
          const Share columns = share_of(dim_, rank, channel_.size());
          const std::size_t at = rows * columns.first + row * columns.size();
          sink(std::string_view(slices).substr(at * sizeof(float), columns.size() * sizeof(float)));
        }
      }
    }
  };
}

void Parameters::save(ModelDraft& draft, bool state, Funnel& funnel) const {
  for (const bool squares : {false, true}) {
    for (const Part& part : parts()) {
      if (squares && !(state && adagrad_)) continue;
      draft.tensors.push_back(streamed_tensor<float>(
          (squares ? kSquaresPrefix : "") + part.tensor, {part.rows, dim_},
          stream_whole(part, squares ? tables_[part.table].state_columns : 0, funnel)));
    }
  }
  draft.tensors.push_back(tensor_of(kTrainedTensor, std::span(trained_)));
  draft.account.untrained = untrained();
}

std::size_t Parameters::untrained() const { return std::ranges::count(trained_, 0); }

}  // namespace firth
