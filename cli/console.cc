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

std::string stage_text(const Progress& progress) {
  if (progress.stage == Progress::Stage::kReading) return "reading";
  if (progress.stage == Progress::Stage::kInferring) return "inferring";
  return fmt::format("{} {}/{}", progress.stage == Progress::Stage::kSampling ? "sweep" : "epoch",
                     std::min(progress.epochs_done + 1, progress.epochs), progress.epochs);
}

std::string figures_text(const Progress& progress) {
  std::string text = progress.fraction ? fmt::format("{:3.0f}%  ", 100 * *progress.fraction) : "";
  text += fmt::format("{:.2f}M tokens/s", progress.tokens_per_second / 1e6);
  if (progress.loss) text += fmt::format("  loss {:.4f}", *progress.loss);
  if (progress.log_likelihood) text += fmt::format("  LL {:.4f}", *progress.log_likelihood);
  if (progress.seconds_left)
    text += fmt::format("  {} left", duration_text(*progress.seconds_left));
  return text;
}

// One line that fits the terminal, since a wrapped one could not be drawn over.
std::string bar_text(const Progress& progress) {
  winsize window{};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 1;
  const int columns = known ? window.ws_col - 1 : 79;
  const auto room =
      columns - static_cast<int>((stage_text(progress) + figures_text(progress)).size()) - 4;
  const int width = std::min(30, room / 10 * 10);  // In steps, so that it seldom changes.
  std::string bar;
  if (progress.fraction && width > 0) {
    const auto full = static_cast<std::size_t>(*progress.fraction * width);
    bar = fmt::format("[{:<{}}] ", std::string(full, '='), width);
  }
  return fmt::format("{} {}{}", stage_text(progress), bar, figures_text(progress))
      .substr(0, columns);
}

}  // namespace

Console::Console(bool quiet) : quiet_(quiet), terminal_(isatty(STDERR_FILENO) != 0) {}

Monitor Console::monitor() {
  const auto on_progress = [this](const Progress& progress) {
    // Until training begins there is nothing to save, and a signal ends the process at once.
    if (progress.epochs > 0 && !catching_signals_) {
      catch_signals();
      catching_signals_ = true;
    }
    if (!quiet_) show(progress);
    return !stop_asked;
  };
  const auto on_warning = [this](const std::string& message) {
    clear_bar();
    print_warning(message);
  };
  return {on_progress, on_warning};
}

void Console::show(const Progress& progress) {
  if (progress.tokens_per_second == 0) {
    epochs_shown_ = progress.epochs_done;
    return;
  }
  if (terminal_) {
    if (since_shown_.seconds() < 0.05) return;
    print_note("\r" + bar_text(progress) + "\x1B[K");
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
    print_note(stage_text(shown) + "  " + figures_text(shown) + "\n");
  }
  since_shown_ = {};
}

void Console::clear_bar() {
  if (bar_shown_) print_note("\r\x1B[K");
  bar_shown_ = false;
}

}  // namespace firth::cli
