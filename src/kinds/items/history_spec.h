// The tables, examples and objective of --method history, and the tensors that follow from them.
#pragma once

#include "embed/model_spec.h"
#include "kinds/items/item_data.h"

namespace firth {

// One number: the share of the events that repeat an item of the same user.
inline const std::string kRepeatShareTensor = "repeat_share";

// Fills a spec that has only its hyperparameters and keys.
void describe_history(ModelSpec& spec, const SharedItemData& data, const Group& group,
                      std::size_t threads);

}  // namespace firth
