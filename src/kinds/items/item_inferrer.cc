#include "kinds/items/item_inferrer.h"

#include "embed/history_objective.h"
#include "kinds/items/item_attributes.h"
#include "model/vector_tables.h"

namespace firth {
namespace {

// An item gets the vector that it would have had with these attributes and no event.
class ItemInferrer final : public Inferrer {
 public:
  ItemInferrer(const ModelFile& model, InferOptions options)
      : Inferrer(model, options, "dim", vector_table(model).width()),
        model_(model),
        options_(std::move(options)),
        known_(stored_attributes(model)),
        rows_(model.table<float>(kAttributeRowsTensor, known_.size())) {
    refuse_gpu_inference(options_);
    if (rows_.width() != width) model.fail_damaged("its tables differ in dimension");
  }

  std::optional<Account> infer_keys(const std::vector<Path>& inputs, const Monitor& monitor,
                                    const TakeRows& take) override {
    RowTally tally(monitor);
    const AttributeTable table = read_item_attributes(
        inputs, options_.id_column, model_.account().columns, table_format(options_), tally);
    Account account = tally.scan.account;
    std::vector<InferredRow> rows;
    const std::span<const float> all = rows_.all();
    for (Id item = 0; item < table.keys.size(); ++item) {
      std::vector<Id> attributes;
      for (const Id id : table.lists[item]) {
        if (const auto found = known_.find(table.attributes.keys[id])) attributes.push_back(*found);
      }
      std::ranges::sort(attributes);
      if (!attributes.empty() && attributes.back() >= known_.size())
        model_.fail_damaged("its index of attributes is unsound");
      InferredRow& row = rows.emplace_back();
      row.id = table.keys[item];
      row.values.resize(width);
      add_attribute_rows(attributes, all, row.values);
      row.empty = is_zero(row.values);
      account.empty_records += row.empty ? 1 : 0;
      if (rows.size() == 1024 || item + 1 == table.keys.size()) take(std::exchange(rows, {}));
    }
    if (account.empty_records > 0 && account.empty_records == table.keys.size() &&
        known_.size() > 0) {
      warn(monitor,
           "no item has an attribute that the model knows, such as {}; the columns need the names "
           "that they had in training",
           excerpt(known_[0]));
    }
    return account;
  }

  void infer(Documents /*all*/, std::size_t /*first*/, std::span<InferredRow> /*rows*/) override {
    fail<DataError>("{} is a model of items, which infers from a table of attributes, not a text",
                    model_.name());
  }

 private:
  const ModelFile& model_;
  InferOptions options_;
  StoredKeys known_;
  TensorView<float> rows_;
};

}  // namespace

std::unique_ptr<Inferrer> make_item_inferrer(const ModelFile& model, const InferOptions& options) {
  return std::make_unique<ItemInferrer>(model, options);
}

}  // namespace firth
