#include "console.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>

#include "print.h"

namespace firth::cli {
namespace {

std::atomic<bool> stop_asked = false;  // NOLINT(*-avoid-non-const-global-variables)

// A second signal changes nothing: `timeout` and batch systems send several for one request.
void catch_signals() {
  std::signal(SIGPIPE, SIG_IGN);  // Ctrl-C also ends the `tee` that reads the log.
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int) { stop_asked = true; });
}

int terminal_columns() {
  winsize window{};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 1;
  return known ? window.ws_col : 80;
}

}  // namespace

Console::Console(bool quiet, const Path& output)
    : quiet_(quiet),
      shows_progress_(!quiet && (results_stream(output) == stdout || isatty(STDOUT_FILENO) == 0)),
      terminal_(isatty(STDERR_FILENO) != 0) {}

Monitor Console::monitor() {
  const auto on_progress = [this](const Progress& progress) {
    // Until training begins there is nothing to save, and a signal ends the process at once.
    if (progress.epochs > 0 && !catching_signals_) {
      catch_signals();
      catching_signals_ = true;
    }
    if (progress.recall) {
      recall_ = progress.recall;
      clear_bar();
      if (!quiet_) print_note(progress_text(progress) + "\n");
    } else if (shows_progress_) {
      show(progress);
    }
    return !stop_asked;
  };
  const auto on_warning = [this](const std::string& message) {
    clear_bar();
    print_warning(message);
  };
  return {on_progress, on_warning};
}

void Console::show(const Progress& progress) {
  if (!is_worth_showing(progress)) {
    epochs_shown_ = progress.epochs_done;
    return;
  }
  if (terminal_) {
    if (since_shown_.seconds() < 0.05) return;
    print_note("\r" + progress_bar(progress, terminal_columns() - 1) + "\x1B[K");
    bar_shown_ = true;
  } else {
    // A log gets about ten lines from the epochs, and others ever more rarely as time passes.
    const bool epoch_due =
        progress.epochs_done >= epochs_shown_ + std::max<std::int64_t>(1, progress.epochs / 10);
    if (!epoch_due && since_shown_.seconds() < std::clamp(since_start_.seconds() / 10, 5.0, 300.0))
      return;
    Progress shown = progress;
    if (epoch_due) {
      epochs_shown_ = progress.epochs_done;
      --shown.epochs_done;  // The line is about the epoch that has just ended.
    }
    print_note(progress_text(shown) + "\n");
  }
  since_shown_ = {};
}

void Console::clear_bar() {
  if (bar_shown_) print_note("\r\x1B[K");
  bar_shown_ = false;
}

}  // namespace firth::cli
