#include "embed/parameters.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/nearest.h"
#include "model/vector_tables.h"

namespace firth {
namespace {

const std::string kSquaresPrefix = "state.squares.";

std::string gathered(const ByteStream& stream) {
  std::string all;
  stream([&](std::string_view bytes) { all += bytes; });
  return all;
}

}  // namespace

void fail_diverged(double rate) {
  fail<Error>("training diverged at --rate {}; use a lower rate", rate);
}

Parameters::Parameters(const ModelSpec& spec, const Vocabulary& words, const Objective& objective,
                       const Resources& resources)
    : spec_(spec),
      objective_(objective),
      parts_(list_parts(words)),
      dim_(spec.hyper.dim.value()),
      rate_(spec.hyper.rate.value()),
      adagrad_(spec.hyper.optimizer == Optimizer::kAdagrad),
      comm_(resources.group),
      by_columns_(resources.placement == Placement::kColumns),
      columns_(by_columns_ ? even_part(dim_, comm_.rank(), comm_.size()) : Range{0, dim_}),
      tables_(make_tables(spec.hyper)),
      store_(by_columns_ ? Group() : resources.group, tables_,
             {.placement = by_columns_ ? Placement::kAuto : resources.placement}),
      trained_(tables_[kInputTable].rows) {}

std::vector<TableOptions> Parameters::make_tables(const Hyperparameters& hyper) const {
  const std::size_t squares = adagrad_ ? padded<float>(own_dim()) : 0;
  std::vector tables(2, TableOptions{.width = adagrad_ ? 2 * squares : own_dim(),
                                     .merge = Merge::kDamped,
                                     .compact = true,
                                     .state_columns = squares});
  for (const Part& part : parts_) tables[part.table].rows += part.rows;
  tables[kInputTable].steps_per_use = hyper.steps_per_input * hyper.merge_haste;
  tables[kOutputTable].steps_per_use = hyper.merge_haste;
  tables[kInputTable].initial = [this](Key key, std::span<float> row) {
    std::size_t part = 0;
    while (key >= parts_[part].first_row + parts_[part].rows) ++part;
    const float spread = spec_.inputs[part].spread;
    Random random(spec_.hyper.seed, Stream::kInitialRow, key);
    random.skip(columns_.first);
    for (float& value : row.first(columns_.size())) value = (random.uniform() - 0.5F) * spread;
  };
  return tables;
}

std::vector<Parameters::Part> Parameters::list_parts(const Vocabulary& words) const {
  std::vector<Part> all;
  for (Id first = 0; const InputRows& rows : spec_.inputs) {
    all.push_back({rows.tensor, kInputTable, first, rows.keys->size(), rows.keys});
    first += rows.keys->size();
  }
  const std::size_t word_rows = spec_.has_outputs ? objective_.word_rows() : 0;
  all.push_back({kOutputTensor, kOutputTable, 0, word_rows, &words});
  all.push_back(
      {kTreeTensor, kOutputTable, static_cast<Id>(word_rows), objective_.tree_rows(), &words});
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

  const Range own = by_columns_ ? Range{0, count} : even_part(count, comm_.rank(), comm_.size());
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

void Parameters::load_flags(const ModelFile& model, const Part& part, std::span<const Id> new_ids) {
  if (part.table != kInputTable) return;
  const std::size_t count = new_ids.empty() ? part.rows : new_ids.size();
  const auto stored = model.table<std::uint8_t>(flags_name(part.tensor), count).all();
  for (Id id = 0; id < count; ++id)
    trained_[part.first_row + (new_ids.empty() ? id : new_ids[id])] = stored[id];
}

void Parameters::warm_start(const ModelFile& model, const Monitor& monitor) {
  for (const Part& part : parts_) {
    const StoredKeys& old = keys_of_table(model, part.tensor);
    std::vector<Id> new_ids(old.size());
    for (Id id = 0; id < old.size(); ++id) new_ids[id] = part.keys->keys.find(old[id]).value();
    if (!model.has(part.tensor) || model.view<float>(part.tensor).width() != dim_) {
      warn(monitor, "{} has no {} table that fits, so those rows start afresh", model.name(),
           part.tensor);
    } else if (part.tensor != kTreeTensor) {
      load(model, part, false, new_ids);
      load_flags(model, part, new_ids);
    } else if (std::ranges::is_sorted(new_ids) &&
               HuffmanTree(old.counts().all()) == objective_.tree()) {
      load(model, part, false);
    } else {
      warn(monitor, "the new counts give a new Huffman tree, whose nodes start from zero");
    }
  }
  store_.flush();
}

void Parameters::restore(const ModelFile& checkpoint) {
  for (const Part& part : parts_) {
    load(checkpoint, part, true);
    load_flags(checkpoint, part);
  }
  store_.flush();
}

std::span<float> Parameters::whole(std::size_t table) {
  Worker worker = store_.worker();
  const Lease lease = worker.lease(table, {});
  return {lease.base(), tables_[table].rows * lease.stride()};
}

void Parameters::settle() {
  if (by_columns_) return;
  store_.flush();
  comm_.gather([this] { return Writer().list(trained_).take(); },
               [this](Reader message) {
                 std::ranges::transform(trained_, message.list<std::uint8_t>(), trained_.begin(),
                                        std::bit_or());
               });
}

ByteStream Parameters::stream_own(const Part& part, Range rows, std::size_t first_column) const {
  return [=, &part, this](const Sink& sink) {
    Worker worker = store_.worker();
    std::vector<Key> keys(rows.size());
    std::iota(keys.begin(), keys.end(), part.first_row + rows.first);
    const std::vector<float> pulled = worker.wait(worker.pull(part.table, keys));
    int faults = 0;
    for (const float value : pulled) faults |= std::isfinite(value) ? 0 : 1;
    if (faults != 0) fail_diverged(rate_);
    for (std::size_t at = first_column; at < pulled.size(); at += tables_[part.table].width)
      sink(bytes_of(std::span(pulled).subspan(at, columns_.size())));
  };
}

std::vector<ByteStream> Parameters::batches(const Part& part, std::size_t first_column,
                                            StreamingGather& gather) const {
  std::vector<ByteStream> all;
  for (std::size_t first = 0; first < part.rows; first += rows_at_once()) {
    const Range rows = {first, std::min(part.rows, first + rows_at_once())};
    const ByteStream own = stream_own(part, rows, first_column);
    // The funnel gives one rank's columns of the rows, and then the next's.
    all.push_back(!by_columns_ ? own : [rows, joined = gather.join(own), this](const Sink& sink) {
      const std::string slices = gathered(joined);
      for (std::size_t row = 0; row < rows.size(); ++row) {
        for (std::size_t rank = 0; rank < comm_.size(); ++rank) {
          const Range columns = even_part(dim_, rank, comm_.size());
          const std::size_t at = rows.size() * columns.first + row * columns.size();
          sink(std::string_view(slices).substr(at * sizeof(float), columns.size() * sizeof(float)));
        }
      }
    });
  }
  return all;
}

void Parameters::save(ModelDraft& draft, bool state, StreamingGather& gather) const {
  for (const Part& part : parts_) {
    for (const bool squares : {false, true}) {
      if (squares && !(state && adagrad_)) continue;
      const auto stream = [all = batches(part, squares ? tables_[part.table].state_columns : 0,
                                         gather)](const Sink& sink) {
        for (const ByteStream& batch : all) batch(sink);
      };
      draft.tensors.push_back(streamed_tensor<float>((squares ? kSquaresPrefix : "") + part.tensor,
                                                     {part.rows, dim_}, stream));
    }
    if (part.table == kInputTable)
      draft.tensors.push_back(tensor_of(flags_name(part.tensor), flags(part)));
  }
  if (std::ranges::count(parts_, kVectorsTensor, &Part::tensor) == 0) save_joined(draft, gather);
  draft.account.untrained = untrained();
}

// A part in which a key is untrained adds zeros, and not noise.
void Parameters::save_joined(ModelDraft& draft, StreamingGather& gather) const {
  const std::span<const Part> parts = std::span(parts_).first(spec_.inputs.size());
  std::vector<std::vector<ByteStream>> sources;
  for (const Part& part : parts) sources.push_back(batches(part, 0, gather));
  const auto stream = [=, this](const Sink& sink) {
    Matrix<float> unit(1, dim_);
    std::vector<std::string> pieces(parts.size());
    for (std::size_t key = 0; key < spec_.keys->size(); ++key) {
      for (std::size_t i = 0; i < parts.size(); ++i) {
        if (key % rows_at_once() == 0) pieces[i] = gathered(sources[i][key / rows_at_once()]);
        const auto* const rows = reinterpret_cast<const float*>(pieces[i].data());
        copy_unit({rows + key % rows_at_once() * dim_, dim_}, unit[0]);
        if (flags(parts[i])[key] == 0) std::ranges::fill(unit[0], 0.0F);
        sink(bytes_of(unit[0]));
      }
    }
  };
  const std::size_t keys = spec_.keys->size();
  draft.tensors.push_back(
      streamed_tensor<float>(kVectorsTensor, {keys, parts.size() * dim_}, stream));
  draft.tensors.push_back(streamed_tensor<std::uint8_t>(
      flags_name(kVectorsTensor), {keys},
      [all = flags_of_keys()](const Sink& sink) { sink(bytes_of(std::span(all))); }));
}

std::span<const std::uint8_t> Parameters::flags(const Part& part) const {
  return std::span(trained_).subspan(part.first_row, part.rows);
}

std::vector<std::uint8_t> Parameters::flags_of_keys() const {
  std::vector<std::uint8_t> any(spec_.keys->size());
  for (const Part& part : parts_) {
    if (part.table == kInputTable && part.keys == spec_.keys)
      std::ranges::transform(any, flags(part), any.begin(), std::bit_or());
  }
  return any;
}

std::size_t Parameters::untrained() const { return std::ranges::count(flags_of_keys(), 0); }

}  // namespace firth
