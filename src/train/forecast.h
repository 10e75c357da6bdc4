// Finding out before a long run whether it fits, and how long it will take.
#pragma once

#include "corpus/corpus.h"
#include "model/trainer.h"

namespace firth {

// Throws, with the settings to change, if this rank has no room for its part.
void check_memory(const Footprint& footprint, const Resources& resources);

// Trains for two seconds or so. The process will come to hold `planned_bytes`, though that time may
// not touch them all.
Forecast forecast_run(Trainer& trainer, const Corpus& corpus, const Group& group,
                      std::uint64_t planned_bytes);

}  // namespace firth
