#include "embed/parameters.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

#include "model/vector_tables.h"
#include "store/merge_schedule.h"
#include "store/whole_table.h"

namespace firth {
namespace {

const std::string kSquaresPrefix = "state.squares.";

std::string gathered(const ByteStream& stream) {
  std::string all;
  stream([&](std::string_view bytes) { all += bytes; });
  return all;
}

std::vector<float> gathered_floats(const ByteStream& stream) {
  const std::string bytes = gathered(stream);
  std::vector<float> numbers(bytes.size() / sizeof(float));
  std::memcpy(numbers.data(), bytes.data(), bytes.size());
  return numbers;
}

// The store's default schedule suits a run of this many blocks, with up to so many keys for each.
constexpr double kShortRunBlocks = 10'000;
constexpr double kKeysPerBlock = 9;
constexpr double kFewestScansPerRank = 6;

// A model's quality follows the number of merges in the run, and not the tokens between two of
// them. So a run that is n times as long merges n times less often, and up to twice that, since a
// model that has time to converge loses less to damping. More keys need more merges. So do more
// ranks, since damping discards more of their work at each: the run keeps six scans for each rank.
double stretch_of(const ModelSpec& spec, std::size_t ranks) {
  std::size_t keys = 0;
  for (const TableSpec& table : spec.tables) {
    for (const TensorSpec& tensor : table.tensors)
      keys = std::max(keys, tensor.keys == nullptr ? 0 : tensor.rows);
  }
  const double blocks =
      static_cast<double>(spec.examples->blocks()) * static_cast<double>(spec.hyper.epochs);
  const double length =
      blocks / std::max(kShortRunBlocks, static_cast<double>(keys) / kKeysPerBlock);
  const double stretch =
      std::min(length * std::min(2.0, std::pow(length, 0.3)),
               blocks / (static_cast<double>(ranks * ranks) * kFewestScansPerRank));
  return std::clamp(stretch, 1.0, kMostStretch);
}

}  // namespace

void fail_diverged(double rate) {
  fail<Error>("training diverged at --rate {}; use a lower rate", rate);
}

Parameters::Parameters(const ModelSpec& spec, const Resources& resources)
    : spec_(spec),
      parts_(list_parts()),
      dim_(spec.hyper.dim),
      adagrad_(spec.hyper.adagrad),
      comm_(resources.group),
      by_columns_(resources.placement == Placement::kColumns),
      columns_(by_columns_ ? even_part(dim_, comm_.rank(), comm_.size()) : Range{0, dim_}),
      tables_(make_tables()),
      store_options_{.placement = by_columns_ ? Placement::kAuto : resources.placement,
                     .stretch = stretch_of(spec, comm_.size())},
      store_(by_columns_ ? Group() : resources.group, tables_, store_options_),
      trained_(spec.trained) {
  trained_.resize(tables_[kInputTable].rows);
}

std::vector<TableOptions> Parameters::make_tables() const {
  const std::size_t squares = adagrad_ ? padded<float>(own_dim()) : 0;
  std::vector tables(spec_.tables.size(), TableOptions{.width = adagrad_ ? 2 * squares : own_dim(),
                                                       .merge = Merge::kDamped,
                                                       .compact = true,
                                                       .state_columns = squares});
  for (const Part& part : parts_) tables[part.table].rows += part.rows;
  for (std::size_t table = 0; table < tables.size(); ++table) {
    tables[table].steps_per_use = spec_.tables[table].steps_per_use;
    const auto is_filled = [](const TensorSpec& each) { return each.spread > 0 || each.initial; };
    if (std::ranges::none_of(spec_.tables[table].tensors, is_filled)) continue;
    tables[table].initial = [this, table](Key key, std::span<float> row) {
      const Part& part = *std::ranges::find_if(parts_, [&](const Part& each) {
        return each.table == table && key < each.first_row + each.rows;
      });
      if (part.initial) {
        part.initial(key - part.first_row, row);
        return;
      }
      Random random(spec_.hyper.seed, Stream::kInitialRow, key, table);
      random.skip(columns_.first);
      for (float& value : row.first(columns_.size()))
        value = (random.uniform() - 0.5F) * part.spread;
    };
  }
  return tables;
}

std::vector<Parameters::Part> Parameters::list_parts() const {
  std::vector<Part> all;
  for (std::size_t table = 0; table < spec_.tables.size(); ++table) {
    for (Id first_row = 0; const TensorSpec& tensor : spec_.tables[table].tensors) {
      if (tensor.rows > 0) all.push_back({tensor, table, first_row});
      first_row += tensor.rows;
    }
  }
  return all;
}

void Parameters::load(const ModelFile& model, const Part& part, bool state,
                      std::span<const Id> new_rows) {
  const std::size_t count = new_rows.empty() ? part.rows : new_rows.size();
  std::vector views = {model.table<float>(part.name, count)};
  if (state && adagrad_) views.push_back(model.table<float>(kSquaresPrefix + part.name, count));
  for (const auto& view : views) {
    if (view.width() != dim_) model.fail_damaged("its tables differ in dimension");
  }

  std::span<const float> squares;
  if (part.continuation && part.continuation->takes_squares)
    squares = model.table<float>(mean_squares_name(part.name), count).all();

  const Range own = by_columns_ ? Range{0, count} : even_part(count, comm_.rank(), comm_.size());
  const TableOptions& table = tables_[part.table];
  Worker worker = store_.worker();
  std::vector<float> values(table.width);
  for (std::size_t row = own.first; row < own.last; ++row) {
    for (std::size_t i = 0; i < views.size(); ++i) {
      std::ranges::copy(views[i].row(row).subspan(columns_.first, columns_.size()),
                        values.begin() + i * table.state_columns);
    }
    if (!state && !part.added_to_init.empty()) {
      for (std::size_t d = 0; d < columns_.size(); ++d)
        values[d] += part.added_to_init[columns_.first + d];
    }
    if (!squares.empty())
      std::fill_n(values.begin() + table.state_columns, columns_.size(), squares[row]);
    const Key key = part.first_row + (new_rows.empty() ? static_cast<Id>(row) : new_rows[row]);
    worker.set(part.table, {&key, 1}, values);
  }
  if (!part.has_flags()) return;
  const auto stored = model.table<std::uint8_t>(flags_name(part.name), count).all();
  for (Id row = 0; row < count; ++row)
    trained_[part.first_row + (new_rows.empty() ? row : new_rows[row])] |= stored[row];
}

void Parameters::place_new_rows(const Part& part) {
  store_.flush();  // Another rank may just have set one of them, if the model had it untrained.
  const std::vector<Id>& rows = part.continuation->new_rows;
  const Range own =
      by_columns_ ? Range{0, rows.size()} : even_part(rows.size(), comm_.rank(), comm_.size());
  Worker worker = store_.worker();
  std::vector<float> values(tables_[part.table].width);
  for (std::size_t i = own.first; i < own.last; ++i) {
    std::copy_n(part.continuation->values.begin() + i * dim_ + columns_.first, columns_.size(),
                values.begin());
    const Key key = part.first_row + rows[i];
    worker.set(part.table, {&key, 1}, values);
  }
  if (!part.has_flags()) return;
  for (const Id row : rows) trained_[part.first_row + row] = 1;
}

void Parameters::warm_start(const ModelFile& model, const Monitor& monitor) {
  for (Part part : parts_) {
    if (!model.has(part.name) && !part.or_else_from.empty()) part.name = part.or_else_from;
    if (!model.has(part.name) || model.view<float>(part.name).width() != dim_) {
      warn(monitor, "{} has no {} table that fits, so those rows start afresh", model.name(),
           part.name);
    } else if (part.keys != nullptr) {
      const StoredKeys& old = keys_of_table(model, part.name);
      std::vector<Id> new_rows(old.size());
      for (Id id = 0; id < old.size(); ++id) new_rows[id] = part.keys->keys.find(old[id]).value();
      load(model, part, false, new_rows);
      if (part.continuation) place_new_rows(part);
    } else if (part.match_rows) {
      if (const auto new_rows = part.match_rows(model, monitor))
        load(model, part, false, *new_rows);
    }
  }
  store_.flush();
}

void Parameters::restore(const ModelFile& checkpoint) {
  for (const Part& part : parts_) {
    load(checkpoint, part, true);
  }
  store_.flush();
}

void Parameters::sync() {
  if (by_columns_) return;
  if (flushes_each_epoch()) store_.flush();
  comm_.gather([this] { return Writer().list(trained_).take(); },
               [this](Reader message) {
                 std::ranges::transform(trained_, message.list<std::uint8_t>(), trained_.begin(),
                                        std::bit_or());
               });
}

ByteStream Parameters::stream_own(const Part& part, Range rows, std::size_t first_column) const {
  return [=, &part, this](const Sink& sink) {
    // Training can diverge and stay finite. AdaGrad's sums may grow large without harm.
    const float most = first_column == 0 ? kLargestParameter : std::numeric_limits<float>::max();
    const auto stream_row = [&](std::span<const float> whole) {
      const auto row = whole.subspan(first_column, columns_.size());
      int faults = 0;
      for (const float value : row) faults |= std::abs(value) <= most ? 0 : 1;
      if (faults != 0) fail_diverged(spec_.hyper.rate);
      sink(bytes_of(row));
    };
    Worker worker = store_.worker();
    if (comm_.size() == 1) {
      const Lease all = lease_whole_table(worker, part.table);
      for (std::size_t row = rows.first; row < rows.last; ++row)
        stream_row(all[part.first_row + row]);
      return;
    }
    std::vector<Key> keys(rows.size());
    std::iota(keys.begin(), keys.end(), part.first_row + rows.first);
    const std::vector<float> pulled = worker.wait(worker.pull(part.table, keys));
    const std::size_t width = tables_[part.table].width;
    for (std::size_t at = 0; at < pulled.size(); at += width)
      stream_row(std::span(pulled).subspan(at, width));
  };
}

std::vector<ByteStream> Parameters::pieces(const Part& part, std::size_t first_column,
                                           StreamingGather& gather) const {
  std::vector<ByteStream> all;
  for (std::size_t first = 0; first < part.rows; first += rows_per_piece()) {
    const Range rows = {first, std::min(part.rows, first + rows_per_piece())};
    const ByteStream own = stream_own(part, rows, first_column);
    // Under column placement the gather gives one rank's columns of all the rows, then the next's.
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

Tensor Parameters::rows_tensor(const Part& part, bool squares, StreamingGather& gather) const {
  const std::string name = (squares ? kSquaresPrefix : "") + part.name;
  const std::size_t first_column = squares ? tables_[part.table].state_columns : 0;
  if (comm_.size() == 1) {
    return tensor_by_rows<float>(name, {part.rows, dim_},
                                 [=, &part, this](Range rows, const Sink& sink) {
                                   stream_own(part, rows, first_column)(sink);
                                 });
  }
  return streamed_tensor<float>(name, {part.rows, dim_},
                                [all = pieces(part, first_column, gather)](const Sink& sink) {
                                  for (const ByteStream& piece : all) piece(sink);
                                });
}

Tensor Parameters::mean_squares(const Part& part, StreamingGather& gather) const {
  const auto stream = [all = pieces(part, tables_[part.table].state_columns, gather),
                       dim = static_cast<std::ptrdiff_t>(dim_)](const Sink& sink) {
    for (const ByteStream& piece : all) {
      const std::vector<float> sums = gathered_floats(piece);
      for (auto row = sums.begin(); row != sums.end(); row += dim) {
        const auto mean =
            static_cast<float>(std::accumulate(row, row + dim, 0.0) / static_cast<double>(dim));
        sink(bytes_of(std::span(&mean, 1)));
      }
    }
  };
  return streamed_tensor<float>(mean_squares_name(part.name), {part.rows}, stream);
}

void Parameters::save(ModelDraft& draft, bool state, StreamingGather& gather) const {
  if (!flushes_each_epoch()) store_.flush();
  for (const Part& part : parts_) {
    for (const bool squares : {false, true}) {
      if (squares && !(state && adagrad_)) continue;
      draft.tensors.push_back(rows_tensor(part, squares, gather));
    }
    if (part.keeps_squares && adagrad_) draft.tensors.push_back(mean_squares(part, gather));
    if (part.has_flags()) draft.tensors.push_back(tensor_of(flags_name(part.name), flags(part)));
  }
  draft.account.untrained = untrained();
  if (state && spec_.add_state) spec_.add_state(draft);
  const OpenTensor open = [&](const std::string& name) {
    const Part& part = *std::ranges::find(parts_, name, &Part::name);
    const auto read = [all = pieces(part, 0, gather)](std::size_t piece) {
      return gathered_floats(all.at(piece));
    };
    TensorReader reader = {rows_per_piece(), read,
                           part.has_flags() ? flags(part) : std::span<const std::uint8_t>()};
    if (comm_.size() > 1) return reader;
    Worker worker = store_.worker();
    const Lease all = lease_whole_table(worker, part.table);
    reader.rows = all[part.first_row].data();
    reader.stride = all.stride();
    return reader;
  };
  if (spec_.add_tensors) spec_.add_tensors(draft, open);
  if (!state && spec_.finish_model) spec_.finish_model(draft, open);
}

std::span<const std::uint8_t> Parameters::flags(const Part& part) const {
  return std::span(trained_).subspan(part.first_row, part.rows);
}

std::size_t Parameters::untrained() const {
  if (std::ranges::none_of(parts_, &Part::has_flags)) return 0;
  std::vector<std::uint8_t> any(spec_.keys->size());
  for (const Part& part : parts_) {
    if (part.table == kInputTable && part.keys == spec_.keys)
      std::ranges::transform(any, flags(part), any.begin(), std::bit_or());
  }
  return std::ranges::count(any, 0);
}

}  // namespace firth
