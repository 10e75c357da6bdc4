// The arithmetic rate of skip-gram on a real text, by SIMD target and dimension, as a share of the
// cores' multiply-add peak:  bench_rates TEXT [TARGET...]
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "base/workers.h"
#include "firth/firth.h"
#include "kernels/simd.h"
#include "peak.h"

namespace {

using Runs = std::array<double, 3>;

double median(Runs runs) {
  std::ranges::sort(runs);
  return runs[runs.size() / 2];
}

double peak_of_all_cores() {
  std::vector<double> peaks(firth::available_cores());
  firth::run_workers(peaks.size(), [&](std::size_t core, const std::stop_token&) {
    peaks[core] = firth::multiply_add_peak();
  });
  return std::reduce(peaks.begin(), peaks.end());
}

// A prediction is a dot product and two updates: three multiply-adds a dimension, padding not
// counted.
double training_rate(const firth::Path& text, int dim) {
  firth::WordOptions options;
  options.dim = dim;
  options.epochs = 1;
  const firth::Account account = firth::train_words({text}, options).account();
  return 6.0 * dim * static_cast<double>(account.predictions) / account.seconds.train;
}

void measure(const firth::Path& text, const std::string& target) {
  firth::force_simd_target(target);
  Runs peaks{};
  std::map<int, Runs> rates;
  for (std::size_t run = 0; run < peaks.size(); ++run) {
    peaks[run] = peak_of_all_cores();
    for (const int dim : {100, 128, 300}) rates[dim][run] = training_rate(text, dim);
  }
  for (const auto& [dim, runs] : rates) {
    fmt::print("| {} | {} | {:.1f} | {:.0f}% | {:.0f}% of {:.1f} |\n", target, dim,
               median(runs) / 1e9, 100 * median(runs) / median(rates[128]),
               100 * median(runs) / median(peaks), median(peaks) / 1e9);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) throw firth::OptionError("usage: bench_rates TEXT [TARGET...]");
  fmt::print(
      "| Target | Dimension | GFLOP/s | Of the rate at 128 | Of the peak "
      "|\n|---|---|---|---|---|\n");
  const auto targets = argc > 2 ? std::vector<std::string>(argv + 2, argv + argc)
                                : std::vector{firth::simd_targets().front()};
  for (const std::string& target : targets) measure(argv[1], target);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::fputc('\n', stderr);
  return 1;
}
