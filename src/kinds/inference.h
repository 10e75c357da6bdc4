// Inference: a row of numbers for each new document, such as its vector or its topics' proportions.
#pragma once

#include "corpus/documents.h"
#include "model/word_vectors.h"
#include "options/option_lists.h"

namespace firth {

struct InferredRow {
  std::string id;
  bool empty = false;  // It has no word to go by.
  std::vector<float> values;

  // A vector of zeros counts as empty.
  void set_vector(std::span<const float> vector) {
    values.assign(vector.begin(), vector.end());
    empty = is_zero(vector);
  }
};

using TakeRows = std::function<void(std::span<const InferredRow>)>;

// How one kind of model infers one set of documents.
class Inferrer {
 public:
  Inferrer(const ModelFile& model, const InferOptions& options, std::string_view name,
           std::size_t values)
      : lexicon(model.lexicon()),
        threads(checked_threads(options.threads)),
        column(name),
        width(values) {}
  Inferrer(const Inferrer&) = delete;
  Inferrer& operator=(const Inferrer&) = delete;
  virtual ~Inferrer() = default;

  // For a kind whose new things are keys, which a table describes: reads the inputs, and hands on
  // all the rows. Without a result, the inputs are read as documents.
  virtual std::optional<Account> infer_keys(const std::vector<Path>& /*inputs*/,
                                            const Monitor& /*monitor*/, const TakeRows& /*take*/) {
    return std::nullopt;
  }
  virtual std::vector<std::string> headings() const;  // Of the values.
  // Called once the documents are read. Returns the most rows that `infer` takes at once.
  virtual std::size_t begin(Documents /*all*/) { return 256 * threads; }
  // Fills the values of the documents from `first` on.
  virtual void infer(Documents all, std::size_t first, std::span<InferredRow> rows) = 0;

  Lexicon lexicon;  // How the documents are to be read.
  std::size_t threads;
  std::string_view column;  // The table's columns are such as dim_0 and dim_1.
  std::size_t width;
};

// Reads documents for the model. Nothing that they come from may be `output`.
NewDocuments read_new_documents(const ModelFile& model, const Lexicon& lexicon,
                                const std::vector<Path>& inputs, const Path& output,
                                InferOptions options, const Monitor& monitor);

// Hands the rows to `take` in batches, in the input's order.
Account infer_rows(const ModelFile& model, Inferrer& inferrer, const std::vector<Path>& inputs,
                   const Path& output, const InferOptions& options, const Monitor& caller,
                   const TakeRows& take);

std::vector<float> infer_text(std::string_view text, Inferrer& inferrer);

// Writes a row for each document as CSV.
Account infer_table(const ModelFile& model, const std::vector<Path>& inputs, const Path& output,
                    const InferOptions& options, const Monitor& monitor);

// For every kind but documents.
void refuse_gpu_inference(const InferOptions& options);

}  // namespace firth
