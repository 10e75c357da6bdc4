// What a run needs of any kind of trainer in order to report on it, pause it and save it.
#pragma once

#include <functional>

#include "firth/monitor.h"
#include "model/model_file.h"

namespace firth {

class Trainer {
 public:
  Trainer() = default;
  Trainer(const Trainer&) = delete;
  Trainer& operator=(const Trainer&) = delete;
  virtual ~Trainer() = default;

  // Trains to the end of the current epoch, or pauses soon after `keep_going` returns false.
  virtual void train(const std::function<bool()>& keep_going) = 0;

  // Everything but the speed and the time left. `keep_going` may call it.
  virtual Progress progress() const = 0;

  // The model so far. With `state`, also all that is needed to go on from exactly here.
  virtual ModelDraft draft(bool state) const = 0;

  // Warns of whatever a user should know about the finished model, or refuses a useless one.
  virtual void review(const Monitor& monitor) const = 0;
};

}  // namespace firth
