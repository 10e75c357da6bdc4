#include "kinds/words/postprocessing.h"

#include <cmath>
#include <mutex>
#include <utility>

#include "embed/parameters.h"
#include "embed/postprocessor.h"
#include "model/vector_tables.h"

namespace firth {
namespace {

const std::string kInheritedCentreTensor = "state.centre";
constexpr int kCentreVersion = 2;  // The first release's --init would ignore the centre.

void replace_tensor(ModelDraft& draft, Tensor tensor) {
  Tensor& old = *std::ranges::find(draft.tensors, tensor.name, &Tensor::name);
  old = std::move(tensor);
}

// Only the root writes a model, and it can read the other ranks' rows only while it does. So the
// maps are fitted when the first tensor is streamed.
class PostprocessedTables : public std::enable_shared_from_this<PostprocessedTables> {
 public:
  PostprocessedTables(const Vocabulary& words, const Hyperparameters& hyper, const OpenTensor& open,
                      std::size_t threads)
      : counts_(words.counts),
        dim_(hyper.dim),
        rate_(hyper.rate),
        // CBOW's input rows are the noisier table, since a window's words share one gradient.
        output_share_(hyper.average ? 1 : 0.5F),
        threads_(threads),
        inputs_(open(kVectorsTensor)),
        outputs_(open(kOutputTensor)) {}

  // `kVectorsTensor` or `kOutputTensor`. In one process, all threads help to write it.
  Tensor table(const std::string& name) {
    const auto self = shared_from_this();
    const Shape shape = {counts_.size(), dim_};
    if (inputs_.rows == nullptr) {
      return streamed_tensor<float>(name, shape,
                                    [=](const Sink& sink) { self->stream_pieces(name, sink); });
    }
    return tensor_by_rows<float>(name, shape, [=](Range rows, const Sink& sink) {
      self->stream(name, self->checked_rows(self->inputs_, rows),
                   self->checked_rows(self->outputs_, rows), sink);
    });
  }

  Tensor centre() {
    return streamed_tensor<float>(
        kCentreTensor, {1, dim_},
        [self = shared_from_this()](const Sink& sink) { sink(bytes_of(self->maps().centre())); });
  }

 private:
  void stream(const std::string& name, StridedMatrix inputs, StridedMatrix outputs,
              const Sink& sink) {
    if (name == kVectorsTensor) {
      maps().stream_vectors(inputs, outputs, sink);
    } else {
      maps().stream_outputs(outputs, sink);
    }
  }

  void stream_pieces(const std::string& name, const Sink& sink) {
    for (std::size_t piece = 0; piece < pieces(); ++piece) {
      const std::vector<float> inputs =
          name == kVectorsTensor ? inputs_.read(piece) : std::vector<float>();
      const std::vector<float> outputs = outputs_.read(piece);
      stream(name, {inputs.data(), inputs.size() / dim_, dim_},
             {outputs.data(), outputs.size() / dim_, dim_}, sink);
    }
  }

  // Rows that are read in place have not had the check for divergence that `read` gives.
  StridedMatrix checked_rows(const TensorReader& tensor, Range range) const {
    const StridedMatrix rows = {tensor.rows + range.first * tensor.stride, range.size(),
                                tensor.stride};
    int faults = 0;
    for (std::size_t row = 0; row < rows.rows; ++row) {
      for (const float value : std::span(rows.row(row), dim_))
        faults |= std::abs(value) <= kLargestParameter ? 0 : 1;
    }
    if (faults != 0) fail_diverged(rate_);
    return rows;
  }

  std::size_t pieces() const { return divide_up(counts_.size(), inputs_.rows_per_piece); }

  // The most frequent words, weighted as negatives usually are. Untrained ones have no weight,
  // unless there are no others.
  WordSample sample() const {
    constexpr std::size_t kSampledWords = 16'384;
    WordSample sample;
    for (std::vector<float>* const rows : {&sample.inputs, &sample.outputs})
      rows->reserve(std::min(counts_.size(), kSampledWords + inputs_.rows_per_piece) * dim_);
    for (std::size_t piece = 0; piece < pieces() && sample.weights.size() < kSampledWords;
         ++piece) {
      const std::vector<float> inputs = inputs_.read(piece);
      const std::vector<float> outputs = outputs_.read(piece);
      sample.inputs.insert(sample.inputs.end(), inputs.begin(), inputs.end());
      sample.outputs.insert(sample.outputs.end(), outputs.begin(), outputs.end());
      for (std::size_t id = sample.weights.size(); id < sample.inputs.size() / dim_; ++id) {
        sample.weights.push_back(
            inputs_.trained[id] != 0 ? std::pow(static_cast<double>(counts_[id] + 1), 0.75) : 1e-9);
      }
    }
    return sample;
  }

  const Postprocessor& maps() {
    const std::scoped_lock lock(fitting_);
    return maps_ ? *maps_ : maps_.emplace(sample(), output_share_, threads_);
  }

  std::span<const std::uint64_t> counts_;
  std::size_t dim_;
  double rate_;
  float output_share_;
  std::size_t threads_;
  TensorReader inputs_;
  TensorReader outputs_;
  std::mutex fitting_;
  std::optional<Postprocessor> maps_;
};

}  // namespace

bool suits_postprocessing(std::size_t words, std::int64_t dim) {
  return dim <= kMostPostprocessedDim && std::cmp_greater_equal(words, 4 * dim);
}

void add_postprocessing(ModelSpec& spec, std::size_t threads) {
  spec.finish_model = [&keys = *spec.keys, hyper = spec.hyper, threads](ModelDraft& draft,
                                                                        const OpenTensor& open) {
    const auto tables = std::make_shared<PostprocessedTables>(keys, hyper, open, threads);
    replace_tensor(draft, tables->table(kVectorsTensor));
    replace_tensor(draft, tables->table(kOutputTensor));
    draft.tensors.push_back(tables->centre());
    draft.require_version(kCentreVersion);
  };
}

void inherit_centre(ModelSpec& spec, const TrainerRequest& request) {
  const ModelFile* const earlier = request.init != nullptr ? request.init : request.checkpoint;
  if (earlier == nullptr) return;
  const std::vector<float> centre =
      stored_centre(*earlier, request.init != nullptr ? kCentreTensor : kInheritedCentreTensor);
  if (centre.empty()) return;
  const auto centre_tensor = [centre](const std::string& name) {
    return streamed_tensor<float>(name, {1, centre.size()}, [centre](const Sink& sink) {
      sink(bytes_of(std::span(centre)));
    });
  };

  spec.add_state = [=](ModelDraft& draft) {
    draft.tensors.push_back(centre_tensor(kInheritedCentreTensor));
    draft.require_version(kCentreVersion);
  };
  spec.finish_model = [=, words = spec.keys->size()](ModelDraft& draft, const OpenTensor& open) {
    const auto stream = [=, inputs = open(kVectorsTensor)](const Sink& sink) {
      for (std::size_t piece = 0; piece * inputs.rows_per_piece < words; ++piece) {
        std::vector<float> rows = inputs.read(piece);
        for (std::size_t first = 0; first < rows.size(); first += centre.size()) {
          for (std::size_t d = 0; d < centre.size(); ++d) rows[first + d] -= centre[d];
        }
        sink(bytes_of(std::span(rows)));
      }
    };
    replace_tensor(draft, streamed_tensor<float>(kVectorsTensor, {words, centre.size()}, stream));
    draft.tensors.push_back(centre_tensor(kCentreTensor));
    draft.require_version(kCentreVersion);
  };
}

}  // namespace firth
