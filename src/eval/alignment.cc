#include "eval/alignment.h"

#include "base/progress.h"
#include "base/range.h"
#include "base/workers.h"
#include "eval/procrustes.h"
#include "kernels/nearest.h"
#include "model/internals.h"
#include "model/vector_tables.h"
#include "options/align_options.h"
#include "search/neighbours.h"

namespace firth {
namespace {

constexpr std::size_t kMostAlignedDim = 2048;  // Finding the rotation takes the cube of it.

struct SharedKey {
  Id own;
  Id other;
};

// Those that are frequent in both come first.
std::vector<SharedKey> shared_keys(const ModelFile& model, const ModelFile& target) {
  const auto trained = trained_flags(model).all();
  const auto trained_there = trained_flags(target).all();
  std::vector<SharedKey> shared;
  for (Id id = 0; id < model.size(); ++id) {
    const auto other = target.find(model.key(id));
    if (trained[id] != 0 && other && trained_there[*other] != 0) shared.push_back({id, *other});
  }
  std::ranges::stable_sort(shared, {}, [](SharedKey key) { return std::max(key.own, key.other); });
  return shared;
}

// Of the unit vectors, so that each key has the same say.
std::vector<double> sum_of_products(const TensorView<float>& own, const TensorView<float>& other,
                                    std::span<const SharedKey> shared) {
  const std::size_t dim = own.width();
  std::vector<double> products(dim * dim);
  const std::size_t threads = available_cores();
  ProgressCounter progress(Progress::Stage::kAligning, shared.size());
  run_workers(threads, [&](std::size_t thread, const std::stop_token& stop) {
    const Range rows = even_part(dim, thread, threads);
    Matrix<float> units(2, dim);
    for (std::size_t i = 0; i < shared.size() && !stop.stop_requested(); ++i) {
      if (thread == 0) progress.set(i);
      copy_unit(own.row(shared[i].own), units[0]);
      copy_unit(other.row(shared[i].other), units[1]);
      const float* const b = units[1].data();
      for (std::size_t row = rows.first; row < rows.last; ++row) {
        const double a = units[0][row];
        for (std::size_t column = 0; column < dim; ++column)
          products[row * dim + column] += a * b[column];
      }
    }
  });
  return products;
}

ByteStream stream_rotated(const TensorView<float>& rows, const Matrix<float>& rotation) {
  return [rows, &rotation](const Sink& sink) {
    const std::size_t dim = rows.width();
    const std::size_t at_once = divide_up(1 << 21, dim);
    std::vector<float> piece;
    for (std::size_t first = 0; first < rows.rows(); first += at_once) {
      piece.resize(std::min(at_once, rows.rows() - first) * dim);
      for_each_index(piece.size() / dim, available_cores(), [&](std::size_t i) {
        rotate(rows.row(first + i), rotation, std::span(piece).subspan(i * dim, dim));
      });
      sink(bytes_of(std::span(piece)));
    }
  };
}

// Every table turns alike, so subwords, inference and --init work as before. A checkpoint's state
// cannot turn, nor can the half-length tables of LINE, and they are left out.
ModelDraft rotated_draft(const ModelFile& model, const Matrix<float>& rotation) {
  static const Vocabulary kNoKeys;
  ModelDraft draft(kNoKeys);
  draft.key_type = model.key_type();
  draft.account = model.account();
  draft.metadata = model.metadata();
  for (const char* const state : {"checkpoint", "epoch"}) draft.metadata.erase(state);
  draft.tensors = model.tensors();
  const auto has_vectors = [](const Tensor& tensor) {
    return tensor.dtype == dtype_of<float>() && tensor.shape.size() == 2 &&
           tensor.name != kAgesTensor;
  };
  std::erase_if(draft.tensors, [&](const Tensor& tensor) {
    return tensor.name.starts_with("state.") ||
           (has_vectors(tensor) && tensor.shape[1] != rotation.rows());
  });
  for (Tensor& tensor : draft.tensors) {
    if (!has_vectors(tensor)) continue;
    tensor = streamed_tensor<float>(tensor.name, tensor.shape,
                                    stream_rotated(model.view<float>(tensor.name), rotation));
  }
  return draft;
}

}  // namespace

Alignment align_models(const ModelFile& model, const ModelFile& target, const Path& output,
                       AlignOptions options, const Monitor& monitor) {
  check(options_of(options));
  check_distinct(output, target.name());
  if (!output.empty()) check_writable(output);
  const TensorView<float> theirs = vector_table(target);
  const std::size_t dim = vector_table(model).width();
  if (dim != theirs.width())
    fail<DataError>("{} has {} dimensions and {} has {}; train them with the same --dim",
                    model.name(), dim, target.name(), theirs.width());
  if (dim > kMostAlignedDim)
    fail<DataError>("{} has {} dimensions, and align takes at most {}", model.name(), dim,
                    kMostAlignedDim);
  const std::vector<SharedKey> shared = shared_keys(model, target);
  if (shared.empty())
    fail<DataError>("{} and {} share no trained key", model.name(), target.name());
  if (shared.size() < 2 * dim) {
    warn(monitor,
         "the models share only {}; in {} a rotation can fit so few whatever they "
         "mean",
         plural(shared.size(), "key"), plural(dim, "dimension"));
  }

  const Matrix<float> rotation =
      best_rotation(sum_of_products(vector_table(model), theirs, shared), dim);
  const auto rotated = save_model(rotated_draft(model, rotation), output, default_scratch(output));

  Alignment result = {VectorModel(Internals::model(rotated)), shared.size()};
  const TensorView<float> ours = vector_table(*rotated);
  for (const auto [own, other] : shared) {
    const double likeness = cosine(ours.row(own), theirs.row(other));
    result.mean_cosine += likeness / static_cast<double>(shared.size());
    if (std::ssize(result.changed) < options.max_vocab)
      result.changed.push_back({std::string(model.key(own)), static_cast<float>(likeness)});
  }
  std::ranges::stable_sort(result.changed, {}, &Neighbour::score);
  result.changed.resize(std::min(std::ssize(result.changed), options.top));
  return result;
}

}  // namespace firth
