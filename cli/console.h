// The monitor of a long command: a progress bar on a terminal or plain lines in a log, warnings,
// and a clean stop on SIGINT or SIGTERM.
#pragma once

#include <string>

#include "firth/monitor.h"
#include "firth/options.h"
#include "present/text.h"

namespace firth::cli {

class Console {
 public:
  // If `output` is the terminal, progress would be mixed into the result, and is not shown.
  explicit Console(bool quiet, const Path& output = {});
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { clear_bar(); }

  Monitor monitor();  // Valid while the console is.
  void clear_bar();
  std::optional<double> recall() const { return recall_; }  // Of an approximate search.

 private:
  void show(const Progress& progress);

  bool quiet_;
  bool shows_progress_;
  bool terminal_;
  bool bar_shown_ = false;
  bool catching_signals_ = false;
  std::int64_t epochs_shown_ = 0;
  std::optional<double> recall_;
  Stopwatch since_start_;
  Stopwatch since_shown_;
};

}  // namespace firth::cli
